"""A protected cluster is built and tended freely, and refuses what has an impact before any write."""

import pytest

from tests.support.fleet import hurry, versions
from tests.support.runner import SMALL, attempt, play, refused, site
from tests.support.world import part, pools

PROTECTED = {**SMALL, "protected": True}


@pytest.fixture(autouse=True)
def _no_waiting(box):
    hurry(box)


def impacts(played):
    return {str(change): " ".join(change.impacts) for change in played.outcome.changes if change.impacts}


def only_with(box, allow, procedure, options):
    """Show that the run is refused without these impacts and planned all the same, and then make it."""
    assert f"has the impact {allow[0]}" in refused(box, {**options, "allow": allow[1:]}, procedure)
    plan = play(procedure, options, check=True)
    assert [line.split()[1] for line in plan.report.splitlines()[1 : len(allow) + 1]] == [f"{one}:" for one in allow]
    done = play(procedure, {**options, "allow": allow})
    assert impacts(done) == impacts(plan)
    return done


def test_edits_an_upgrade_and_a_sleep(box):
    def with_app(**pool):
        return {**PROTECTED, "multi_az": True, "single_nat_gateway": True, "machine_pools": {"app": pool}}

    built = site(with_app(min_replicas=3, max_replicas=9)).report
    assert "+ machine pool app: 3 to 9 of m5.xlarge in us-east-1a, as it names no zone or subnet (per_zone" in built
    assert "+ cluster demo: HCP 4.20.8, private, us-east-1a, us-east-1b, us-east-1c\n" in built
    site(with_app(min_replicas=3, max_replicas=4, labels={"a": "b"}))

    assert only_with(box, ["removes_nodes"], "site", with_app(replicas=2)).report.splitlines()[:4] == [
        "demo: 0 created, 1 changed, 0 deleted.",
        "  ! removes_nodes: machine pool app",
        "  ~ machine pool app  [removes_nodes]",
        "      replicas: 3 to 4 -> 2",
    ]
    options = {**with_app(replicas=2, instance_type="m5.2xlarge"), "replace_machine_pools": True}
    replaced = only_with(box, ["replaces_nodes"], "site", options).report
    assert "2 of m5.2xlarge in us-east-1a, replaces app, forced by instance_type" in replaced
    assert "- machine pool app: 2 of m5.xlarge in us-east-1a, replaced by app-" in replaced

    only_with(box, ["replaces_nodes"], "upgrade", {**options, "upgrade_to": "4.20.14"})
    assert set(versions(box)) == {"4.20.14"}

    slept = only_with(box, ["removes_nodes"], "sleep", options)
    assert "update machine pool workers-0" in impacts(slept)  # which keeps the one node that it runs just now
    woken = play("wake", options).report
    assert woken.startswith("demo: 0 created, 4 changed, 0 deleted.\n")
    assert "/rosette/" not in slept.report + woken


def test_a_rich_build_that_stops_half_way_then_a_deleting_sleep_and_a_destroy(box):
    options = {
        **PROTECTED,
        "enable_efs": True,
        "enable_bastion": True,
        "enable_cluster_admin": True,
        "enable_control_plane_log_forwarding": True,
        "api_endpoint_allowed_cidrs": ["10.9.0.0/16"],
        "group_members": {"cluster-admins": ["ann"]},
        "image_mirrors": {"quay.io/a": {"mirrors": ["example.com/a"]}},
        "kubelet_configs": {"pids": {"pod_pids_limit": 8192}},
        "default_labels": {"a": "b"},
        "machine_pools": {"app": {"replicas": 1, "kubelet_configs": ["pids"]}},
    }
    for action in ("PutBucketLifecycleConfiguration", "/node_pools"):
        box.faults.add_error(
            400,
            "STOP",
            "stopped",
            lambda request, end=action: request.method != "GET" and request.action.endswith(end),
            times=None,
        )
        assert "stopped" in attempt("site", options).error
        box.faults.clear()
    assert impacts(site(options)) == {}

    part(box, "DELETE", "groups/cluster-admins/users/ann")
    assert "group member cluster-admins/ann has the impact widens_access" in refused(box, options)

    deleting = {**options, "sleep_mode": "delete_cluster", "confirm": "demo"}
    only_with(box, ["loses_data", "removes_nodes", "removes_access"], "sleep", deleting)
    assert impacts(play("wake", options)) == {}
    assert "app" in pools(box)

    everything = ["loses_data", "removes_nodes", "changes_addresses", "removes_access"]
    gone = impacts(only_with(box, everything, "destroy", {**options, "confirm": "demo", "destroy_data": True}))
    assert gone["delete EFS file system demo-efs"] == gone["delete secret demo-credentials"] == "loses_data"
    assert box.snapshot()["clusters"] == []
