"""What the inventory does not say outlasts a replacement, a dropped line and a repair."""

import json

import pytest

from tests.support.fleet import hurry
from tests.support.runner import OTHER_ACCOUNT, SMALL, Play, attempt, module, play, quiet, refused, site
from tests.support.world import cluster, foreign_vpc, part, pools

EBS_OPERATOR = "openshift-cluster-csi-drivers-ebs-cloud-credentials"
REPLACING = {**SMALL, "replace_machine_pools": True, "create_timeout": 0.002}


@pytest.fixture(autouse=True)
def _no_waiting(box):
    hurry(box)


def autoscale(box, name, nodes):
    """Leave pool `name`, which scales from 0 to 10, running this many nodes."""
    is_hosted = "aws_node_pool" in pools(box)[name]
    path, (low, high) = ("node_pools", ("min_replica", "max_replica"))
    if not is_hosted:
        path, low, high = "machine_pools", f"{low}s", f"{high}s"
    for least in (nodes, 0):
        part(box, "PATCH", f"{path}/{name}", {"autoscaling": {low: least, high: 10}})


def test_a_new_pool_runs_what_the_old_one_does_before_that_goes_and_has_its_settings(box):
    db = {"min_replicas": 0, "max_replicas": 10, "tags": {"team": "db"}, "labels": {"a": "b"}, "auto_repair": False}
    site({**SMALL, "tags": {"cost": "1"}, "machine_pools": {"db": db}})
    autoscale(box, "db", 8)
    edited = {**REPLACING, "machine_pools": {"db": {"instance_type": "m6i.xlarge"}}}
    box.ocm.settings.stuck_instance_types.add("m6i.xlarge")

    planned = site(edited, check=True).changes
    for _again in range(2):
        assert "has 0 of 8" in attempt("site", edited).error
        assert pools(box)["db"]["status"]["current_replicas"] == 8
    [name] = set(pools(box)) - {"db", "workers"}
    assert planned == [f"create machine pool {name}", f"update machine pool {name}", "delete machine pool db"]

    box.ocm.settings.stuck_instance_types.clear()
    assert site(edited).changes == planned[1:]
    new = pools(box)[name]
    assert new["status"]["current_replicas"] == 8
    assert (new["autoscaling"]["min_replica"], new["autoscaling"]["max_replica"]) == (0, 10)
    assert (new["labels"], new["auto_repair"]) == ({"a": "b"}, False)
    assert {"team": "db", "cost": "1"}.items() <= new["aws_node_pool"]["tags"].items()
    quiet(box, edited)


def test_classic_keeps_the_old_pool_until_the_cluster_has_the_nodes_of_both(box):
    db = {"min_replicas": 0, "max_replicas": 10, "tags": {"team": "db"}}
    site({**SMALL, "hosted_control_plane": False, "machine_pools": {"db": db}})
    autoscale(box, "db", 8)
    edited = {**REPLACING, "machine_pools": {"db": {"instance_type": "m6i.xlarge"}}}
    box.ocm.settings.stuck_instance_types.add("m6i.xlarge")
    site(edited)
    assert "the cluster has 10 of 18" in attempt("site", edited).error
    assert "db" in pools(box)
    box.faults.add("deny", when=lambda request: request.path.endswith("/subscriptions"), times=None)
    assert any("no count of the workers" in warning for warning in site(edited, check=True).warnings)
    box.faults.clear()

    box.ocm.settings.stuck_instance_types.clear()
    site(edited)
    [new] = (pool for name, pool in pools(box).items() if name != "worker")
    assert (new["autoscaling"]["min_replicas"], new["aws"]["tags"]["team"]) == (0, "db")
    assert box.ocm.compute(cluster(box)["id"])[0] == 10
    quiet(box, edited)


def listening(box):
    [ingress] = part(box, "GET", "ingresses")["items"]
    return cluster(box)["api"]["listening"], ingress["listening"]


