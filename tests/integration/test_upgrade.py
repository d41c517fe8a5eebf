import re
import time

import yaml

from tests.support.fake_account import in_minutes
from tests.support.fleet import ADOPTED, Neighbourhood, hurry, versions
from tests.support.runner import (
    ACCOUNT,
    OTHER_ACCOUNT,
    SMALL,
    ansible_playbook,
    attempt,
    play,
    quiet,
    refused,
    site,
    writes,
)
from tests.support.world import cluster, part, sent

POLICIES = "control_plane/upgrade_policies"


def scheduled(box):
    return [
        (request.body["upgrade_type"], request.body["version"])
        for request in box.log.writes()
        if request.method == "POST" and request.action.endswith("upgrade_policies")
    ]


def adopted(box, version, **how):
    hurry(box)
    Neighbourhood(box).add("demo", version, **how)


def test_an_upgrade_takes_several_hops_with_each_gate_agreed_and_no_pool_left_too_far_behind(box, watched_answers):
    adopted(box, "4.19.3")
    options = {**ADOPTED, "upgrade_to": "4.22.1", "upgrade_acknowledgements_for": ["4.21"]}
    error = refused(box, options, "upgrade")
    assert 'rosa_upgrade_acknowledgements_for: ["4.22"]' in error
    assert "gates/4.21" not in error
    assert "no upgrade path" in refused(box, {**options, "upgrade_to": "4.19.99"}, "upgrade")
    assert "rosa_upgrade_to: is required" in refused(box, ADOPTED, "upgrade")

    options["upgrade_acknowledgements_for"] = ["4.21", "4.22"]
    plan = play("upgrade", options, check=True)
    assert writes(box) == []
    play("upgrade", options)
    hops = scheduled(box)
    assert hops == [
        ("ControlPlane", "4.20.20"),
        ("ControlPlane", "4.21.9"),
        ("NodePool", "4.20.20"),
        ("NodePool", "4.21.9"),
        ("ControlPlane", "4.22.1"),
        ("NodePool", "4.22.1"),
    ]
    assert [change.after["version"] for change in plan.outcome.changes] == [version for _, version in hops]
    assert len(sent(box, "gate_agreements")) == 3
    assert versions(box) == ["4.22.1", "4.22.1"]
    assert cluster(box)["channel"] == "stable-4.22"
    quiet(box, options, "upgrade")


def test_a_time_only_schedules_and_can_be_moved_and_a_rerun_joins_what_runs(box):
    adopted(box, "4.20.8")
    options, first, second = {**ADOPTED, "upgrade_to": "4.20.14"}, in_minutes(600), in_minutes(900)
    assert "at least 7 minutes ahead" in refused(box, {**options, "upgrade_at": in_minutes(1)}, "upgrade")

    assert f"goes to 4.20.14 at {first}" in play("upgrade", {**options, "upgrade_at": first}).report
    quiet(box, {**options, "upgrade_at": first}, "upgrade")
    quiet(box, options, "upgrade")
    play("upgrade", {**options, "upgrade_at": second})
    [policy] = part(box, "GET", POLICIES)["items"]
    assert policy["next_run"] == second
    assert "allows one at a time" in refused(box, {**options, "upgrade_to": "4.20.10"}, "upgrade")
    assert "upgrade_at" not in attempt("site", {**ADOPTED, "upgrade_at": in_minutes(-5)}, check=True).error

    box.ocm.settings.upgrade_seconds = 3600
    part(box, "PATCH", f"{POLICIES}/{policy['id']}", {"next_run": in_minutes(6)})
    assert "Timed out" in attempt("upgrade", {**options, "upgrade_timeout": 0.001}).error
    box.log.clear()
    box.faults.after(lambda request: request.action == "PutParameter", lambda: hurry(box))
    play("upgrade", options)
    assert scheduled(box) == [("NodePool", "4.20.14")]
    assert versions(box) == ["4.20.14", "4.20.14"]


def test_a_classic_cluster_gets_its_roles_raised_before_its_control_plane(box, watched_answers):
    hurry(box)
    options = {**SMALL, "hosted_control_plane": False, "openshift_version": "4.19.3"}
    site(options)
    box.log.clear()
    play("upgrade", {**options, "upgrade_to": "4.20"})
    actions = writes(box, lease=False)
    start = next(index for index, action in enumerate(actions) if action.endswith("upgrade_policies"))
    assert actions[:start].count("TagRole") == 4
    assert not {"TagRole", "TagPolicy", "CreatePolicyVersion"} & set(actions[start:])
    assert versions(box) == ["4.20.20"]
    assert "ahead" in quiet(box, options).warnings[0]


