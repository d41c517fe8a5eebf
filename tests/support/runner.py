"""Ways to run the product against the `box` fixture. `play` and `module` skip Ansible's start, so most tests use
them.
"""

import contextlib
import importlib
import json
import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.core.plan import Outcome
from ansible_collections.rosette.aws.plugins.module_utils.module_spec import task_result
from ansible_collections.rosette.aws.plugins.plugin_utils.doctor import needs
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.approved_plan import approved_changes
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.execution import Execution
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.judging import judge, others_leaving
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.procedure import Task
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.report import report_lines
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.tags import Tags
from ansible_collections.rosette.aws.plugins.plugin_utils.procedures import procedure_named
from ansible_collections.rosette.aws.plugins.plugin_utils.review.document import cluster_entry, document
from ansible_collections.rosette.aws.plugins.plugin_utils.rosa import tasks
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import read_inputs

ROOT = Path(__file__).resolve().parents[2]
ACCOUNT = "123456789012"
OTHER_ACCOUNT = "210987654321"

# The quickest cluster to build.
# But for what ansible-core 2.16.20 says of its own check of a role's arguments.
_DEPRECATION = re.compile(r"\[DEPRECATION WARNING\]: (?!Using a mapping for `action`)")
SMALL = {"region": "us-east-1", "multi_az": False, "enable_efs": False, "openshift_version": "4.20.8"}


@dataclass
class Played:
    outcome: Outcome
    error: str = ""
    warnings: list = field(default_factory=list)
    report: str = ""
    progress: list = field(default_factory=list)
    outputs: dict | None = None
    entry: dict | None = None  # in a saved plan

    @property
    def changes(self):
        return [f"{change.action} {change.kind} {change.name}" for change in self.outcome.changes]


class _Host:
    """One host of a run. `options` are variables without their first prefix."""

    def __init__(self, name, procedure, options, check, tags):
        prefixes = procedure.prefixes
        variables = {key if key.startswith(prefixes) else prefixes[0] + key: value for key, value in options.items()}
        self.name, self.inputs, self.played = name, read_inputs(variables, name, prefixes), Played(Outcome())
        self.execution = Execution(
            procedure, self.inputs.options, check_mode=check, progress=self.played.progress.append
        )
        self.execution.keeps_lease, self.execution.tags = True, tags
        self.execution.secrets, self.actions = self.inputs.secrets, set()
        if procedure.name == "site" and not check:
            with contextlib.suppress(Failure):
                self.execution.context.aws.on_call = lambda action, _params: self.actions.add(action)

    def task(self, act, *arguments):
        if self.played.error:
            return
        try:
            act(self, *arguments)
        except Failure as failure:
            self.played.error = self.inputs.spell(str(failure))

    def preflight(self, steps):
        self.execution.preflight(self.inputs.problems, steps)
        _pass_on(self.execution)

    def leave_out(self, summaries):
        self.execution.plan_with(others_leaving(self.execution.summary(self.name), summaries, summaries))

    def judge(self, summaries):
        self.execution.accept(judge(summaries, summaries)[self.name])
        _pass_on(self.execution)

    def approve(self):
        """Hold the run to the plan that it began with, so that every test shows a write which no plan lists."""
        execution, options = self.execution, self.inputs.options
        if not (execution.check_mode or options["protected"] or options["approved_plan"] is not None):
            name = execution.procedure.name
            plan = document(name, [self._entry(execution.chosen())])
            place = (execution.context.cluster_name, options["region"])
            execution.permit.approved = approved_changes(plan, name, *place, execution.account)
            execution.refused_hosts = list

    def _entry(self, outcome):
        execution = self.execution
        place = {"name": execution.context.cluster_name, "host": self.name, "region": self.inputs.options["region"]}
        place["aws_account_id"], secrets = execution.account, self.inputs.secrets
        return cluster_entry(place, outcome, secrets, (), self.inputs.spell)

    def take(self, step):
        if self.execution.take(step).applied:
            _pass_on(self.execution)

    def report(self):
        execution = self.execution
        execution.finish()
        self.played.report = self.inputs.spell("\n".join(report_lines(execution)))
        self.played.entry = self._entry(execution.outcome(taken_only=True))
        self._hold_to_doctor()
        self.played.outputs = execution.procedure.conclude(execution.context.options, execution.outputs).outputs

    def _hold_to_doctor(self):
        """Fail for a write in AWS that `doctor` would not have simulated."""
        sent = {action for action in self.actions if not action.split(":")[1].startswith(("Describe", "Get", "List"))}
        if sent := {action for action in sent if not action.startswith("ssm:")}:  # a lease may be all that it writes
            foreseen = needs.of_plan(self.execution.context.owner, self.execution.outcome(), None)
            lacking = sent - {need.action for need in foreseen}
            if any("AWSServiceRoleForEC2Spot" in text for text in self.execution.outcome().warnings):
                lacking.discard("iam:CreateServiceLinkedRole")  # it was planned and denied, so it is no change
            assert not lacking, f"doctor/actions.py lacks {lacking}"

    def ended(self):
        self.played.outcome = self.execution.outcome()
        self.played.warnings = [self.inputs.spell(warning) for warning in self.played.outcome.warnings]
        return self.played


