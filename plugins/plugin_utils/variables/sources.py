"""Inventory files that Ansible did not read as they were meant. It only warns, and goes on with what it has."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ansible.utils.path import unfrackpath

from ..ansible_compat import inventory_sources, is_skipped_in_folder
from .conversion import BOM

_VAULT = b"$ANSIBLE_VAULT"
_SAVE_AGAIN = "Save it as UTF-8 without a byte order mark (BOM)."
_DEFAULT_SOURCE = Path("/etc/ansible/hosts")  # Ansible gives it when the user gives none, and it may be missing
_INVENTORY_SUFFIXES = ("", ".yml", ".yaml", ".json", ".ini", ".toml")
_GROUP_HEADING = re.compile(rb"^(\[[\w:.-]+\]|\s*(hosts|children):)", re.MULTILINE)


def lost_variables(manager: Any, prefixes: tuple[str, ...]) -> Iterator[str]:
    """Yield a message for each inventory file whose variables Ansible may have lost.

    A host stays when its file fails to parse halfway, and would then be built from defaults.
    """
    given, processed = inventory_sources(manager)
    parsed = {_absolute(source) for source in processed if source}
    for path in _files(given):
        if path not in parsed and _may_hold(_content(path), prefixes):
            cause = _cause(path) or "Its warning above says why."
            yield f"Ansible could not parse the inventory {path}, so variables may be missing. {cause}"
    for host in manager.hosts.values():
        if host.name.startswith(BOM) and any(name.startswith(prefixes) for name in host.vars):
            yield f"A byte order mark in {host.vars.get('inventory_file')} became part of a host's name. {_SAVE_AGAIN}"


def lost_before_prune(manager: Any, prefixes: tuple[str, ...], variable: str) -> Iterator[str]:
    """Yield a message for each further source that Ansible did not read, and that a prune cannot do without.

    One that holds none of our variables may still put a host in the group that declares its pools.
    """
    given, processed = inventory_sources(manager)
    parsed = {_absolute(source) for source in processed if source}
    named = [_absolute(source) for source in given if source and "," not in source]
    missing = [path for path in named if not os.path.exists(path) and path != _DEFAULT_SOURCE]  # noqa: PTH110
    broken = [
        path
        for path in _files(given)
        if (path in named or _may_be_inventory(path)) and not _may_hold(_content(path), prefixes)
    ]
    for path in (path for path in (*missing, *broken) if path not in parsed):
        yield (
            f"Ansible could not parse the inventory {path}, so {prefixes[0]}{variable} could remove what it declares. "
            "Fix it, or take it out of the inventory."
        )


def why_no_host(sources: Iterable[str]) -> str:
    sources = list(sources)
    causes = [f"{path}: {cause}" for path in _files(sources) if (cause := _cause(path))]
    causes += [
        f"{path}: This version of Ansible skips .ini files in a folder. Name the file itself with -i."
        for source in filter(os.path.isdir, sources)
        for path in sorted(Path(source).glob("*.ini"))
        if is_skipped_in_folder(path.name)
    ]
    return " ".join(causes) or "If Ansible warned above that it could not parse the inventory, that is the cause."


def _files(sources: Iterable[str | Path]) -> Iterator[Path]:
    """Yield the files that Ansible tries. A source may also be a list of hosts, of any length."""
    for source in map(_absolute, filter(None, sources)):
        if os.path.isdir(source):  # noqa: PTH112
            yield from _files(path for path in sorted(source.iterdir()) if not is_skipped_in_folder(path.name))
        elif os.path.isfile(source) or os.path.islink(source):  # noqa: PTH113, PTH114
            yield source


def _absolute(source: str | Path) -> Path:
    return Path(unfrackpath(str(source), follow=False))


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and os.access(path, os.R_OK) else b""


def _may_be_inventory(path: Path) -> bool:
    """Tell an inventory or its script from a certificate or the like, which Ansible also tries in a folder."""
    return path.suffix in _INVENTORY_SUFFIXES or os.access(path, os.X_OK) or bool(_GROUP_HEADING.search(_content(path)))


def _may_hold(content: bytes, prefixes: tuple[str, ...]) -> bool:
    narrow = content.replace(b"\0", b"")  # UTF-16 too
    return content.startswith(_VAULT) or any(prefix.encode() in narrow for prefix in prefixes)


def _cause(path: Path) -> str:
    content = _content(path)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return f"The file is UTF-16, which Ansible cannot read. {_SAVE_AGAIN}"
    if content.startswith(codecs.BOM_UTF8 + b"["):
        return f"A byte order mark hides the first section's name from Ansible. {_SAVE_AGAIN}"
    if content.startswith(_VAULT):
        return "The file is encrypted, and needs its vault password."
    return ""
