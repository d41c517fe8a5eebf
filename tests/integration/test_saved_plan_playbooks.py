"""The saved plan through `ansible-playbook`, with the commands that docs/plan.md gives."""

import json
import re
import subprocess

import yaml

from tests.support.fleet import ADOPTED, Neighbourhood, hurry, versions
from tests.support.plans import checked
from tests.support.runner import ROOT, SMALL, ansible_playbook, site, writes
from tests.support.world import pools

PAGE = (ROOT / "docs/plan.md").read_text()
PIPELINE = ROOT / "examples/project/.github/workflows/clusters.yml"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def inventory(folder, hosts):
    prefixed = {host: {f"rosa_{name}": value for name, value in options.items()} for host, options in hosts.items()}
    (folder / "hosts.yml").write_text(yaml.safe_dump({"rosa": {"hosts": prefixed}}))
    return folder / "hosts.yml"


def test_the_pages_commands_apply_a_plan_and_refuse_a_stale_one(box, tmp_path):
    hurry(box)
    hosts, workflow = blocks("yaml")[0], yaml.safe_load(PIPELINE.read_text())
    (tmp_path / "hosts.yml").write_text(hosts)
    env = {**box.environment(), "ANSIBLE_COLLECTIONS_PATH": str(ROOT / "collections"), "GITHUB_STEP_SUMMARY": "summary"}
    env["ANSIBLE_INVENTORY"] = "hosts.yml"

    def run(command, expect=0):
        box.log.clear()
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout

    # The pipeline does the build.
    for step in (step for job in ("plan", "apply") for step in workflow["jobs"][job]["steps"] if "run" in step):
        run(step["run"])
    assert "+ cluster prod" in (tmp_path / "summary").read_text()
    assert checked(tmp_path / "plan.json")["impacts"] == {}

    build, edit, stale = (block.splitlines() for block in blocks("sh")[:3])
    assert build == ["ansible-playbook rosette.aws.site -i hosts.yml"]
    assert "replicas: 4 -> 2" in list(map(run, edit))[2]
    assert pools(box, "prod")["app"]["replicas"] == 2

    list(map(run, stale[:-1]))
    output = run(stale[-1], expect=2)
    assert [line for line in blocks("text")[0].splitlines() if line.strip() not in output] == []
    assert writes(box) == []


def test_one_file_holds_the_fleet_with_its_refused_host_and_no_secret(box, tmp_path):
    users = [{"username": "ada", "password": "Ada-Passw0rd-For-Tests"}]
    secretive = {
        **SMALL,
        "identity_providers": {"staff": {"type": "htpasswd", "users": users}},
        "https_proxy": "http://proxy:Pr0xy-Secret@proxy.example.com:3128",
        "enable_cluster_admin": True,
        "admin_password": "Adm1n-Passw0rd-For-Tests",
    }
    hosts = inventory(tmp_path, {"a": secretive, "bad": {**SMALL, "vpc_cidr": "nonsense"}, "c": SMALL})
    variables = {"rosa_plan_file": str(tmp_path / "plan.json"), "rosa_fail_on_changes": True}
    env = {"ANSIBLE_SHOW_CUSTOM_STATS": "true"}
    output = ansible_playbook(box, "site.yml", "-i", hosts, "--check", "-e", json.dumps(variables), env=env, expect=2)

    plan, page = checked(tmp_path / "plan.json"), (tmp_path / "plan.md").read_text()
    assert [(entry["name"], bool(entry["changes"]), bool(entry["refused"])) for entry in plan["clusters"]] == [
        ("a", True, False),
        ("bad", False, True),
        ("c", True, False),
    ]
    assert plan["totals"]["create"] == sum(len(entry["changes"]) for entry in plan["clusters"])
    assert "rosa_vpc_cidr" in page
    assert "rosette_plan:" in output
    assert re.search(r"c has \d+ to create, 0 to change, 0 to delete, and fail_on_changes is true", output)
    assert not re.search("Passw0rd|Pr0xy", json.dumps(plan) + page)


def test_an_upgrade_goes_only_as_far_as_was_approved(box, tmp_path):
    hurry(box)
    Neighbourhood(box).add("demo")
    hosts, plan = inventory(tmp_path, {"demo": ADOPTED}), tmp_path / "plan.json"

    def upgrade(version, *arguments, expect=0):
        box.log.clear()
        target = f"rosa_upgrade_to={version} rosa_upgrade_acknowledgements_for=4.21"
        return ansible_playbook(box, "rosette.aws.upgrade", "-i", hosts, "-e", target, *arguments, expect=expect)

    assert "! replaces_nodes: version of" in upgrade("4.20.14", "--check", "-e", f"rosa_plan_file={plan}")
    assert checked(plan)["playbook"] == "upgrade"
    assert "WAVE" in plan.with_suffix(".md").read_text()
    assert "The approved plan" in upgrade("4.21", "-e", f"rosa_approved_plan={plan}", expect=2)
    assert writes(box) == []
    upgrade("4.20.14", "-e", f"rosa_approved_plan={plan}")
    assert versions(box) == ["4.20.14", "4.20.14"]


def test_a_sleep_and_a_wake_apply_their_saved_plans(box, tmp_path):
    hurry(box)
    options = {**SMALL, "sleep_mode": "delete_cluster", "confirm": "demo", "protected": True}
    site(options)
    hosts, plan = inventory(tmp_path, {"demo": options}), tmp_path / "plan.json"
    for playbook, clusters in (("sleep", 0), ("wake", 1)):
        ansible_playbook(box, f"rosette.aws.{playbook}", "-i", hosts, "--check", "-e", f"rosa_plan_file={plan}")
        assert checked(plan)["playbook"] == playbook
        ansible_playbook(box, f"rosette.aws.{playbook}", "-i", hosts, "-e", f"rosa_approved_plan={plan}")
        assert len(box.snapshot().get("clusters", ())) == clusters
