"""The playbook audit, against the sandbox."""

import json
from collections import defaultdict
from dataclasses import asdict
from types import SimpleNamespace

import yaml

from ansible_collections.rosette.aws.plugins.module_utils.aws.tags import to_list
from ansible_collections.rosette.aws.plugins.plugin_utils.audit import region
from ansible_collections.rosette.aws.plugins.plugin_utils.rosa.sleep_state import Asleep
from tests.support import kube, world
from tests.support.audit import add_twin, audit, audit_one, simulated
from tests.support.runner import ACCOUNT, OTHER_ACCOUNT, SMALL, ansible_playbook, destroy, site

BATCH = {"instance_type": "c5.2xlarge", "min_replicas": 0, "max_replicas": 4, "labels": {"team": "data"}}


def rows(entry):
    return {(row["resource"], row["field"]): (row["declared"], row["live"], row["mendable"]) for row in entry["drift"]}


def deny(box, action):
    box.faults.clear()
    box.faults.add("deny", when=lambda request: request.action.endswith(action), times=None)


def note(box, name, concern, **content):
    value = json.dumps({"format": 1, **content})
    box.client("ssm", "us-east-1").put_parameter(Name=f"/rosette/{name}/{concern}", Value=value, Type="String")


def standings(report):
    return {item["cluster"]: item["standing"] for item in report["gone_clusters"]}


def in_other_account(box):
    trust = {"Statement": [{"Effect": "Allow", "Principal": {"AWS": ACCOUNT}, "Action": "sts:AssumeRole"}]}
    iam = box.client("iam", "us-east-1", OTHER_ACCOUNT)
    role = iam.create_role(RoleName="fleet", AssumeRolePolicyDocument=json.dumps({"Version": "2012-10-17", **trust}))
    return {**SMALL, "aws_assume_role_arn": role["Role"]["Arn"]}


def test_one_cluster_from_clean_to_drifted_to_unreadable(box):
    password = "Correct-Horse-Battery-9"
    options = {**SMALL, "enable_cluster_admin": True, "tags": {"team": "a"}, "machine_pools": {"batch": BATCH}}
    site({**options, "admin_password": password})
    simulated(box).pools["batch"].nodes = 3  # the autoscaler at work

    entry = audit_one(box, options)
    assert (entry["status"], entry["aws_account_id"]) == ("clean", ACCOUNT)
    assert [(pool["name"], pool["nodes"]) for pool in entry["live"]["pools"]] == [("batch", 3), ("workers", 2)]
    upgrades = entry["live"]["available_upgrades"]
    assert upgrades.index("4.20.9") < upgrades.index("4.20.10")
    assert upgrades[-1].startswith("4.21."), "the next minor, which the cluster's channel does not list"
    assert entry["live"]["end_of_life"] == "2032-01-01"

    deny(box, "GetSecretValue")
    entry = audit_one(box, {**options, "admin_password": password})
    assert entry["status"] == "incomplete"
    assert "rosa_admin_password" in entry["unchecked"][0]
    box.faults.clear()

    world.part(box, "PATCH", "node_pools/batch", {"labels": {"team": "ops"}})
    extra = {"id": "extra", "replicas": 0, "subnet": world.pools(box)["batch"]["subnet"]}
    world.part(box, "POST", "node_pools", {**extra, "aws_node_pool": {"instance_type": "m5.xlarge"}})
    box.client("iam", "us-east-1").untag_role(RoleName="demo-HCP-ROSA-Worker-Role", TagKeys=["team"])
    edited = {**options, "machine_pools": {"batch": {**BATCH, "instance_type": "m6i.xlarge"}}}
    entry = audit_one(box, {**edited, "admin_password": "Another-Horse-Battery-9"})
    assert entry["findings"] == ["drift", "refused", "undeclared"]
    assert {
        ("machine pool batch", "instance_type"): ("m6i.xlarge", "c5.2xlarge", False),
        ("machine pool batch", "labels"): ({"team": "data"}, {"team": "ops"}, True),
        ("IAM role demo-HCP-ROSA-Worker-Role", "tags.team"): ("a", None, True),
    }.items() <= rows(entry).items()
    assert ("secret demo-credentials", "revision") in rows(entry)
    assert "Horse" not in json.dumps(entry)
    assert entry["undeclared"] == ["machine pool extra"]
    assert [pool["status"] for pool in entry["live"]["pools"]] == ["drift", "undeclared", None]

    deny(box, "DescribeVpcs")
    entry = audit_one(box, options)
    assert entry["findings"][:2] == ["unreadable", "drift"]
    assert "ec2:DescribeVpcs" in entry["errors"][0]
    assert {resource for resource, _ in rows(entry)} == {"IAM role demo-HCP-ROSA-Worker-Role"}


