import pytest

from tests.faults import worker as workers
from tests.faults.trial import Trial


@pytest.fixture(scope="session")
def worker(open_sandbox):
    with workers.started(open_sandbox) as started:
        yield started


@pytest.fixture(scope="session")
def clean_runs():
    return {}


@pytest.fixture
def trial(box, worker, clean_runs):
    return Trial(box, worker, clean_runs)
