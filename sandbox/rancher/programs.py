"""The programs that this part of the sandbox needs. `python -m` says which is missing."""

import functools
import shutil
import subprocess

from ..kube import binaries
from ..kube.binaries import UnavailableError
from ..messages import fail

_PACKAGES = {
    "/usr/sbin/sshd": "openssh-server",
    "/usr/bin/python3": "python3",
    "ssh": "openssh-client",
    "bwrap": "bubblewrap",
    "pebble": "pebble",
}


def locate(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise UnavailableError(f"{name} is missing: install Debian's or Ubuntu's package {_PACKAGES[name]}")


@functools.cache
def require_all() -> None:
    for name in _PACKAGES:
        locate(name)
    trial = [locate("bwrap"), "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    result = subprocess.run(trial, capture_output=True, text=True, check=False)
    if result.returncode:
        raise UnavailableError(f"bubblewrap cannot make namespaces here: {result.stderr.strip()}")
    binaries.directory()


if __name__ == "__main__":
    try:
        require_all()
    except UnavailableError as error:
        fail(str(error))