def test_dropping_a_line_never_widens_access(box):
    options = {**SMALL, "private": False, "enable_cluster_admin": True, "enable_cloudwatch_logging": True}
    options |= {"enable_efs": True, "prune": True}
    narrow = {
        "default_ingress_listening_method": "internal",
        "admin_group": "dedicated-admins",
        "admin_username": "rescue",
        "cloudwatch_logging_service_account": "collector",
        "private_subnet_cidrs": ["10.0.0.0/28"],
    }
    site({**options, **narrow})
    played = quiet(box, options)
    assert (played.outputs["admin_username"], played.outputs["admin_group"]) == ("rescue", "dedicated-admins")
    assert played.outcome.undeclared == [
        "what `cloudwatch_logging_service_account` granted through IAM role demo-cluster-logging",
        "`default_ingress_listening_method` of ingress default, which changes only if you give it a value",
    ]
    assert "opened no further" in str(played.warnings)

    # Without the record, the cluster and the secret say who the admin is.
    box.client("ssm").delete_parameter(Name="/rosette/demo/parts/admin-group-member")
    quiet(box, options)
    # A default that is written out is an edit.
    defaults = {"admin_group": "cluster-admins", "cloudwatch_logging_service_account": "logging"}
    assert site({**options, **defaults}, check=True).changes == [
        "update IAM role demo-cluster-logging",
        "create admin group member cluster-admins/rescue",
    ]

    # The ingress still follows an API that is made public, also if that run stops between the two.
    site({**options, "private": True})
    box.faults.add_error(400, "STOP", "stopped", lambda request: request.method == "PATCH" and "api" in request.body)
    assert "stopped" in attempt("site", options).error
    site(options)
    assert listening(box) == ("external", "external")


def test_the_log_bucket_is_not_opened_to_the_default_principal_when_the_given_one_is_dropped(box):
    options = {**SMALL, "enable_control_plane_log_forwarding": True}
    principal = {"control_plane_log_principal_arn": f"arn:aws:iam::{OTHER_ACCOUNT}:role/logs"}
    assert Play({**options, **principal}).task("rosa_log_destination")["changed"]
    assert not Play(options).task("rosa_log_destination")["changed"]


def test_a_default_nfs_rule_comes_back_but_none_is_added_to_given_ones(box):
    efs = {
        "cluster_name": "demo",
        "region": "us-east-1",
        "private_subnet_ids": foreign_vpc(box, "ab")["private_subnet_ids"],
    }
    ec2, group = box.client("ec2"), module("rosa_efs", **efs)["security_group_id"]
    [rule] = ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]["IpPermissions"]
    first, second = (source["CidrIp"] for source in rule["IpRanges"])
    ec2.revoke_security_group_ingress(GroupId=group, IpProtocol="tcp", FromPort=2049, ToPort=2049, CidrIp=second)
    options = {**SMALL, **efs, "multi_az": None, "enable_efs": True}
    assert Play(options, check=True).task("rosa_efs")["changed"]
    module("rosa_efs", **efs, private_subnet_cidrs=[first])
    assert not Play(options, check=True).task("rosa_efs")["changed"]


def test_a_role_that_was_deleted_comes_back_with_the_key_external_id_and_boundary(box):
    iam = box.client("iam")
    key = box.client("kms").create_key(Tags=[{"TagKey": "red-hat", "TagValue": "true"}])["KeyMetadata"]["Arn"]
    everything = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}
    boundary = iam.create_policy(PolicyName="limit", PolicyDocument=json.dumps(everything))["Policy"]["Arn"]
    dropped = {"kms_key_arn": key, "trust_policy_external_id": "ours-only", "permissions_boundary": boundary}
    arns = site({**SMALL, **dropped}).outputs["role_arns"]
    installer, volumes = (arns[name].split("/")[-1] for name in ("installer", EBS_OPERATOR))
    for name in (installer, volumes):
        for policy in iam.list_attached_role_policies(RoleName=name)["AttachedPolicies"]:
            iam.detach_role_policy(RoleName=name, PolicyArn=policy["PolicyArn"])
        iam.delete_role_policy(RoleName=name, PolicyName="rosette-demo-kms")
        iam.delete_role(RoleName=name)

    assert site(SMALL).changes == [f"create IAM role {installer}", f"create IAM role {volumes}"]
    quiet(box, {**SMALL, **dropped})


DELETING = {"sleep_mode": "delete_cluster", "confirm": "demo"}


