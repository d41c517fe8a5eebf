"""The files in awx/, against the rules in AWX's source of October 2024 and against the collection."""

import os
import re
import subprocess
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest
import yaml
from dateutil.rrule import rrulestr

from ansible_collections.rosette.aws.plugins.action import stage
from ansible_collections.rosette.aws.plugins.module_utils.ocm.login import find_login
from ansible_collections.rosette.aws.plugins.plugin_utils.awx import answers_as_meant
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.procedure import Conclusion
from ansible_collections.rosette.aws.plugins.plugin_utils.procedures import procedure_named
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.rules import CLUSTER_PREFIX
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import read_inputs
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.schema import schema
from tests.support.awx import accepted, assets, injected, named, nodes, questions
from tests.support.runner import ROOT

TEMPLATES, WORKFLOWS = assets("jobs")["job_templates"], assets("jobs")["workflow_job_templates"]
# awxkit finds an object only by a key with exactly these fields, and otherwise sends null without a word.
KEY_FIELDS = {
    "organization": {"name"},
    "execution_environment": {"name"},
    "credential_type": {"name", "kind"},
    "credential": {"organization", "name", "credential_type"},
    "inventory_source": {"name", "inventory"},
    "schedule": {"unified_job_template", "name"},
    "workflow_job_template_node": {"workflow_job_template", "identifier"},
    **dict.fromkeys(
        ("project", "inventory", "job_template", "workflow_job_template"), frozenset({"organization", "name"})
    ),
}
BUILT_IN = {"Default", "Amazon Web Services", "Machine"}


def each(items):
    return pytest.mark.parametrize("template", items, ids=lambda item: item["name"])


