from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.rosette.aws.plugins.plugin_utils.rke2 import order
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.catalogue import TYPES
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.members import LEAVING, NO_SERVER, UNDECLARED, Member

OLD, NEW = "v1.34.7+rke2r1", "v1.35.3+rke2r1"
EARLY = "v1.32.4+rke2r1"


def new(key, kind="all-in-one", **more):
    return Member(key, kind, id=f"i-{key}", private_ip=f"ip-{key}", **{"exposed": True, **more})


def old(key, kind="all-in-one", joins="a", **more):
    return new(key, kind, version=OLD, joins=NO_SERVER if key == joins else f"ip-{joins}", **more)


def seen(members, down=()):
    joined = [member for member in members if member.version]
    return order.Observed({m.name: m.version for m in joined}, [m.name for m in joined if m.key not in down])


def changes(members, version=OLD, down=()):
    return order.changes(members, version, seen(members, down), date(2026, 1, 1))


def told(found):
    return [f"{change.action} {change.member.key}" for change in found]


@settings(deadline=None)
@given(st.sampled_from(["database", "control-plane", "all-in-one"]), st.lists(st.sampled_from(list(TYPES)), max_size=7))
def test_any_layout_has_one_founder_and_never_waits_for_an_api_that_is_not_there(first, rest):
    members = [new("z", first, initial=True), *(new(f"n{n}", kind) for n, kind in enumerate([*rest, "all-in-one"]))]
    founder, *others = changes(members)
    assert (founder.member.key, founder.joins) == ("z", NO_SERVER)
    assert {change.joins for change in others} == {"ip-z"}
    assert sorted(change.member.key for change in (founder, *others)) == sorted(member.key for member in members)
    if first == "database":
        assert (founder.has_api, others[0].member.runs.api, others[0].peers) == (False, True, [])
    servers = [change.member.runs.server for change in others]
    assert servers == sorted(servers, reverse=True)


def test_the_node_that_an_interrupted_run_founded_with_stays_the_founder():
    assert told(changes([new("a", initial=True), new("b", joins=NO_SERVER), new("c")]))[0] == "join b"


def test_a_dead_member_goes_before_its_replacement_joins_and_a_live_one_after():
    members = [old("a", membership=LEAVING), old("b"), old("c"), new("d")]
    dead = changes(members, down=["a"])
    assert told(dead) == ["read b", "remove a", "join d", "repoint b", "repoint c"]
    assert not dead[1].connects
    assert [change.joins for change in dead[2:]] == ["ip-b", "ip-c", "ip-b"]
    assert told(changes(members)) == ["read a", "join d", "repoint b", "repoint c", "remove a"]


def test_the_only_node_can_be_replaced():
    found = changes([old("a", membership=LEAVING), new("b", initial=True)])
    assert told(found) == ["read a", "join b", "repoint b", "remove a"]
    assert [change.joins for change in found[1:3]] == ["ip-a", NO_SERVER]


@pytest.mark.parametrize(
    ("action", "peers", "ready", "safe"),
    [
        (order.UPGRADE, "bc", "abc", True),
        (order.UPGRADE, "bc", "ab", False),
        (order.UPGRADE, "bc", "b", True),
        (order.UPGRADE, "bcde", "abcd", True),
        (order.UPGRADE, "bcde", "abc", False),
        (order.REMOVE, "bc", "ab", False),
        (order.REMOVE, "bcd", "abc", True),
    ],
)
def test_quorum(action, peers, ready, safe):
    change = order.NodeChange(action, old("a"), peers=[old(key).name for key in peers])
    assert (order.etcd_risk(change, [old(key).name for key in ready]) is None) == safe


def test_no_member_joins_while_another_is_down():
    change = order.NodeChange(order.JOIN, new("d"), peers=[old(key).name for key in "abc"])
    assert "is not Ready" in order.etcd_risk(change, [old(key).name for key in "ab"])
    assert order.etcd_risk(replace(change, member=new("d", "worker")), []) is None


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ([old("a"), old("b", membership=UNDECLARED)], "would not follow"),
        ([new("a", initial=True), old("w", "worker")], "Every node that ran etcd is gone"),
    ],
)
def test_what_cannot_be_mended_is_refused(members, message):
    [problem] = map(str, order.problems(members, NEW, seen(members)))
    assert message in problem


@pytest.mark.parametrize(
    ("version", "days_left", "restarted_with", "restarts"),
    [
        (OLD, 90, 200, True),
        (OLD, 90, 100, False),
        (EARLY, 90, 200, False),
        (EARLY, 89, 100, True),
        (EARLY, 80, 89, False),
    ],
)
def test_a_node_restarts_once_its_release_would_renew_the_certificates(version, days_left, restarted_with, restarts):
    end = date(2026, 12, 1)
    members = [replace(old("a"), version=version, started=(end - timedelta(restarted_with)).isoformat())]
    found = order.changes(members, version, replace(seen(members), certificates_expire=end), end - timedelta(days_left))
    assert ("restart a" in told(found)) == restarts
