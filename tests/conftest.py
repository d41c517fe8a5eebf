import os
from pathlib import Path

import pytest

from sandbox import Sandbox, environment


@pytest.fixture(scope="session")
def open_sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def box(open_sandbox, monkeypatch):
    """An empty sandbox, which this process's environment points at."""
    open_sandbox.reset()
    for name in filter(environment.is_hidden, list(os.environ)):
        monkeypatch.delenv(name)
    for name, value in {**open_sandbox.env, "ROSETTE_POLL_SECONDS": "0.02"}.items():
        monkeypatch.setenv(name, value)
    return open_sandbox


@pytest.fixture(scope="session")
def shared():
    """Outside evidence: Red Hat's OpenAPI documents and the requests of the real CLI."""
    if not os.environ.get("ROSETTE_SHARED"):
        if os.environ.get("CI") == "true" and not os.environ.get("GITHUB_ACTIONS"):
            pytest.fail("ROSETTE_SHARED is not set, and the contract tests must run in CI")
        pytest.skip("ROSETTE_SHARED does not name a folder with OCM's OpenAPI documents and the CLI's requests")
    return Path(os.environ["ROSETTE_SHARED"])