def test_a_classic_cluster_on_borrowed_roles_that_are_behind_is_refused(box):
    adopted(box, "4.20.8", hosted=False)
    options = {**ADOPTED, "upgrade_to": "4.21", "upgrade_acknowledgements_for": "4.21"}
    assert refused(box, options, "upgrade").count("does not serve 4.21 yet") == 4


def rows(output, heading):
    """The one table that has this heading, by cluster."""
    [table] = re.findall(rf"^WAVE .*{heading}.*\n((?:\d+  .*\n)+)", output, re.MULTILINE)
    return {cells[1]: cells for cells in (re.split(r" {2,}", line) for line in table.splitlines())}


def test_twenty_clusters_in_two_accounts_go_in_three_waves_and_a_failure_stops_the_next(box, tmp_path):
    hurry(box)
    homes = [Neighbourhood(box), Neighbourhood(box, OTHER_ACCOUNT)]
    way_in = homes[1].role("fleet", {"AWS": f"arn:aws:iam::{ACCOUNT}:root"})
    hosts = {}
    for number in range(20):
        home, name = homes[number % 2], f"c{number:02}"
        home.add(name)
        hosts[name] = {"rosa_aws_account_id": home.account, "rosa_aws_assume_role_arn": way_in if number % 2 else None}
    names = list(hosts)
    variables = {
        **{f"rosa_{option}": value for option, value in ADOPTED.items()},
        "rosa_upgrade_to": "4.20.14",
        "rosa_upgrade_waves": ["canary", 6],
        "rosa_upgrade_soak_minutes": 0.05,
    }
    inventory = tmp_path / "hosts.yml"
    groups = {"rosa": {"hosts": hosts, "vars": variables}, "canary": {"hosts": dict.fromkeys(names[-2:])}}
    inventory.write_text(yaml.safe_dump(groups))
    canary, second, third = names[-2:], names[:6], names[6:-2]

    def upgrade(*arguments, expect=0):
        box.log.clear()
        return ansible_playbook(box, "playbooks/upgrade.yml", "-i", inventory, *arguments, expect=expect)

    def upgraded():
        return {name for name in names if versions(box, name) == ["4.20.14", "4.20.14"]}

    # One cluster's blocker keeps the canary from starting.
    part(box, "POST", POLICIES, {"schedule_type": "automatic", "schedule": "0 2 * * 0"}, name="c07")
    output = upgrade("--limit", "c07,c18", expect=2)
    assert writes(box) == []
    assert rows(output, "BLOCKERS")["c18"] == ["1", "c18", "4.20.8", "4.20.14, 1 pool", "-", "-"]
    assert "recurring upgrade" in rows(output, "BLOCKERS")["c07"][-1]
    [policy] = part(box, "GET", POLICIES, name="c07")["items"]
    part(box, "DELETE", f"{POLICIES}/{policy['id']}", name="c07")

    box.ocm.settings.failing_upgrades = {"c03"}
    leases = []
    box.faults.after(lambda request: "/lease/" in str(request.body), lambda: leases.append(time.time()))
    output = upgrade(expect=2)
    assert upgraded() == {*canary, *second} - {"c03"}
    assert all(versions(box, name) == ["4.20.8", "4.20.8"] for name in third)
    results = rows(output, "RESULT")
    assert [results[name][0] for name in (*canary, *second, *third)] == ["1"] * 2 + ["2"] * 6 + ["3"] * 12
    assert results["c03"][-1] == "FAILED"
    assert results["c05"][-1] == "upgraded to 4.20.14"
    assert results["c17"][-1] == "not started, because c03 failed"
    assert "a cluster operator is degraded" in output
    of_leases = [request for request in box.log.requests if "/lease/" in str(request.body)]
    turn = next(index for index, request in enumerate(of_leases) if not re.search("/c1[89]/", str(request.body)))
    assert of_leases[turn - 1].action == "DeleteParameter"
    assert leases[turn] - leases[turn - 1] > 1, (
        "the soak lies between the canary's last lease and the next wave's first"
    )

    [policy] = part(box, "GET", POLICIES, name="c03")["items"]
    part(box, "DELETE", f"{POLICIES}/{policy['id']}", name="c03")
    box.ocm.settings.failing_upgrades = set()
    output = upgrade("--limit", "c18,c02,c03,c06")
    assert upgraded() == {*canary, *second, "c06"}
    assert len(scheduled(box)) == 4
    assert rows(output, "RESULT")["c18"][-1] == "up to date"
