"""Installs as a user does, without a package index."""

import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement


def run(*command, cwd, env=None, expect=0):
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


def requirements_in(path):
    """Those that come from an index."""
    lines = (line.split(" #")[0].strip() for line in path.read_text().splitlines())
    return [Requirement(line) for line in lines if line and not line.startswith(("#", "git+"))]


def environment_with(folder, requirements):
    """Make a virtual environment that links to our own copies of these and of what they need, and has nothing else."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for distribution in _with_dependencies(requirements):
        for file in distribution.files:
            if file.parts[0] == "..":
                if file.parent.name == "bin":
                    script = file.read_text().replace(str(Path(sys.executable).parent), str(folder / "bin"))
                    (folder / "bin" / file.name).write_text(script)
                    (folder / "bin" / file.name).chmod(0o755)
            elif not (link := packages / file.parts[0]).is_symlink():
                link.symlink_to(distribution.locate_file(file.parts[0]))
    return folder / "bin"


def _with_dependencies(requirements):
    found, seen, waiting = {}, set(), list(requirements)
    while waiting:
        wanted = waiting.pop()
        distribution = found.setdefault(wanted.name, metadata.distribution(wanted.name))
        assert wanted.specifier.contains(distribution.version, prereleases=True), wanted
        for extra in {"", *wanted.extras}:
            if (distribution.name, extra) not in seen:
                seen.add((distribution.name, extra))
                needs = map(Requirement, distribution.requires or ())
                waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return found.values()
