"""The versions on the controller, against those that the collection declares."""

from __future__ import annotations

import json
import platform
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import yaml
from ansible.release import __version__ as ansible_version
from packaging.requirements import Requirement

from .check import FAILURE, OK, WARNING, Check

_ROOT = Path(__file__).parents[3]
_ONLY_FOR = {"python-hcl2": "the playbook from_tfvars", "kubernetes": "role bootstrap"}


def checks() -> Iterator[Check]:
    found = {"rosette.aws": _own_version(), "Python": platform.python_version(), "ansible-core": ansible_version}
    found["botocore"] = _installed("botocore") or "missing"
    for wanted in _requirements():
        version = _installed(wanted.name)
        if version and wanted.specifier.contains(version, prereleases=True):
            found[wanted.name] = version
            continue
        text = f"{wanted.name} is {version or 'missing'}, and must be {wanted.specifier}."
        if user := _ONLY_FOR.get(wanted.name):
            text += f" Only {user} needs it."
        yield Check(WARNING if user else FAILURE, text, f"pip install '{wanted}'", is_anonymous=True)
    yield Check(OK, ", ".join(f"{name} {version}" for name, version in found.items()), is_anonymous=True)


def _requirements() -> list[Requirement]:
    lines = (line.partition("#")[0].strip() for line in (_ROOT / "requirements.txt").read_text("utf-8").splitlines())
    of_image = (_ROOT / "meta" / "ee-requirements.txt").read_text("utf-8").splitlines()
    return [
        Requirement(line) for line in (*lines, *(line for line in of_image if line.startswith("kubernetes"))) if line
    ]


def _installed(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _own_version() -> str:
    """Return the version of an installed collection, or of a checkout."""
    if (manifest := _ROOT / "MANIFEST.json").exists():
        return str(json.loads(manifest.read_bytes())["collection_info"]["version"])
    return str(yaml.safe_load((_ROOT / "galaxy.yml").read_bytes())["version"])