def together(procedure, inventory, *, check=False, role=None, tags=("all",), skip_tags=(), as_planned=True):
    """Take a playbook's steps as its tasks do, each for every host in turn. Returns what each host did."""
    chosen, selection = procedure_named(procedure), Tags(tags, skip_tags)
    hosts = [_Host(name, chosen, options, check, selection) for name, options in inventory.items()]

    for host in hosts:
        host.execution.awaits_verdict = len(hosts) > 1
        host.execution.refused_hosts = lambda: refused_first

    def task(act, *arguments):
        for host in hosts:
            host.task(act, *arguments)

    task(_Host.preflight, role and [step.name for step in chosen.steps if step.role == role])
    for act in (_Host.leave_out, _Host.judge) if len(hosts) > 1 else ():
        task(act, [host.execution.summary(host.name) for host in hosts])
    refused_first = [host.name for host in hosts if host.played.error]
    if as_planned:
        task(_Host.approve)
    for step in chosen.steps:
        if step.role != "preflight" and role in (None, step.role) and selection.choose(chosen, step):
            task(_Host.take, step.name)
    task(_Host.report)
    return {host.name: host.ended() for host in hosts}


def saved_plan(procedure, inventory, **how):
    """The document that a check run would save."""
    plans = together(procedure, inventory, check=True, **how)
    assert [plan.error for plan in plans.values() if plan.error] == []
    return document(procedure, (plan.entry for plan in plans.values()))


def attempt(procedure, options, *, host="demo", **how):
    return together(procedure, {host: options}, **how)[host]


def plan_steps(options, steps, *, host="demo"):
    """The preflight of `site` for these steps and those that they need, and nothing after it."""
    planner = _Host(host, procedure_named("site"), options, True, Tags(("all",), ()))
    planner.task(_Host.preflight, steps)
    return planner.ended()


def _pass_on(execution):
    """From task to task, the state is JSON."""
    execution.restore(json.loads(json.dumps(execution.to_json())))


class Play:
    """A play of the user's own on one host, whose tasks call modules with `from_inventory`."""

    def __init__(self, options, *, check=False, preflight=False):
        self.inputs = read_inputs({f"rosa_{name}": value for name, value in options.items()}, "demo")
        self.check, self.outputs = check, {}
        execution = self._execution(None)
        if preflight:
            execution.preflight(self.inputs.problems)
        self._keep(execution)

    def task(self, module_name, /, **options):
        spec, execution = _spec(module_name), self._execution(self.saved)
        step, call = tasks.step_for(execution.procedure, spec, options)
        edits = tasks.edits(spec, call, options, self.inputs.options, self.outputs)
        try:
            result = tasks.take(execution, spec, step, Task(edits, alone=True), self.inputs.problems)
        except Failure as failure:
            return {"failed": True, "msg": self.inputs.spell(failure, but=edits)}
        self._keep(execution)
        return task_result(result.output, result.outcome, result.outcome.changes, diff=False)

    def _execution(self, saved):
        execution = Execution(procedure_named("site"), self.inputs.options, check_mode=self.check)
        if saved:
            execution.restore(json.loads(saved))
        return execution

    def _keep(self, execution):
        self.saved = json.dumps(execution.to_json())
        self.outcome, self.warnings = execution.outcome(taken_only=True), execution.warnings
        self.outputs = execution.procedure.conclude(execution.context.options, execution.outputs).outputs


def role_tasks(role, file="main.yml"):
    """Each task of a role, as its name, its action and that action's options."""
    for task in yaml.safe_load((ROOT / "roles" / role / "tasks" / file).read_text()):
        [action] = [key for key in task if "." in key]
        is_import = action == "ansible.builtin.import_tasks"
        yield from role_tasks(role, task[action]) if is_import else [(task["name"], action, task[action])]


def _spec(module_name):
    return importlib.import_module(f"ansible_collections.rosette.aws.plugins.modules.{module_name}").SPEC


def play(procedure, options, **how):
    played = attempt(procedure, options, **how)
    if played.error:
        pytest.fail(f"{procedure} failed: {played.error}", pytrace=False)
    return played


def site(options, **how):
    return play("site", options, **how)


def destroy(options, *, host="demo", **how):
    return play(
        "destroy", {"confirm": options.get("cluster_name", host), "destroy_data": True, **options}, host=host, **how
    )


def refused(box, options, procedure="site", **how):
    """The message of a run that must fail without a write."""
    box.log.clear()
    played = attempt(procedure, options, **how)
    assert played.error
    assert writes(box) == []
    return played.error


def quiet(box, options, procedure="site", **how):
    """A run that must change nothing and send no write."""
    box.log.clear()
    played = play(procedure, options, **how)
    assert played.changes == []
    assert writes(box) == []
    return played


def writes(box, *, lease=True):
    found = box.log.writes()
    return [request.action for request in found if lease or "/lease/" not in str(request.body)]


def example(name):
    """An example's only host, and its variables without their prefix."""
    [(host, variables)] = yaml.safe_load((ROOT / "examples" / name / "hosts.yml").read_text())["rosa"]["hosts"].items()
    return {"cluster_name": host, **{key.removeprefix("rosa_"): value for key, value in variables.items()}}


def module(module_name, /, *, check=False, **params):
    """A module's result, as the action plugin gets it. Warnings are under `warnings`."""
    spec = _spec(module_name)
    checked = ArgumentSpecValidator(spec.argument_spec).validate(params)
    assert not checked.error_messages
    reply = spec.execute(checked.validated_parameters, check_mode=check, diff=True)
    return {**reply.result, "warnings": reply.warnings}


def ansible_playbook(box, *arguments, env=None, expect=0, cwd=ROOT):
    """A whole run, which must print no deprecation warning, and its output."""
    environment = {**box.environment(), "ANSIBLE_NOCOLOR": "1", **(env or {})}
    command = ["ansible-playbook", *map(os.fspath, arguments)]
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    assert done.returncode == expect, done.stdout
    assert not _DEPRECATION.search(done.stdout), done.stdout
    return done.stdout
