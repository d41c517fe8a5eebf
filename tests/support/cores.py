"""The ansible-core of the tests' own environment, and the oldest that the collection supports."""

import os
import sys
from pathlib import Path

import pytest

from tests.support.runner import ROOT


def programs(core):
    """The folder with the programs of the "current" or the "oldest" core."""
    if core == "current":
        return Path(sys.executable).parent
    if not (ROOT / ".venv/oldest/installed").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("ansible-core 2.16 is not set up: run `make oldest`")
    return ROOT / ".venv/oldest/bin"
