"""Ownership and newness come from a mark or the record, never from a name or a missing part."""

import pytest

from tests.support.fleet import hurry
from tests.support.runner import SMALL, attempt, module, quiet, refused, site
from tests.support.world import part, pools


@pytest.fixture(autouse=True)
def _no_waiting(box):
    hurry(box)


def add_pool(box, name, replicas=1):
    """Add a pool as someone in the console would."""
    pool = {"id": name, "replicas": replicas, "subnet": pools(box)["workers"]["subnet"]}
    part(box, "POST", "node_pools", {**pool, "aws_node_pool": {"instance_type": "m5.xlarge"}})


def test_only_the_names_that_ocm_gives_are_default_pools(box):
    options = {**SMALL, "default_replicas": 2}
    site(options)
    for name in ("worker", "workers-0", "workers-2"):
        add_pool(box, name, 8)
    played = quiet(box, {**options, "prune": True})
    assert played.outcome.undeclared == [f"machine pool {name}" for name in ("worker", "workers-0", "workers-2")]
    assert list(played.outputs["default_machine_pools"]) == ["workers"]

    replaced = site({**options, "default_instance_type": "m6i.xlarge", "replace_machine_pools": True}, check=True)
    assert [change for change in replaced.changes if change.startswith("delete")] == ["delete machine pool workers"]
    # One that exists can be declared like any other, but none of its kind is made.
    assert site({**options, "machine_pools": {"workers-2": {"replicas": 7}}}).changes == [
        "update machine pool workers-2"
    ]
    for name, pool in {"workers-3": {"replicas": 1}, "workers": {"state": "absent"}}.items():
        assert "that name is for the default pools" in refused(box, {**options, "machine_pools": {name: pool}})


LOGS = {
    "cluster_name": "demo",
    "region": "us-east-1",
    "control_plane_log_s3_enabled": True,
    "control_plane_log_cloudwatch_enabled": True,
}


def retentions(box):
    """The days for which the bucket and the log group keep logs, or None for ever."""
    s3, [group] = box.client("s3"), box.client("logs").describe_log_groups()["logGroups"]
    [bucket] = s3.list_buckets()["Buckets"]
    try:
        days = s3.get_bucket_lifecycle_configuration(Bucket=bucket["Name"])["Rules"][0]["Expiration"]["Days"]
    except s3.exceptions.ClientError:
        days = None
    return days, group.get("retentionInDays")


def test_logs_that_are_kept_for_ever_get_no_expiry_when_a_part_is_missing(box):
    for_ever = {"control_plane_log_s3_retention_days": 0, "control_plane_log_cloudwatch_retention_days": 0}
    bucket = module("rosa_log_destination", **LOGS, **for_ever)["bucket_name"]
    box.client("s3").delete_bucket_policy(Bucket=bucket)
    box.log.clear()
    module("rosa_log_destination", **LOGS)
    assert [request.action for request in box.log.writes()] == ["PutBucketPolicy"]
    assert retentions(box) == (None, None)


def test_a_stopped_creation_still_gets_the_default_retention_and_only_once(box):
    box.faults.add("deny", lambda request: request.action.startswith(("PutBucketLife", "PutRetention")), times=None)
    assert module("rosa_log_destination", **LOGS)["failed"]
    assert retentions(box) == (None, None)
    box.faults.clear()
    made = module("rosa_log_destination", **LOGS)
    assert retentions(box) == (30, 30)

    box.client("s3").delete_bucket_lifecycle(Bucket=made["bucket_name"])
    box.client("logs").delete_retention_policy(logGroupName=made["log_group_name"])
    assert not module("rosa_log_destination", **LOGS)["changed"]


def test_what_ocm_refused_to_make_is_not_ours_when_someone_else_makes_it(box):
    def is_new_pool(request):
        return request.method == "POST" and request.action.endswith("/node_pools")

    site(SMALL)
    options = {**SMALL, "machine_pools": {"gpu": {"replicas": 1}}}
    box.faults.add_error(400, "STOP", "no quota", is_new_pool)
    assert "no quota" in attempt("site", options).error
    add_pool(box, "gpu")
    assert quiet(box, {**SMALL, "prune": True}).outcome.undeclared == ["machine pool gpu"]

    # Nor is one that we made, once a run has seen that it is gone.
    site({**SMALL, "machine_pools": {"db": {"replicas": 1}}})
    part(box, "DELETE", "node_pools/db")
    site({**SMALL, "machine_pools": {"db": {"state": "absent"}, "web": {"replicas": 1}}})
    add_pool(box, "db")
    assert site({**SMALL, "prune": True}).changes == ["delete machine pool web"]


def test_the_secret_of_a_removed_admin_does_not_make_a_strangers_provider_ours(box):
    site({**SMALL, "enable_cluster_admin": True})
    site({**SMALL, "enable_cluster_admin": False})
    users = [{"username": "ann", "password": "Long-enough-Passw0rd"}]
    assert module("rosa_htpasswd_idp", cluster="demo", name="admin", users=users)["changed"]
    quiet(box, {**SMALL, "enable_cluster_admin": False})


def test_a_part_that_someone_made_again_under_our_name_is_not_pruned(box):
    site({**SMALL, "kubelet_configs": {name: {"pod_pids_limit": 5000} for name in ("kept", "remade")}})
    [remade] = [item for item in part(box, "GET", "kubelet_configs")["items"] if item["name"] == "remade"]
    part(box, "DELETE", f"kubelet_configs/{remade['id']}")
    part(box, "POST", "kubelet_configs", {"name": "remade", "pod_pids_limit": 5000})
    played = site({**SMALL, "prune": True})
    assert (played.changes, played.outcome.undeclared) == (["delete kubelet config kept"], ["kubelet config remade"])
