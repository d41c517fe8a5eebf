"""The playbooks themselves, with Ansible's modules running over SSH."""

import json
import re

import yaml

from sandbox.rancher.rke2 import CONFIG, NODES
from tests.support import runner
from tests.support.rancher import BARE, build, history, nodes, quiet, secret, supplied

FIVE = nodes(
    db={"type": "database", "os": "ubuntu-24", "size": "small"},
    api={"type": "api", "os": "ubuntu-22", "size": "medium"},
    control={"type": "control-plane", "os": "rhel-9", "size": "large"},
    all={"type": "all-in-one", "os": "sle-micro-61"},
    work={"type": "worker", "os": "ubuntu-24"},
)


def playbook(box, tmp_path, name, options, *arguments, expect=0):
    variables = {key if key.startswith("rancher_") else f"rke2_{key}": value for key, value in options.items()}
    # As many inventories have it. It must not bring the nodes' tasks to this machine.
    inventory = {"all": {"vars": {"ansible_connection": "local"}}, "rancher": {"hosts": {"demo": variables}}}
    (path := tmp_path / "hosts.json").write_text(json.dumps(inventory))
    box.log.clear()
    return runner.ansible_playbook(box, f"playbooks/{name}.yml", "-i", path, *arguments, expect=expect)


def test_five_node_types_plan_build_stay_quiet_and_leave_nothing(box, tmp_path):
    options, before = {**supplied(), **FIVE}, box.snapshot()
    saved = tmp_path / "plan.json"
    plan = playbook(box, tmp_path, "rancher", options, "--check", "--diff", "-e", f"rosa_plan_file={saved}")
    plan += saved.read_text() + saved.with_suffix(".md").read_text()
    assert runner.writes(box) == []
    assert box.rancher.hosts == {}
    assert re.findall(r"^  \+ node (\w+)", plan, re.MULTILINE) == ["db", "api", "control", "all", "work"]

    approved = {**options, "approved_plan": str(saved), "confirm": "demo"}
    assert "is a plan of the playbook rancher," in playbook(box, tmp_path, "rancher_destroy", approved, expect=2)
    output = playbook(box, tmp_path, "rancher", approved, "--diff", "-vvv")
    assert history(box) == ["found db", "join api", "join control", "join all", "join work"]
    tainted = {node["metadata"]["name"].split("-")[0] for node in box.rancher.admin.items(NODES) if _is_tainted(node)}
    assert tainted == {"db", "api", "control"}
    access, credentials = secret(box, "access"), secret(box, "credentials")
    key = yaml.safe_load(access["kubeconfig"])["users"][0]["user"]["client-key-data"]
    for hidden in (access["token"][-32:], key[60:90], credentials["password"], credentials["token"]):
        assert hidden not in plan + output
    assert options["rancher_tls_private_key"].splitlines()[1] not in plan + output

    assert "changed=0" in playbook(box, tmp_path, "rancher", options)
    assert runner.writes(box) == []
    playbook(
        box, tmp_path, "rancher_destroy", {**options, "confirm": "demo"}, "--check", "-e", f"rosa_plan_file={saved}"
    )
    assert runner.writes(box) == []
    assert json.loads(saved.read_text())["impacts"]["removes_nodes"] == 5
    playbook(box, tmp_path, "rancher_destroy", approved)
    assert box.snapshot() == before


def test_a_node_that_cannot_start_shows_its_journal_and_frees_the_lease(box, tmp_path):
    options = {**BARE, "install_method": "rpm"}
    box.rancher.cluster.failing.add("initial")
    output = playbook(box, tmp_path, "rancher", {**options, "timeout": 0.1}, expect=2)
    assert "the sandbox was told to fail here" in output.split("Give up the lease")[1]
    assert box.snapshot()["ssm_parameters"] == []
    [host] = box.rancher.hosts.values()
    assert host.boots == 2
    assert host.jail.path(CONFIG).stat().st_mode & 0o777 == 0o600

    box.rancher.cluster.failing.clear()
    workers = {"hard": {"type": "worker", "os": "cis-rhel-9"}, "work": {"type": "worker", "os": "rocky-9"}}
    made = build(box, {**options, **nodes(initial="all-in-one", **workers)}).outputs["nodes"]
    assert history(box) == ["found initial", "join hard", "join work"]
    assert box.rancher.hosts[made["work"]["id"]].disk.file_system == 999
    assert host.boots == 2


def test_a_tarball_that_fails_its_checksum_reaches_no_node(box, tmp_path):
    options = {**BARE, **nodes(a={"os": "ubuntu-24"})}
    box.rancher.releases.tampered = True
    assert "checksum" in playbook(box, tmp_path, "rancher", options, expect=2).split("Give up the lease")[1]
    [host] = box.rancher.hosts.values()
    assert not host.jail.path("/usr/local/bin/rke2").exists()


def test_a_node_is_removed_over_ssh(box, tmp_path):
    build(box, {**BARE, **nodes(a="all-in-one", work="worker")})
    options = {**BARE, **nodes(a="all-in-one", work={"state": "absent"})}
    playbook(box, tmp_path, "rancher", options, "--tags", "rke2")
    assert [what for what, _ in box.rancher.cluster.events[2:]] == ["stop", "delete"]
    quiet(box, options)


def _is_tainted(node):
    return {"key": "CriticalAddonsOnly", "value": "true", "effect": "NoExecute"} in node["spec"].get("taints", ())
