"""What the OCM simulator refuses besides the rows of tests/support/rejections/, which a variable can cause.

Each case changes one thing in a request that is otherwise accepted.
"""

import pytest

from sandbox.ocm.documents import merged
from tests.support.fake_account import PASSWORD, upgrade


@pytest.fixture(scope="module")
def api(simulator):
    """Not restarted, so that all cases share the two clusters."""
    return simulator


@pytest.fixture(scope="module")
def hosted(api):
    path = api.create({"name": "running"})
    api.post(f"{path}/kubelet_configs", {"name": "pids", "pod_pids_limit": 4096})
    api.post(f"{path}/image_mirrors", {"source": "a.example", "mirrors": ["b.example"]})
    api.post(f"{path}/identity_providers", users("alice"))
    return path


@pytest.fixture(scope="module")
def classic(api):
    return api.create({"name": "old", "aws": {"sts": {"operator_role_prefix": "old"}}}, hosted=False, zones=3)


def users(name, password=PASSWORD, provider="local"):
    block = {"users": {"items": [{"username": name, "password": password}]}}
    return {"name": provider, "type": "HTPasswdIdentityProvider", "htpasswd": block}


def nested(path, value):
    key, _, rest = path.partition(".")
    return {key: nested(rest, value) if rest else value}


ROLE = "arn:aws:iam::123456789012:role/"
TAINT = {"key": "a", "effect": "NoSchedule"}


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("name", "running", "Duplicate cluster name"),
        ("nodes.computes", 2, "'computes' was unexpected"),
        ("properties", {}, "rosa_creator_arn"),
        ("channel", "fast-4.20", "not in channel group"),
        ("aws.sts.role_arn", ROLE + "team/demo-Installer-Role", "not found"),
        ("aws.sts.support_role_arn", ROLE + "demo-Installer-Role", "does not trust"),
        ("aws.subnet_ids", [], "required"),
        ("nodes.availability_zones", [], "required with subnets"),
        ("nodes.availability_zones", ["us-east-1a", "us-east-1b"], "one private subnet"),
        ("additional_trust_bundle", "REDACTED", "PEM"),
        ("control_plane.log_forwarders", [], "expected type object"),
        ("control_plane.log_forwarders.items", [{"s3": {"bucket_name": "none"}, "applications": ["etcd"]}], "reach"),
    ],
)
def test_creation(api, hosted, path, value, reason):
    assert reason in api.refusal("POST", "/clusters", api.body(nested(path, value)))


def test_a_dry_run_of_a_good_request_creates_nothing(api):
    before = api.ocm.snapshot()
    api.expect(204, "POST", "/clusters", api.body(), dryRun="true")
    assert api.ocm.snapshot() == before


def test_the_nodes_must_be_a_multiple_of_the_subnets(api):
    assert "multiple" in api.refusal("POST", "/clusters", api.body({"nodes": {"compute": 4}}, zones=3))


def test_the_external_id_must_be_the_one_in_the_trust_policy(api):
    sts = api.fake_account.account_roles("guarded", external_id="right")
    assert "external id" in api.refusal("POST", "/clusters", api.body({"aws": {"sts": sts}}))
    api.expect(204, "POST", "/clusters", api.body({"aws": {"sts": {**sts, "external_id": "right"}}}), dryRun="true")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"aws": {"tags": {"a": "b"}}}, "can't be changed"),
        ({"version": {"id": "openshift-v4.20.14"}}, "can't be changed"),
        ({"proxy": None}, "expected type"),
        ({"properties": {"only": "mine"}}, "rosa_creator_arn"),
        ({"auto_node": {"mode": "disabled"}}, "can't be disabled"),
        ({"auto_node": {"mode": "enabled"}}, "version 4.22"),
    ],
)
def test_cluster_edit(api, hosted, change, reason):
    assert reason in api.refusal("PATCH", hosted, change)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"id": "workers"}, "already exists"),
        ({"id": "a" * 16}, "'id'"),
        ({"replicas": -1}, "replicas"),
        ({"replicas": 499}, "at most 500"),
        ({"autoscaling": {"min_replica": 1, "max_replica": 2}}, "exactly one"),
        ({"replicas": None, "autoscaling": {"min_replicas": 1, "max_replicas": 2}}, "unexpected"),
        ({"replicas": None, "autoscaling": {"min_replica": 3, "max_replica": 2}}, "below the minimum"),
        ({"subnet": "subnet-0"}, "Failed to find"),
        ({"version": {"id": "openshift-v4.20.14"}}, "above control plane"),
        ({"labels": {"bad key": "x"}}, "labels"),
        ({"taints": [{**TAINT, "effect": "Never"}]}, "effect"),
        ({"tuning_configs": ["none"]}, "tuning_configs"),
        ({"management_upgrade": {"max_surge": "0"}}, "both be zero"),
        ({"management_upgrade": {"max_unavailable": "10%"}}, "same unit"),
        ({"image_type": "Windows", "aws_node_pool": {"instance_type": "m6g.xlarge"}}, "Windows"),
        (nested("aws_node_pool.tags", {"red-hat-managed": "no"}), "reserved"),
        (nested("aws_node_pool.root_volume.size", 74), "root_volume"),
        (nested("aws_node_pool.capacity_reservation.id", "cr-0"), "not found"),
        ({"aws_node_pool": {"capacity_reservation": {"preference": "open"}, "spot_market_options": {}}}, "Spot"),
    ],
)
def test_node_pool_creation(api, hosted, change, reason):
    assert reason in api.refusal("POST", f"{hosted}/node_pools", api.pool(change))


