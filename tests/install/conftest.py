import os
import sys
import tarfile
from importlib.util import find_spec

import pytest

from tests.support.cores import programs
from tests.support.installing import run
from tests.support.runner import ROOT


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    """Built from the checkout as it stands, with its virtual environments and caches."""
    folder = tmp_path_factory.mktemp("built")
    run(programs("current") / "ansible-galaxy", "collection", "build", "--output-path", folder, cwd=ROOT)
    [built] = folder.iterdir()
    return built


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """The sandbox's, built from its sdist, so with nothing else of the checkout."""
    if not find_spec("hatchling"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("hatchling is not installed: run `make setup`")
    folder = tmp_path_factory.mktemp("wheel")
    build = (sys.executable, "-m", "hatchling", "build", "--directory", folder, "--target")
    run(*build, "sdist", cwd=ROOT / "sandbox")
    [sdist] = folder.iterdir()
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    run(*build, "wheel", cwd=folder / sdist.name.removesuffix(".tar.gz"))
    [built] = folder.glob("*.whl")
    return built