def test_a_bootstrap_is_looked_at_by_token_and_never_as_the_admin(box, monkeypatch):
    with kube.clusters(box, monkeypatch) as clusters:
        options = {**kube.GITOPS, "enable_cluster_admin": True}
        site(options)
        entry = audit_one(box, options)
        assert entry["status"] == "incomplete"
        assert "Only rosa_api_token" in entry["unchecked"][0]
        assert audit_one(box, {**options, "api_token": clusters["demo"].token})["status"] == "clean"


def test_what_outlives_a_cluster_is_told_apart_and_a_bigger_fleet_costs_only_pages(box):
    lost = {**SMALL, "enable_persistent_dns_domain": True, "enable_cluster_admin": True}
    site(SMALL)
    site(lost, host="lost")
    box.ocm.settings.uninstall_seconds = 0
    world.ocm(box, "DELETE", f"/clusters/{world.cluster(box, 'lost')['id']}")
    config = world.ocm(box, "POST", "/oidc_configs", {"managed": True})["id"]
    domain = world.ocm(box, "POST", "/dns_domains", {"cluster_arch": "hcp"})["id"]
    note(box, "theirs", "cluster", organization="another")
    note(box, "building", "lease/1", run="x", holder="x", expires=2**40)
    note(box, "rke2_rancher", "cluster", ids=["x"])

    report = audit(box, {"demo": SMALL})
    assert standings(report) == {"lost": "leftover", "building": "busy", "theirs": "other_organization"}
    left = report["gone_clusters"][0]
    assert {"VPC lost-vpc", "IAM role lost-HCP-ROSA-Installer-Role"} <= set(left["resources"])
    assert "secret lost-credentials" in left["kept"]
    assert not [name for name in left["resources"] if "demo" in name or "secret" in name]
    assert report["summary"]["unused"] == [config, domain]
    assert (report["undeclared_clusters"], report["errors"]) == ([], [])

    def slept(mode):
        note(box, "lost", "sleep", **asdict(Asleep(mode, "id", "4.20.8")))
        report = audit(box, {"lost": lost}, scans=mode == "delete_cluster")
        box.client("ssm", "us-east-1").delete_parameter(Name="/rosette/lost/sleep")
        return report

    report = slept("delete_cluster")
    assert (standings(report)["lost"], report["summary"]["leftovers"]) == ("asleep", [])
    assert (report["summary"]["clusters"], report["summary"]["unused"]) == ({"lost": "asleep"}, [config, domain])
    assert rows(slept("scale_down")["clusters"][0]) == {("cluster lost", None): ("present", "missing", False)}

    destroy({**lost, "destroy_data": False}, host="lost")
    report = audit(box, {"demo": SMALL})
    assert (standings(report)["lost"], report["summary"]["leftovers"]) == ("kept", [])
    calls = len(box.log.requests)
    assert report["summary"]["unused"] == [config, domain]

    box.faults.add(
        "deny", when=lambda request: request.action == "GetParametersByPath" and request.body["Path"] == "/rosette"
    )
    report = audit(box, {"demo": SMALL})
    assert "ssm:GetParametersByPath" in report["errors"][0]
    assert standings(report) == {"lost": "kept"}  # by its tags
    assert report["summary"]["unused"] == []

    add_twin(box, "abroad", region={"id": "eu-west-1"})
    mark = [{"Key": "rosette:cluster", "Value": "abroad"}, {"Key": "rosette:resource", "Value": "log-bucket"}]
    box.client("s3").create_bucket(Bucket="abroad-logs", CreateBucketConfiguration={"Tags": mark})
    note(box, "abroad", "cluster", ids=["earlier"])
    [moved] = (item for item in audit(box, {"demo": SMALL})["gone_clusters"] if item["cluster"] == "abroad")
    # Not its bucket, which may be in use.
    assert (moved["standing"], moved["resources"]) == ("moved", ["record /rosette/abroad/"])

    for name in (f"twin-{number}" for number in range(98)):
        add_twin(box, name)
        note(box, name, "cluster", ids=[name])
    report = audit(box, {"demo": SMALL})
    assert (len(report["undeclared_clusters"]), standings(report)["lost"]) == (99, "kept")
    assert len(box.log.requests) <= calls + 14  # only pages: SSM's hold 10, and a search 40 names


