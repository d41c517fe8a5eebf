"""What Red Hat's own clients and test suites show to be rejected: the plan refuses it, and so does the simulator."""

import importlib
import os
from pathlib import Path

import pytest

from sandbox import environment
from tests.support.rejections import case as rows
from tests.support.rejections.stage import Stage
from tests.support.runner import writes

_TABLES = {
    path.stem: getattr(importlib.import_module(f"tests.support.rejections.{path.stem}"), "CASES", ())
    for path in sorted(Path(rows.__file__).parent.glob("*.py"))
}
CASES = {f"{subject}: {case.id}": case for subject, cases in _TABLES.items() for case in cases}
CLUSTERS = {case.on.name: case.on for case in CASES.values()}


@pytest.fixture(scope="module")
def shared_stage(open_sandbox):
    open_sandbox.reset()
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in filter(environment.is_hidden, list(os.environ)):
            monkeypatch.delenv(name)
        for name, value in {**open_sandbox.env, "ROSETTE_POLL_SECONDS": "0.02"}.items():
            monkeypatch.setenv(name, value)
        yield Stage(open_sandbox)


@pytest.fixture
def stage(shared_stage, iam_policy_check):
    return shared_stage


def test_no_row_hides_another():
    assert len(CASES) == sum(map(len, _TABLES.values()))


@pytest.mark.parametrize("cluster", CLUSTERS.values(), ids=CLUSTERS)
def test_without_a_rows_change_the_request_is_accepted(stage, cluster):
    assert stage.send(cluster, rows.create({}, "")).status_code == 204


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_plan_refuses_and_the_simulator_rejects(stage, case):
    name = f"`{case.variable}`:" if case.module else f"rosa_{case.variable}:"
    parts = (name, *stage.filled(case.says if isinstance(case.says, tuple) else (case.says,)))
    for error in stage.refusals(case, CASES.values()):
        assert any(all(part in line for part in parts) for line in error.splitlines()), error or "the plan passed"
        assert not case.hides or case.hides not in error
    assert writes(stage.box) == []
    if case.request:
        answer = stage.send(case.on, case.request)
        assert 400 <= answer.status_code < 500, "the simulator accepted it"
        assert case.request.reason in answer.json["reason"]
