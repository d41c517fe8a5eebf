"""Finds kube-apiserver and etcd, installing them from conda-forge on first use. Also `python -m` runnable."""

import fcntl
import functools
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ..messages import fail, say

DIRECTORY_VARIABLE = "ROSETTE_KUBE_BIN"

_PROGRAMS = ("kube-apiserver", "etcd")
_PACKAGES = ("kubernetes-server=1.34", "etcd")
# rattler can crash while Python exits, so it gets a process of its own, which leaves without cleaning up.
_RATTLER = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main():
    records = await solve(["conda-forge"], sys.argv[2:], virtual_packages=VirtualPackage.detect())
    await install(records, sys.argv[1], show_progress=False)

asyncio.run(main())
os._exit(0)
"""


class UnavailableError(OSError):
    """The programs are not here and cannot be installed."""


@functools.cache
def directory() -> Path:
    """The folder that holds both programs."""
    if given := os.environ.get(DIRECTORY_VARIABLE):
        if not all((Path(given) / name).exists() for name in _PROGRAMS):
            raise UnavailableError(f"{DIRECTORY_VARIABLE}: {given} does not hold {' and '.join(_PROGRAMS)}")
        return Path(given)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rosette"
    prefix = cache / "kube-1.34"
    complete = prefix / "complete"
    if not complete.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "kube.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                _install(prefix)
                complete.touch()
    return prefix / "bin"


def _install(prefix: Path) -> None:
    if micromamba := shutil.which("micromamba"):
        command = [micromamba, "create", "-qy", "--override-channels", "-c", "conda-forge", "-p", str(prefix)]
    elif importlib.util.find_spec("rattler"):
        command = [sys.executable, "-c", _RATTLER, str(prefix)]
    else:
        raise UnavailableError(
            "installing kube-apiserver and etcd needs micromamba, or py-rattler, which the extra `kube` of "
            f"rosette-sandbox brings; or set {DIRECTORY_VARIABLE}"
        )
    say(f"installing kube-apiserver and etcd from conda-forge into {prefix}")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        result = subprocess.run([*command, *_PACKAGES], capture_output=True, text=True, timeout=900, check=False)
    except subprocess.TimeoutExpired:
        raise UnavailableError("installing kube-apiserver and etcd took more than 15 minutes") from None
    if result.returncode or not all((prefix / "bin" / name).exists() for name in _PROGRAMS):
        raise UnavailableError(f"kube-apiserver and etcd could not be installed: {result.stderr.strip()[-500:]}")


if __name__ == "__main__":
    try:
        print(directory())
    except UnavailableError as error:
        fail(str(error))