S3 = {"s3": {"bucket_name": "none"}}


@pytest.mark.parametrize(
    ("request_line", "body", "reason"),
    [
        ("DELETE node_pools/workers", None, "last node pool"),
        ("PATCH node_pools/workers", {"replicas": 1}, "at least 2"),
        ("PATCH node_pools/workers", {"taints": [TAINT]}, "without taints"),
        ("PATCH node_pools/workers", {"aws_node_pool": {"instance_type": "m6i.xlarge"}}, "can't be changed"),
        ("GET machine_pools", None, "not supported"),
        ("POST autoscaler", {}, "not supported"),
        ("PATCH autoscaler", {"max_node_provision_time": "5m"}, "15m"),
        ("POST kubelet_configs", {"name": "pids", "pod_pids_limit": 5000}, "already exists"),
        ("POST tuning_configs", {"name": "tuned", "spec": {}}, "empty"),
        ("POST image_mirrors", {"source": "a.example", "mirrors": ["c.example"]}, "already mirrored"),
        ("POST break_glass_credentials", {}, "not enabled"),
        ("POST identity_providers", users("bob"), "already exists"),
        ("POST identity_providers", users("bob", "short", "other"), "14 or more"),
        ("POST identity_providers", users("b/b", provider="other"), "username"),
        ("POST identity_providers", {"name": "g", "type": "GitlabIdentityProvider", "gitlab": {}}, "required"),
        ("POST control_plane/log_forwarders", S3, "group or an application"),
        ("POST control_plane/log_forwarders", {**S3, "groups": [{"id": "API"}]}, "group 'API'"),
        ("POST control_plane/upgrade_policies", upgrade("4.20.5"), "not an available upgrade"),
        ("POST control_plane/upgrade_policies", upgrade("4.21.2"), "not an available upgrade"),
        ("POST control_plane/upgrade_policies", upgrade(minutes=4), "5 minutes"),
        ("POST node_pools/workers/upgrade_policies", upgrade(), "not an available upgrade"),
    ],
)
def test_hosted_children(api, hosted, request_line, body, reason):
    method, path = request_line.split()
    assert reason in api.refusal(method, f"{hosted}/{path}", body)


@pytest.mark.parametrize(
    ("method", "path", "body", "reason"),
    [
        ("GET", "/node_pools", None, "not supported"),
        ("POST", "/machine_pools", {"id": "a", "instance_type": "m5.xlarge", "replicas": 2}, "multiple of 3"),
        ("DELETE", "/machine_pools/worker", None, "must keep 3"),
    ],
)
def test_classic(api, classic, method, path, body, reason):
    assert reason in api.refusal(method, classic + path, body)


def test_what_is_in_use_stays(api, hosted):
    assert "in use" in api.refusal("DELETE", f"/oidc_configs/{api.oidc_config}")
    api.patch(f"{hosted}/node_pools/workers", {"kubelet_configs": ["pids"]})
    config = api.items(f"{hosted}/kubelet_configs")[0]["href"]
    assert "in use" in api.refusal("DELETE", config)
    assert "in use" in api.refusal("PATCH", config, {"pod_pids_limit": 5000})


def test_one_log_forwarder_of_each_type(api, hosted):
    path = f"{hosted}/control_plane/log_forwarders"
    destination = {"log_group_name": "logs", "log_distribution_role_arn": api.fake_account.log_role}
    forwarder = {"cloudwatch": destination, "groups": [{"id": "scheduler"}]}
    created = api.post(path, forwarder)
    assert created["groups"] == [{"id": "scheduler", "version": "v1.0"}]
    api.expect(409, "POST", path, forwarder)
    assert "type can't change" in api.refusal("PATCH", created["href"], S3)
    assert "required" in api.refusal("PATCH", created["href"], {"cloudwatch": {"log_group_name": "other"}})
    api.patch(created["href"], merged(forwarder, {"cloudwatch": {"log_group_name": "other"}}))