def test_a_wake_brings_back_every_setting_that_the_inventory_has_dropped(box):
    github = {"type": "github", "client_id": "id", "client_secret": "secret", "organizations": ["ours"]}
    registries = {"allowed_registries_for_import": [{"domain_name": "quay.io"}]}
    options = {**SMALL, "enable_cluster_admin": True, "registry_config": registries}
    options |= {"identity_providers": {"hub": github}, "machine_pools": {"db": {"replicas": 1}}}
    network = foreign_vpc(box, "ab")
    db = {"replicas": 1, "instance_type": "m6i.xlarge", "subnet_index": 1, "auto_repair": False, "tags": {"a": "b"}}
    whole = {
        **options,
        **{name: network[name] for name in ("private_subnet_ids", "public_subnet_ids")},
        "private": False,
        "default_ingress_listening_method": "internal",
        "default_labels": {"tier": "base"},
        "admin_group": "dedicated-admins",
        "autoscaler_max_nodes_total": 20,
        "enable_audit_logging": True,
        "enable_persistent_dns_domain": True,
        "properties": {"team": "db"},
        "tags": {"cost": "1"},
        "registry_config": {**registries, "registry_sources": {"blocked_registries": ["docker.io"]}},
        "identity_providers": {"hub": {**github, "mapping_method": "lookup"}},
        "machine_pools": {"db": db},
    }
    options["multi_az"] = whole["multi_az"] = None
    before = site({**whole, "group_members": {"dedicated-admins": ["ann"]}}).outputs
    part(box, "PATCH", "node_pools/workers-1", {"auto_repair": False})

    assert play("sleep", {**options, **DELETING}).warnings == [
        "The inventory does not declare group member dedicated-admins/ann, which a wake will not bring back."
    ]
    box.faults.add_error(
        400, "STOP", "stopped", lambda request: request.action.endswith("/identity_providers") and request.write
    )
    assert "stopped" in attempt("wake", options).error
    assert play("wake", options).outputs["domain"] == before["domain"]
    assert listening(box) == ("external", "internal")
    assert [pool["auto_repair"] for _name, pool in sorted(pools(box).items())] == [False, True, False]
    assert not [warning for warning in quiet(box, whole).warnings if "retag" in warning]


def test_classic_wakes_with_its_ingress_autoscaler_and_pools_as_they_were(box):
    options = {**SMALL, "hosted_control_plane": False, "machine_pools": {"db": {"replicas": 1}}}
    whole = {
        **options,
        "private": False,
        "default_ingress_listening_method": "internal",
        "ingress": {"route_selectors": {"public": "no"}},
        "autoscaler_max_cores": 100,
        "autoscaler_min_cores": 0,
        "default_labels": {"tier": "base"},
        "machine_pools": {"db": {"replicas": 1, "use_spot_instances": True, "max_spot_price": 0.5, "disk_size": 200}},
    }
    site(whole)
    play("sleep", {**options, **DELETING})
    play("wake", options)
    quiet(box, whole)


def test_a_sleep_deletes_no_cluster_that_a_wake_would_refuse_to_build(box):
    options = {**SMALL, "identity_providers": {"staff": {"type": "htpasswd", "users": [{"username": "ann"}]}}}
    users = [{"username": "ann", "password": "Long-enough-Passw0rd"}]
    site({**SMALL, "identity_providers": {"staff": {"type": "htpasswd", "users": users}}})
    error = refused(box, {**options, **DELETING, "vpc_cidr": "10.1.0.0/16"}, "sleep")
    assert "rosa_vpc_cidr" in error
    assert "ann is new, and needs a password. A wake would stop here." in error
    # What only the old cluster fixes is for a wake to change, and its nodes do not count against the new ones.
    box.aws.settings.quotas["L-1216C47A"] = 1
    assert "delete cluster demo" in play("sleep", {**SMALL, **DELETING, "pod_cidr": "10.64.0.0/14"}, check=True).changes


def test_settings_that_do_not_fit_in_one_parameter_come_back_too(box):
    labels = {f"label-{number}": "x" * 60 for number in range(100)}
    site({**SMALL, "machine_pools": {"big": {"replicas": 1, "labels": labels}}})
    bare = {**SMALL, "machine_pools": {"big": {"replicas": 1}}, "sleep_mode": "delete_cluster", "confirm": "demo"}

    def pieces():
        found = box.client("ssm").get_parameters_by_path(Path="/rosette/demo/sleep-settings")
        return len(found["Parameters"])

    play("sleep", bare)
    assert pieces() > 3
    quiet(box, bare, "sleep")
    play("wake", bare)
    assert (pools(box)["big"]["labels"], pieces()) == (labels, 0)
