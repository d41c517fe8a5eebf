"""Which changes an approved plan covers, and which files count as one."""

import json
from dataclasses import replace

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.documents import MASK, UNKNOWN
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.core.permit import NEW, UNFINISHED, Permit
from ansible_collections.rosette.aws.plugins.module_utils.core.plan import Change
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.approved_plan import approved_changes


def create(name="a", **after):
    return Change("create", "thing", name, after=after)


def update(**pairs):
    return Change("update", "thing", "a", *({key: pair[side] for key, pair in pairs.items()} for side in (0, 1)))


def bound(change, **before):
    return replace(change, before=change.before | before, bound=list(before))


def delete(**before):
    return Change("delete", "thing", "a", before=before)


@pytest.mark.parametrize(
    ("approved", "fresh"),
    [
        (create(size=2), create(size=2)),
        (create(UNKNOWN, vpc=UNKNOWN), create("sg-1", vpc="vpc-1")),
        (create(trust={f"{UNKNOWN}:sub": [f"arn:{UNKNOWN}"]}), create(trust={"issuer/1:sub": ["arn:1"]})),
        (create(subnets=[UNKNOWN, "subnet-9"]), create(subnets=["subnet-9", "subnet-1"])),
        (create(url=f"http://u:{MASK}@proxy"), create(url="http://u:secret@proxy")),
        (create(size=2, rules=["x", "y"]), update(rules=(["x"], ["x", "y"]))),
        (
            create(tags={"minor": 4.2, "managed": True, 7: 1}),
            create(tags={"minor": "4.20", "managed": "true", "7": "1"}),
        ),
        (bound(update(most=(None, 4)), size=2), bound(update(most=(None, 4)), size=2)),
        (create(password=MASK), update(password=(MASK, f"{MASK} (new)"))),
        (update(size=(2, 3), label=("x", "y")), update(size=(2, 3))),
        (update(rules=(["x", "old"], ["x", "new"])), update(rules=(["old", "x", "new"], ["x", "new"]))),
        (
            delete(size=2, policies=["x", "y"], tags={"a": "1", "b": "2"}),
            delete(size=2, policies=["y"], tags={"a": "1"}),
        ),
        (delete(), Change("delete", "record", "/rosette/a/")),
        (delete(), Change("delete", "leftover", "eni-1", part_of=vars(delete()))),
    ],
)
def test_a_change_or_its_remainder_is_approved(approved, fresh):
    assert Permit([approved]).problems([fresh]) == []


@pytest.mark.parametrize(
    ("approved", "fresh", "message"),
    [
        (create(), create("b"), "does not create thing b"),
        (create("a.c"), create("abc"), "does not create thing abc"),
        (update(size=(2, 3)), create(size=3), "does not create thing a"),
        (update(size=(2, 3)), delete(size=2), "does not delete thing a"),
        (create(size=2), create(size=9), "size: approved 2, now 9"),
        (create(size=2), create(size=2, public=True), "public: approved"),
        (create(size=2, private=True), create(size=2), "private: approved true"),
        (create(minor=4.2), create(minor="4.21"), "minor: approved"),
        (
            update(version=(1, 2), at=(None, "monday")),
            bound(update(version=(1, 2)), at=None),
            "at: approved not set ->",
        ),
        (bound(update(most=(None, 4)), size=2), bound(update(most=(None, 4)), size=12), "size: approved 2 -> not set"),
        (create(most=4), bound(update(most=(None, 4)), size=12), "now 12 -> not set"),
        (update(most=(9, 4)), replace(update(most=(9, 4)), impacts=["removes_nodes"]), "without removes_nodes"),
        (create(size=0), create(), "size: approved 0"),
        (create(mirrors=["x", "y"]), create(mirrors=["y", "x"]), "mirrors: approved"),
        (create(cidrs=[f"{UNKNOWN}/32"]), create(cidrs=["1.2.3.4/32", "0.0.0.0/0"]), "cidrs: approved"),
        (create(size=2), update(size=(8, 2)), "now 8 -> 2"),
        (update(size=(2, 3)), update(size=(6, 3)), "size: approved 2 -> 3, now 6 -> 3"),
        (update(size=(2, 3)), update(size=(None, 3)), "size: approved 2 -> 3"),
        (update(size=(2, 3)), update(size=(2, 4)), "now 2 -> 4"),
        (update(size=(2, 3)), update(size=(2, 3), label=("x", "y")), "label: approved no change"),
        (update(labels=({"a": 1}, {"b": 1})), update(labels=({"a": 1, "theirs": 1}, {"b": 1})), "labels: approved"),
        (delete(size=2), delete(size=8), "size: approved 2, now 8"),
        (create(), Change("delete", "leftover", "eni-1", part_of=vars(delete())), "does not delete leftover"),
        (create(url="x"), Change("create", "object", "b", part_of=vars(create(url="y"))), "does not create object b"),
    ],
)
def test_anything_else_is_refused_with_the_difference(approved, fresh, message):
    [problem] = Permit([approved]).problems([fresh])
    assert message in problem.text


