"""One instance's file system, and a real sshd inside it.

bubblewrap gives sshd a root folder, users, processes and an empty network of its own. Of this machine it sees only
the programs and libraries, read-only, so nothing that a playbook does there can reach beyond the folder.
"""

import socket
import subprocess
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from .programs import locate
from .releases import GUEST

STAND_INS = "/usr/local/sbin"

_USER_ID = "1000"
_SHARED = ("bin", "sbin", "lib", "lib64", "libexec", "share")
_SSHD_CONFIG = f"""HostKey /etc/ssh/host_key
AuthorizedKeysFile /etc/ssh/authorized_keys
PasswordAuthentication no
StrictModes no
UsePAM no
DisableForwarding yes
KexAlgorithms curve25519-sha256
SetEnv PATH={STAND_INS}:/usr/bin:/bin
"""
# There is one user, who owns every file. The stand-ins tell by SUDO_USER who would have been root.
_SUDO = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do [ "$1" = -u ] && shift; shift; done
SUDO_USER="$USER" exec "$@"
"""


def new_ssh_key() -> tuple[str, str]:
    """The private and the public half."""
    key = ed25519.Ed25519PrivateKey.generate()
    encoding, form = serialization.Encoding, serialization.PrivateFormat.OpenSSH
    public = key.public_key().public_bytes(encoding.OpenSSH, serialization.PublicFormat.OpenSSH)
    return key.private_bytes(encoding.PEM, form, serialization.NoEncryption()).decode(), public.decode()


class Jail:
    def __init__(self, root: Path, instance_id: str, user: str, keys: list[str], *, usr_local_apart: bool) -> None:
        self.root, self.usr_local_apart = root, usr_local_apart
        self._sessions: list[subprocess.Popen[bytes]] = []
        for folder in ("tmp", "run", "opt", "var/tmp", "etc/systemd/system", f"home/{user}"):
            (root / folder).mkdir(parents=True)
        self.write("/etc/passwd", f"{user}:*:{_USER_ID}:{_USER_ID}::/home/{user}:/bin/sh\nroot:*:0:0::/tmp:/bin/sh\n")
        self.write("/etc/group", f"{user}:x:{_USER_ID}:\nroot:x:0:\n")
        self.write("/etc/ssh/sshd_config", f"{_SSHD_CONFIG}AllowUsers {user}\n")
        self.write("/etc/ssh/host_key", new_ssh_key()[0], 0o600)
        self.write("/etc/ssh/authorized_keys", "\n".join(keys))
        self.write("/var/lib/cloud/data/instance-id", f"{instance_id}\n")
        self.write(GUEST, Path(__file__).with_name("guest.py").read_text())
        self.write(f"{STAND_INS}/sudo", _SUDO, 0o755)

    def path(self, inside: str) -> Path:
        path = (self.root / inside.lstrip("/")).resolve()
        if not path.is_relative_to(self.root.resolve()):
            raise PermissionError(f"{inside} leads out of the host")
        return path

    def read(self, inside: str) -> str:
        """Empty if there is no such file."""
        return self.path(inside).read_text() if self.path(inside).is_file() else ""

    def write(self, inside: str, text: str, mode: int = 0o644) -> None:
        path = self.path(inside)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)

    def add_stand_in(self, name: str) -> None:
        self.write(f"{STAND_INS}/{name}", f'#!/bin/sh\nexec /usr/bin/python3 -IS {GUEST} {name} "$@"\n', 0o755)

    def answer(self, line: socket.socket) -> None:
        """Serve one SSH connection, as inetd would."""
        command = [*self._bubblewrap(), "/usr/sbin/sshd", "-i", "-e", "-f", "/etc/ssh/sshd_config"]
        with self.root.with_suffix(".log").open("ab") as log:
            stream = line.fileno()
            self._sessions.append(
                subprocess.Popen(command, stdin=stream, stdout=stream, stderr=log, env={}, start_new_session=True)
            )

    def hang_up(self) -> None:
        while self._sessions:
            session = self._sessions.pop()
            session.kill()
            session.wait()

    def _bubblewrap(self) -> list[str]:
        command = [locate("bwrap"), "--unshare-all", "--unshare-user", "--die-with-parent"]
        command += ["--uid", _USER_ID, "--gid", _USER_ID, "--cap-drop", "ALL", "--bind", str(self.root), "/"]
        command += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--chdir", "/"]
        shared = [f"{parent}/{name}" for parent in ("", "/usr") for name in _SHARED]
        for path in (*shared, "/etc/alternatives", "/etc/ld.so.cache"):
            command += ["--ro-bind-try", path, path]
        if self.usr_local_apart:
            command += ["--bind", str(self.root / "usr/local"), "/usr/local"]
        return command
