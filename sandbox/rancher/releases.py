"""RKE2's release page. A release has the real one's layout and units, and a script in place of the program."""

import functools
import hashlib
import io
import tarfile
from dataclasses import dataclass, field

from flask import Flask, Response, abort

TARBALL = "rke2.linux-amd64.tar.gz"
GUEST = "/sandbox/guest.py"
PARTS = ("server", "agent")


@dataclass
class Releases:
    """Every version exists unless it is `missing`."""

    missing: set[str] = field(default_factory=set)
    tampered: bool = False  # the tarball no longer matches its checksum

    def app(self) -> Flask:
        app = Flask(__name__)

        @app.get("/rancher/rke2/releases/download/<version>/<name>")
        def download(version: str, name: str) -> Response:
            if version in self.missing or name not in (TARBALL, "sha256sum-amd64.txt"):
                abort(404)
            if name == TARBALL:
                return Response(_tarball(version) + b"\0" * self.tampered, mimetype="application/octet-stream")
            sums = {"rke2-images.linux-amd64.tar.gz": b"", TARBALL: _tarball(version)}
            return Response("".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in sums.items()))

        return app


def program(version: str) -> str:
    return (
        "#!/bin/sh\n"
        f'if [ "$1" = --version ]; then echo "rke2 version {version} (0000000)"; echo "go version go1.24"; exit; fi\n'
        f'exec /usr/bin/python3 -IS {GUEST} rke2 "$@"\n'
    )


def unit(part: str, program_path: str) -> str:
    return f"[Service]\nType=notify\nTimeoutStartSec=0\nRestart=always\nExecStart={program_path} {part}\n"


@functools.cache
def _tarball(version: str) -> bytes:
    files = {
        "bin/rke2": program(version),
        "bin/rke2-killall.sh": "#!/bin/sh\n",
        "bin/rke2-uninstall.sh": '#!/bin/sh\n: "${INSTALL_RKE2_ROOT:="/usr/local"}"\n',
        "share/rke2/LICENSE.txt": "",
        **{f"lib/systemd/system/rke2-{part}.service": unit(part, "/usr/local/bin/rke2") for part in PARTS},
        **{f"lib/systemd/system/rke2-{part}.env": "HOME=/root\n" for part in PARTS},
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text), 0o755 if name.startswith("bin/") else 0o644
            entry.mtime = int(hashlib.sha256(version.encode()).hexdigest()[:7], 16)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()
