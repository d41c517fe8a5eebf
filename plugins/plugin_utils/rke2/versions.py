"""RKE2's version numbers."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...module_utils.core.problems import Problem, invalid

_FORM = re.compile(r"v(\d+)\.(\d+)\.(\d+)\+rke2r(\d+)", re.ASCII)


class Release(NamedTuple):
    major: int
    minor: int
    patch: int
    revision: int

    @property
    def series(self) -> str:
        return f"{self.major}.{self.minor}"

    @property
    def rpm(self) -> str:
        return f"{self.series}.{self.patch}~rke2r{self.revision}"


def is_release(text: str | None) -> bool:
    return _FORM.fullmatch(text or "") is not None


def release(text: str) -> Release:
    """Parse a version for which `is_release` holds."""
    return Release(*(int(number) for number in re.findall(r"\d+", text.replace("rke2", ""))))


def step_problem(node: str, running: str, wanted: str) -> Problem | None:
    """Return the problem with a downgrade or a skipped minor version, if this is one.

    RKE2 itself stops neither, and either can ruin the cluster (its manual, upgrades/).
    """
    if not is_release(running):
        return None
    old, new = release(running), release(wanted)
    if new < old:
        return invalid(
            "version", f"node {node} runs {running}, and RKE2 cannot go back to {wanted}. Set {running} or later."
        )
    if new[:2] > (old.major, old.minor + 1):
        return invalid(
            "version",
            f"node {node} runs {running}, and {wanted} skips a minor version. "
            f"Upgrade to v{old.major}.{old.minor + 1} first.",
        )
    return None
