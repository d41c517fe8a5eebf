"""Files that an option names: certificate bundles, and those that hold a secret."""

from __future__ import annotations

import os
import ssl
import tempfile
from pathlib import Path

from .errors import Failure


def write_private(path: Path, text: str, option: str = "") -> None:
    """Write a file that others can never read, and that is never half written. `option` chose the path."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
            stream.write(text)
        Path(temporary).replace(path)
    except OSError as error:
        start = f"`{option}`: cannot" if option else "Cannot"
        raise Failure(f"{start} write {path}: {error.strerror}.") from None


def read_bundle(option: str, bundle: str | None) -> str | None:
    """Return the checked PEM text of `bundle`, which is either that text or a path."""
    if not bundle:
        return None
    try:
        text = bundle if "-----BEGIN" in bundle else Path(bundle).expanduser().read_text(encoding="utf-8")
    except (OSError, ValueError) as error:
        raise Failure(f"`{option}`: not PEM certificates, nor a file of them ({error}).") from None
    if not is_pem(text):
        raise Failure(f"`{option}`: not PEM certificates, nor a file of them.")
    return _ascii(text)


def is_pem(text: str) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=_ascii(text))
    except (ssl.SSLError, ValueError):
        return False
    return True


def _ascii(text: str) -> str:
    return text.encode("ascii", "ignore").decode()  # system bundles name their authorities in comments