def maps_in(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from maps_in(item)


def test_every_reference_is_a_whole_natural_key_of_something_that_exists():
    maps = list(maps_in([assets("foundation"), assets("jobs")]))
    objects = [item for item in maps if "natural_key" in item]
    keys, manual = [item["natural_key"] for item in objects], (ROOT / "docs/awx.md").read_text()
    for item, key in zip(objects, keys, strict=True):
        assert keys.count(key) == 1
        assert all(item[field] == key[field] for field in key.keys() & item.keys())
    for key in (item for item in maps if item.get("type") in KEY_FIELDS and {"name", "identifier"} & item.keys()):
        assert key.keys() - {"type"} == KEY_FIELDS[key["type"]]
        assert (
            f"| `{key['name']}` |" in manual if key["type"] == "credential" else key in keys or key["name"] in BUILT_IN
        )


def test_one_broken_file_of_two_fails_a_sync_and_a_run_in_the_checkout(tmp_path):
    (tmp_path / "hosts.yml").write_text("rosa: {hosts: {demo: }}\n")
    (tmp_path / "pools.yml").write_text("rosa: {vars: {rosa_machine_pools: {batch: {replicas: 2}}}\n")

    def sync(cwd, source_vars):
        """AWX's command, with its own setting. The variables of a source in git go into the environment."""
        env = {**os.environ, "ANSIBLE_INVENTORY_UNPARSED_FAILED": "True", **source_vars}
        command = ["ansible-inventory", "--list", "--export", "-i", tmp_path]
        return subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    [source_vars] = {source["source_vars"] for source in assets("jobs")["inventory_sources"]}
    assert sync(tmp_path, {}).returncode == 0
    for done in (sync(tmp_path, yaml.safe_load(source_vars)), sync(ROOT, {})):
        assert done.returncode != 0
        assert f"Completely failed to parse inventory source {tmp_path}/pools.yml" in " ".join(done.stderr.split())


def test_no_job_survey_or_example_has_waves_that_depend_on_the_order_of_hosts():
    setting = re.compile(r"variable: rosa_upgrade_waves|rosa_upgrade_waves\W?:")
    assert not [path for path in (ROOT / "awx").iterdir() if setting.search(path.read_text())]
    examples = [yaml.safe_load(path.read_text()) for path in ROOT.glob("examples/*/hosts.yml")]
    waves = [wave for item in maps_in(examples) for wave in item.get("rosa_upgrade_waves", ())]
    assert waves
    assert not [wave for wave in waves if re.fullmatch(r"[\d.]+%?", str(wave))]


def test_each_playbook_has_a_template():
    playbooks = {str(path.relative_to(ROOT)) for path in ROOT.glob("playbooks/*.yml")}
    assert {template["playbook"] for template in TEMPLATES} == playbooks


@each(TEMPLATES + WORKFLOWS)
def test_a_survey_is_valid_and_asks_for_real_variables(template):
    plan = template["related"]["survey_spec"]
    assert template["survey_enabled"]
    assert {name: type(value) for name, value in plan.items()} == {"name": str, "description": str, "spec": list}
    assert 0 < len(plan["spec"]) == len(questions(template))
    prefixes = ("rke2_", "rancher_") if "rancher" in template.get("playbook", "") else ("rosa_",)

    def read(answers):
        return read_inputs({f"{prefixes[0]}region": "us-east-1", **answers}, "demo", prefixes)

    for name, question in questions(template).items():
        assert not schema(prefixes)[name].get("no_log")
        assert question["question_name"]
        assert question["type"] == ("multiplechoice" if "choices" in question else "text")
        assert "default" not in question, "it would outrank the inventory in every job"
        assert question["required"] is bool(question.get("min")), "AWX takes a blank for a required answer"
        for choice in question.get("choices", ()):
            assert read({name: choice}).problems == read({}).problems
        if name != "rosa_region":
            assert read({name: ""}) == read({})


@each([template for template in TEMPLATES if "schedules" in template["related"]])
def test_a_schedule_has_a_rule_and_answers_that_awx_takes(template):
    assert list(template["related"]).index("survey_spec") < list(template["related"]).index("schedules")
    for schedule in template["related"]["schedules"]:
        assert schedule["unified_job_template"] == template["natural_key"]
        assert re.fullmatch(r"DTSTART;TZID=[\w/]+:\d{8}T\d{6} RRULE:FREQ=\w+;INTERVAL=\d+\S*", schedule["rrule"])
        assert rrulestr(schedule["rrule"])[0].tzinfo
        accepted(template, schedule.get("extra_data", {}))


@each(WORKFLOWS)
def test_a_workflow_applies_only_after_approval_and_with_what_it_planned_with(template):
    steps = list(nodes(template).values())
    for before, after in pairwise(steps):
        assert before["related"].keys() - {"create_approval_template"} == {"success_nodes"}
        assert before["related"]["success_nodes"] == [after["natural_key"]]
    sync, plan, approve, apply, *_ = steps
    [source] = [item for item in assets("jobs")["inventory_sources"] if item["inventory"] == template["inventory"]]
    assert sync["unified_job_template"] == source["natural_key"]
    assert not source["update_on_launch"]
    assert plan["job_type"] == "check"
    assert approve["related"]["create_approval_template"]["timeout"] > 0
    saving, approved = (named("job_templates", step["unified_job_template"]["name"]) for step in (plan, apply))
    assert yaml.safe_load(saving["extra_vars"]).keys() == {"rosa_plan_file"}
    assert yaml.safe_load(approved["extra_vars"]) == {"rosa_approved_plan": "{{ rosette_plan_json }}"}
    description = approve["related"]["create_approval_template"]["description"]
    assert all(words in description for words in (saving["name"], "rosette_plan_lines", "Read"))
    assert not saving["diff_mode"]
    assert saving["playbook"] == approved["playbook"]
    assert not template.keys() & {"extra_vars", "ask_variables_on_launch"}, "they would outrank the plan"
    assert template["ask_limit_on_launch"]
    for step in (step for step in steps[1:] if step is not approve):
        job = named("job_templates", step["unified_job_template"]["name"])
        assert all(job[f"ask_{field}_on_launch"] for field in ("limit", "inventory", "job_type"))
        assert not step.keys() & {"limit", "inventory", "extra_data"}
        assert all(name in questions(template) for name, question in questions(job).items() if question["required"])
        assert job["name"] != template["name"], "the audit would take itself for a slice"


def test_whatever_can_upgrade_asks_for_agreement_to_gates():
    upgrading = [item for item in TEMPLATES if item["playbook"] in ("playbooks/site.yml", "playbooks/upgrade.yml")]
    asking = [item for item in TEMPLATES + WORKFLOWS if "rosa_upgrade_acknowledgements_for" in questions(item)]
    assert asking == upgrading + WORKFLOWS


def test_only_in_awx_does_a_blank_extra_variable_give_way_to_the_inventory():
    extra = {"rosa_clear": "", "rosa_upgrade_at": " ", "rosa_prune": "false", "rosa_hosts": "", "mine": ""}
    inventory = dict.fromkeys(extra.keys() - {"rosa_upgrade_at"}, "declared")
    manager = SimpleNamespace(extra_vars=dict(extra), _inventory=SimpleNamespace(get_host=str))
    manager.get_vars = lambda **_: inventory | manager.extra_vars
    task, host = SimpleNamespace(get_variable_manager=lambda: manager, get_play=object), {"inventory_hostname": "demo"}
    assert answers_as_meant(task, {**host, "awx_job_id": 1}, ("rosa_",)) == {"rosa_clear": "declared"}
    assert answers_as_meant(task, host, ("rosa_",)) == {}
    assert manager.extra_vars == extra


@pytest.mark.parametrize(("number", "minor"), [(4.2, "4.20"), (4.21, "4.21"), (5.1, None), (4.0, None), (4.211, None)])
def test_an_answer_that_ansible_read_as_a_number_is_a_minor_again_if_only_one_fits(number, minor):
    task = SimpleNamespace(get_variable_manager=lambda: SimpleNamespace(extra_vars={"rosa_upgrade_to": number}))
    assert answers_as_meant(task, {"awx_job_id": 1}, ("rosa_",)).get("rosa_upgrade_to") == minor


def test_a_rancher_jobs_artifact_is_no_input_of_the_next_job():
    procedure = replace(
        procedure_named("rancher"), conclude=lambda options, steps: Conclusion(outputs={"vpc": "vpc-1"})
    )
    context = SimpleNamespace(options={"cluster_name": f"{CLUSTER_PREFIX}version"})
    result = stage.ActionModule.outputs(
        SimpleNamespace(procedure=procedure, context=context, outputs={}), with_stats=True
    )
    artifacts = result["ansible_stats"]["data"]
    assert artifacts == {"rosette_rke2_version": {"vpc": "vpc-1"}}
    assert read_inputs(artifacts, "demo", procedure.prefixes) == read_inputs({}, "demo", procedure.prefixes)


def test_a_service_account_without_addresses_means_production(monkeypatch, tmp_path):
    monkeypatch.delenv("OCM_URL", raising=False)
    environment, _ = injected("Red Hat service account", {"client_id": "id", "client_secret": "a&b<c"}, tmp_path)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    login = find_login({})
    assert (login.client_id, login.client_secret, login.url) == ("id", "a&b<c", "https://api.openshift.com")