def test_a_second_try_may_go_back_to_where_an_approved_creation_starts():
    permit = Permit([create(least=8), update(least=(8, 2))])
    assert permit.problems([update(least=(2, 8))]) == []
    assert permit.problems([update(least=(5, 8))]) != []


def test_protected_refuses_an_impact_unless_it_is_allowed_or_approved():
    change = update(size=(9, 2))
    change.impacts = ["removes_nodes", "evicts_pods"]
    [problem] = Permit(protected=True, allow=["evicts_pods"]).problems([change, create()])
    assert "has the impact removes_nodes, and `protected` is true" in problem.text
    for permit in (Permit(), Permit(protected=True, allow=change.impacts), Permit([change], protected=True)):
        assert permit.problems([change]) == []


@pytest.mark.parametrize(
    ("build", "change", "left"),
    [("", create(), 2), (NEW, create(), 1), (UNFINISHED, create(), 0), (UNFINISHED, delete(), 2)],
)
def test_a_build_has_no_impact_but_on_what_was_there_before(build, change, left):
    change.impacts = ["loses_data", "widens_access"]
    Permit(build=build).rate(change)
    assert change.impacts == ["loses_data", "widens_access"][:left]


CHANGE = {"action": "create", "kind": "thing", "name": "a", "before": {}, "after": {"size": 2}, "impacts": []}
CLUSTER = {"name": "prod", "region": "us-east-1", "aws_account_id": "123456789012", "changes": [CHANGE]}
PLAN = {"format": 1, "playbook": "site", "totals": {}, "clusters": [CLUSTER]}


def read(given, cluster="prod"):
    return approved_changes(given, "site", cluster, "us-east-1", "123456789012")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_is_a_file_however_it_was_saved_or_the_document_or_its_text(tmp_path, encoding):
    (tmp_path / "plan.json").write_text(text := json.dumps(PLAN, indent=1).replace("\n", "\r\n"), encoding=encoding)
    assert read(str(tmp_path / "plan.json")) == read(PLAN) == read(text) == [create(size=2)]
    assert read({**PLAN, "clusters": [{**CLUSTER, "aws_account_id": 123456789012}]}) == [create(size=2)]
    assert read(PLAN, "other") == read({**PLAN, "clusters": [{**CLUSTER, "refused": ["why"]}]}) == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("/no/such/plan.json", "cannot read /no/such/plan.json: No such file"),
        (__file__, "is not JSON"),
        ('{"format": 1', "the text is not JSON"),
        (True, "the plan is not a JSON object"),
        ({}, "the plan has no valid 'playbook'"),
        ({"format": 2}, "has format 2, and this release reads format 1"),
        ({**PLAN, "format": "1"}, "its format is not 1"),
        ({**PLAN, "playbook": "destroy"}, "is a plan of the playbook destroy, and this is site"),
        ({**PLAN, "clusters": [{**CLUSTER, "region": "eu-west-1"}]}, "and region eu-west-1, and this run"),
        ({**PLAN, "clusters": [{**CLUSTER, "aws_account_id": "210987654321"}]}, "in account 210987654321"),
        ({**PLAN, "clusters": [{**CLUSTER, "changes": [{**CHANGE, "after": 1}]}]}, "changes[0] has no valid 'after'"),
        ({**PLAN, "clusters": [{**CLUSTER, "changes": [{**CHANGE, "action": "all"}]}]}, "the action of clusters[0]"),
    ],
)
def test_what_is_no_plan_for_this_run_is_named(given, message):
    with pytest.raises(Failure) as failure:
        read(given)
    assert message in str(failure.value)


def test_a_masked_secret_in_a_value_approves_only_a_secret_there():
    permit = Permit(approved=[create(label=f"team-{MASK}")], secrets=["hunter2"])
    assert permit.problems([create(label="team-hunter2")]) == []
    [problem] = permit.problems([create(label="team-other")])
    assert "team-other" in problem.text
    assert "hunter2" not in str([permit.problems([create(label="hunter2")]), permit.to_json()])
