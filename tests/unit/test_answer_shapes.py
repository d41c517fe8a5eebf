"""What the check of an answer reports."""

import pytest

from ansible_collections.rosette.aws.plugins.plugin_utils.answers.check import deviations

API = "/api/clusters_mgmt/v1"
POOLS = f"{API}/clusters/secret/node_pools"
POOL = {"id": "secret", "subnet": "secret", "aws_node_pool": {"instance_type": "secret"}}


def told(method, path, answer):
    return [str(item) for item in deviations(method, path, answer)]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"unread": "secret", "labels": {"secret": "secret"}}, []),
        ({"subnet": None}, ["subnet is missing"]),
        ({"replicas": "secret"}, ["replicas has the type string, not number"]),
        ({"replicas": True}, ["replicas has the type boolean, not number"]),
        ({"status": "secret"}, ["status has the type string, not object"]),
        ({"taints": {"items": []}}, ["taints has the type object, not array"]),
        ({"taints": [{"key": "a"}, {"name": "secret"}]}, ["taints[].key is missing"]),
        ({"autoscaling": {"max_replicas": 2}}, ["autoscaling.max_replica is missing"]),
        (
            {"version": {"id": "a", "end_of_life_timestamp": "2030-01-01"}},
            ["version.end_of_life_timestamp is not a time with its zone"],
        ),
    ],
)
def test_a_member_and_each_item_of_a_list_are_held_to_their_shape(edit, expected):
    pool, lines = {**POOL, **edit}, [f"node pool: {text}" for text in expected]
    assert told("GET", f"{POOLS}/secret", pool) == lines
    assert told("POST", POOLS, pool) == lines
    assert told("GET", POOLS, {"items": [POOL, pool, pool]}) == lines


def test_a_value_that_we_do_not_know_is_not_quoted():
    [line] = told("GET", f"{API}/clusters/a/upgrade_policies/b/state", {"value": "secret"})
    assert line.startswith("Classic upgrade state: value is none of pending, ")
    assert "secret" not in line


def test_only_an_empty_list_may_lack_its_items():
    assert told("GET", POOLS, {"size": 0, "total": 0}) == []
    assert told("GET", POOLS, {"total": 1, "pools": [POOL]}) == ["node pool: items is missing"]
    assert told("GET", POOLS, [POOL]) == ["node pool: the answer has the type array, not object"]


def test_each_kind_of_cluster_has_its_own_shape():
    kinds = [deviations("GET", f"{API}/clusters/a", {"hypershift": {"enabled": on}})[0].kind for on in (True, False)]
    assert kinds == ["HCP cluster", "Classic cluster"]


def test_what_we_do_not_read_has_no_deviations():
    assert told("POST", f"{API}/clusters", {}) == []
    assert told("GET", f"{API}/addons", {"items": 7}) == []
