"""We read the real service's answers with no crash and no false drift."""

import re

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.context import Context
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.ocm.cluster_ref import ClusterRef
from ansible_collections.rosette.aws.plugins.module_utils.ocm.gates import open_gates
from ansible_collections.rosette.aws.plugins.module_utils.ocm.organization import billing_accounts
from ansible_collections.rosette.aws.plugins.module_utils.ocm.upgrade_paths import Upgrades
from ansible_collections.rosette.aws.plugins.module_utils.operations.connect import api_of
from tests.integration.test_export import exported
from tests.support.audit import audit
from tests.support.fake_account import FakeAccount
from tests.support.inventories import written
from tests.support.real_ocm import RealOcm
from tests.support.runner import ACCOUNT, attempt, module, quiet, refused

CLASSIC_PARTS = {"machine_pools": "classic-machine-pools", "ingresses": "classic-ingresses"}
HCP_PARTS = {
    name: f"hcp-{name.replace('_', '-')}"
    for name in ("node_pools", "ingresses", "identity_providers", "groups", "gate_agreements")
}


@pytest.fixture
def real(shared, box, monkeypatch, watched_answers):
    return RealOcm(box, shared, monkeypatch)


def account_of(box, cluster):
    """The AWS account, with the roles that the cluster names."""
    account = FakeAccount(box.client, cluster["region"]["id"])
    account.account_roles("ManagedOpenShift", version=cluster["version"]["raw_id"][:4])
    sts = cluster["aws"]["sts"]
    issuer = sts["oidc_endpoint_url"].removeprefix("https://")
    provider = account.iam.create_open_id_connect_provider(Url=f"https://{issuer}", ThumbprintList=["0" * 40])
    for role in sts["operator_iam_roles"]:
        trusted = {"Federated": provider["OpenIDConnectProviderArn"]}
        account.role(role["role_arn"].rpartition("/")[2], trusted, action="sts:AssumeRoleWithWebIdentity")
    return account


def round_trip(box, name):
    """Export a cluster, and return the variables and the audit once `site` has been seen to be quiet with them."""
    drafts, warnings = exported(box, name)
    assert warnings == []
    variables = written(drafts[name])
    played = quiet(box, variables, host=name, check=True)
    report = audit(box, {name: variables})
    [entry] = report["clusters"]
    assert (report["errors"], entry["errors"], entry["problems"], entry["drift"]) == ([], [], [], [])
    return variables, played, report


def test_a_classic_cluster_is_exported_and_then_quiet(box, real):
    account_of(box, real.serve("classic-cluster", **CLASSIC_PARTS))
    variables, played, report = round_trip(box, "classic-one")
    assert (variables["hosted_control_plane"], variables["openshift_version"]) == (False, "4.18.1")
    assert played.outcome.undeclared == []
    assert report["summary"]["unused"] == [item["id"] for item in real.answers["oidc-configs"]["items"]]
    assert report["clusters"][0]["live"]["end_of_life"] == "2026-06-25"


def test_an_early_hcp_cluster_is_exported_and_then_quiet(box, real):
    cluster = real.answers["hcp-cluster"]
    account = account_of(box, cluster)
    subnets = [account.subnet(20 + number, "us-east-1d", "internal-elb") for number in range(2)]
    real.serve("hcp-cluster", dict(zip(cluster["aws"]["subnet_ids"], subnets, strict=True)), **HCP_PARTS)
    variables, played, _report = round_trip(box, "hcp-first")
    assert variables["machine_pools"]["test1"]["version"] == "4.21.16"
    assert variables["group_members"] == {"cluster-admins": ["cluster-admin"]}
    assert played.outcome.undeclared == []

    least = {"region": "us-east-1", "adopt": True, "enable_efs": False}
    assert not re.search(r"rosa_\w+:", " ".join(quiet(box, least, host="hcp-first", check=True).warnings))

    [change] = attempt("upgrade", {**least, "upgrade_to": "4.21.20"}, host="hcp-first", check=True).outcome.changes[1:]
    assert (change.name, change.after) == ("machine pool workers", {"version": "4.21.20"})


def test_what_an_adopted_cluster_names_and_aws_lacks_is_blamed_on_no_variable(box, real):
    subnets = real.answers["hcp-cluster"]["aws"]["subnet_ids"]
    real.serve("hcp-cluster", dict(zip(subnets, FakeAccount(box.client).private, strict=False)), **HCP_PARTS)
    error = refused(box, {"region": "us-east-1", "adopt": True, "enable_efs": False}, host="hcp-first", check=True)
    assert "the cluster itself names: IAM role ManagedOpenShift-Installer-Role does not exist" in error
    assert not re.search(r"rosa_\w+:", error)


def test_a_failed_install_is_reported_with_its_cause(box, real):
    cluster = real.serve("classic-cluster-error", **CLASSIC_PARTS)
    account_of(box, cluster)
    name, options = cluster["name"], {"region": "us-west-2", "adopt": True, "enable_efs": False}
    with pytest.raises(Failure, match="is error, not ready"):
        exported(box, name)
    error = refused(box, options, host=name, check=True)
    assert "the cluster itself names: KMS key" in error
    assert "OCM3055 Invalid key" in error
    assert "cannot retry an install" in error
    assert set(re.findall(r"rosa_(\w+):", error)) <= options.keys()
    assert audit(box, {name: options}, scans=False)["clusters"][0]["live"]["state"] == "error"


def test_a_classic_upgrade_that_has_started_is_joined(box, real):
    [policy] = real.answers["classic-upgrade-policies"]["items"]
    parts = {"upgrade_policies": "classic-upgrade-policies"}
    cluster = real.serve(
        "classic-cluster", **parts, **{f"upgrade_policies/{policy['id']}/state": "classic-upgrade-policy-state"}
    )
    cluster["version"] |= {"id": "openshift-v4.13.15", "raw_id": "4.13.15"}
    options = {"cluster": cluster["name"], "check": True}
    result = module("rosa_upgrade", **options, version="4.13.17")
    assert result["changes"] == []
    assert result["notes"] == ["Under way: version of cluster classic-one: 4.13.15 to 4.13.17, started"]


def test_only_the_gates_that_are_for_every_cluster_stand_in_a_plans_way(box, real):
    api = api_of(Context({}), ClusterRef.of(real.serve("classic-cluster")))
    assert [len(open_gates(api, minor)) for minor in ("4.16", "4.17", "4.18")] == [1, 0, 0]
    [conditional] = open_gates(api, "4.18", conditional=True)
    assert conditional["cluster_condition"].startswith("gcp.")


def test_each_hop_of_a_path_is_one_that_ocm_lists(box, real):
    listed = {item["raw_id"]: item.get("available_upgrades", []) for item in real.answers["versions"]["items"]}
    path = Upgrades(Context({}).ocm, "4.13.10", [], "stable", hosted=False).path("4.15")
    assert all(hop in listed[start] for start, hop in zip(["4.13.10", *path], path, strict=False))
    assert [hop[:4] for hop in path] == ["4.13", "4.14", "4.15"], "only a later patch leads to 4.14"


def test_the_catalogues_are_read(box, real):
    assert module("rosa_version_info", version="4.15")["latest"] == "4.15.25"
    [found] = module("rosa_machine_type_info", instance_types=["m5.xlarge"])["machine_types"]
    assert (found["vcpus"], found["category"]) == (4, "general_purpose")
    assert module("rosa_machine_type_info", instance_types=["m5.xlarge"], architecture="amd64")["machine_types"]
    assert billing_accounts(Context({}).ocm) == [ACCOUNT]