def test_an_iam_resource_of_another_regions_cluster_is_no_trace_of_one_here():
    def policy(name, region):
        tags = {"rosette:cluster": name, "rosette:resource": "policy", "rosette:region": region}
        return {"ResourceARN": f"arn:aws:iam::{ACCOUNT}:policy/{name}", "Tags": to_list(tags)}

    listed, traces = [policy("here", "us-east-1"), policy("abroad", "eu-west-1")], defaultdict(region.Traces)
    region._read_tags(SimpleNamespace(region="us-east-1", items=lambda *_call, **_query: listed), traces)
    assert list(traces) == ["here"]


def test_the_playbook_reports_on_two_accounts_and_then_fails(box, tmp_path):
    far = in_other_account(box)
    site(SMALL)
    site(far, host="far")
    world.part(box, "PATCH", "node_pools/workers", {"labels": {"by": "hand"}}, name="far")
    hosts = {
        "first": {**SMALL, "cluster_name": "demo"},
        "far": {**far, "default_labels": {"by": "inventory"}},
        "locked": {**SMALL, "aws_profile": "missing"},
    }

    def run(*arguments, names=hosts, expect=0):
        variables = {host: {f"rosa_{key}": value for key, value in hosts[host].items()} for host in names}
        (tmp_path / "hosts.yml").write_text(yaml.safe_dump({"rosa": {"hosts": variables}}))
        box.log.clear()
        output = ansible_playbook(
            box,
            *("rosette.aws.audit", "-i", tmp_path / "hosts.yml", "-e", f"rosa_report_dir={tmp_path}/out", *arguments),
            env={"ANSIBLE_SHOW_CUSTOM_STATS": "1"},
            expect=expect,
        )
        assert box.log.writes() == []
        return output

    def written(stem="audit"):
        return json.loads((tmp_path / "out" / f"{stem}.json").read_text())

    output = run("--check", expect=2)
    assert written()["summary"]["clusters"] == {"locked": "unreadable", "far": "drift", "demo": "clean"}
    assert [title for title in written()["scanned"] if title.startswith("Account")] == [
        f"Account {account}, us-east-1" for account in (ACCOUNT, OTHER_ACCOUNT)
    ]
    assert sum(request.action == "GET /api/clusters_mgmt/v1/oidc_configs" for request in box.log.requests) == 1
    assert 'machine pool workers: labels is {"by": "hand"}' in " ".join(output.split())
    assert all(words in output.partition("CUSTOM STATS")[2] for words in ("rosette_audit:", "by: hand"))
    assert "hand" in (tmp_path / "out" / "audit.html").read_text()

    add_twin(box, "stray")
    assert "Undeclared: stray" in run("--limit", "locked", "-e", "rosa_audit_fail_on=undeclared", expect=2)
    assert (written()["summary"]["undeclared_clusters"], written()["not_audited"]) == (["stray"], ["demo", "far"])

    awx = "awx_job_id=7 awx_workflow_job_name=Audit awx_job_template_name=Audit"
    assert "rosette_audit_7" in run("-e", f"rosa_audit_fail_on=undeclared {awx}", names=["locked"])
    assert written("audit_7")["undeclared_clusters"] is None
