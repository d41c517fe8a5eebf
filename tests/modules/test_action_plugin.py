import json
from pathlib import Path

from tests.support import world
from tests.support.module_cases import OWNER, PASSWORD, PROPS, Case, built, cluster_options
from tests.support.runner import ansible_playbook

TEMPLATE = "{{ 6 * 7 }}"


def test_both_ways_of_running_a_module_agree(box, tmp_path):
    built([*PROPS, Case("rosa_hcp_cluster", OWNER, {**cluster_options(), "properties": {"note": TEMPLATE}})])
    secret, results = box.env["RHCS_CLIENT_SECRET"], tmp_path / "results.json"
    env = {
        # The login comes only by way of `module_defaults` and `environment`.
        "RHCS_CLIENT_ID": "",
        "RHCS_CLIENT_SECRET": "",
        "TEST_CLIENT_ID": box.env["RHCS_CLIENT_ID"],
        "TEST_CLIENT_SECRET": secret,
        "TEST_PASSWORD": PASSWORD,
        "TEST_RESULTS": str(results),
        "ANSIBLE_ASYNC_DIR": str(tmp_path),
    }
    output = ansible_playbook(box, "-vvv", "--diff", Path(__file__).with_name("both_ways.yml"), env=env)

    planned, created, here, shipped = json.loads(results.read_text())
    assert planned["changed"]
    assert planned["diff"][0]["after"]["users"] == ["ada"]
    for key in ("changed", "changes", "diff", "notes"):
        assert planned[key] == created[key]
    assert here["clusters"] == shipped["clusters"]
    assert here["clusters"][0]["raw"]["properties"]["note"] == TEMPLATE
    assert ["ansible_job_id" in result for result in (here, shipped)] == [False, True]
    assert "AnsiballZ_rosa_machine_pool" not in output

    assert "hushed" in world.pools(box)
    assert "hushed" not in output
    assert PASSWORD not in output
    # Ansible itself prints a shipped task's `environment` at -vvv, in the command that it runs.
    assert [line for line in output.splitlines() if secret in line and " EXEC " not in line] == []
