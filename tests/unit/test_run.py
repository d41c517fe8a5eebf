import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.documents import UNKNOWN
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure, Uncertain
from ansible_collections.rosette.aws.plugins.module_utils.core.fields import Field, exact
from ansible_collections.rosette.aws.plugins.module_utils.core.limits import between
from ansible_collections.rosette.aws.plugins.module_utils.core.resource import IfForeign, Resource
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run


class Widget(Resource):
    kind = "widget"
    fields = (
        Field("size", "spec.size", same=exact, default=3, limits=(between(0, 99),), cautions=(between(0, 50),)),
        Field("colour", fixed=True),
        Field("labels"),
        Field("polish", later=True),
        Field("token", secret=True),
    )

    def __init__(self, live=None, **wanted):
        super().__init__("w", wanted)
        self.live, self.calls = live, []

    def read(self):
        return self.live

    def owns(self, live):
        return not live.get("foreign")

    def missing(self, live):
        return ["Paint it."]

    def create(self, values):
        self.calls.append(("create", values))
        self.live = {"id": "w-1", **self.body(values)}
        return self.live

    def update(self, live, changes):
        self.calls.append(("update", changes))

    def delete(self, live):
        self.calls.append(("delete",))


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setenv("ROSETTE_POLL_SECONDS", "0.001")


def test_a_plan_predicts_what_a_real_run_does_and_makes_no_call():
    plan, real, planned, made = Run(planning=True), Run(planning=False), Widget(polish=True), Widget(polish=True)
    assert plan.ensure(planned) == {"id": UNKNOWN, "spec": {"size": 3}, "polish": True}
    real.ensure(made)
    assert plan.outcome.changes == real.outcome.changes
    assert planned.calls == []
    assert made.calls == [("create", {"size": 3}), ("update", {"polish": True})]


@pytest.mark.parametrize(
    ("wanted", "calls"),
    [
        ({}, []),
        ({"size": 0}, [("update", {"size": 0})]),
        ({"labels": {}}, [("update", {"labels": {}})]),
        ({"polish": False, "size": 9}, []),
    ],
)
def test_an_omitted_value_is_left_and_an_empty_one_clears(wanted, calls):
    widget = Widget({"spec": {"size": 9}, "labels": {"a": "b"}}, **wanted)
    Run(planning=False).ensure(widget)
    assert widget.calls == calls


def test_a_plan_collects_refusals_and_a_real_run_stops_before_writing():
    plan, widget = Run(planning=True), Widget({"colour": "red"}, colour="blue", size=1)
    plan.ensure(widget)
    assert str(plan.outcome.problems[0]).startswith('`colour`: widget w has "red", not "blue"')
    with pytest.raises(Failure, match="fixed at creation"):
        Run(planning=False).ensure(widget)
    assert widget.calls == []


@pytest.mark.parametrize(
    ("if_foreign", "problem"), [(IfForeign.REFUSE, "not made for this cluster"), (IfForeign.REUSE, "Paint it.")]
)
def test_what_lacks_our_mark_is_never_changed_or_deleted(if_foreign, problem):
    run, widget = Run(planning=True), Widget({"foreign": True}, size=1)
    widget.if_foreign = if_foreign
    run.ensure(widget)
    run.remove(widget)
    assert run.outcome.changes == []
    assert problem in str(run.outcome.problems[0])


def test_a_create_whose_answer_is_lost_is_looked_for_and_not_sent_again():
    class Unanswered(Widget):
        def create(self, values):
            super().create(values)
            raise Uncertain("no answer")

    widget = Unanswered()
    assert Run(planning=False).ensure(widget)["id"] == "w-1"
    assert len(widget.calls) == 1


def test_a_secret_is_in_neither_side_of_a_change():
    run = Run(planning=True)
    run.ensure(Widget({"token": "old-secret"}, token="new-secret"))
    run.remove(Widget({"token": "old-secret"}))
    assert [change.action for change in run.outcome.changes] == ["update", "delete"]
    assert "-secret" not in str(run.outcome)


@pytest.mark.parametrize(
    ("live", "size", "problems", "warnings"),
    [
        (None, 100, ["`size`: must be from 0 to 99, not 100."], 1),
        (3, 100, ["`size`: must be from 0 to 99, not 100."], 1),
        (3, 60, [], 1),
        (100, 100, [], 0),
        (None, UNKNOWN, [], 0),
    ],
)
def test_a_fields_limits_judge_only_what_would_be_sent(live, size, problems, warnings):
    plan = Run(planning=True)
    plan.ensure(Widget(live and {"spec": {"size": live}}, size=size, labels={"a": "b"}))
    assert list(map(str, plan.outcome.problems)) == problems
    assert len(plan.outcome.warnings) == warnings
