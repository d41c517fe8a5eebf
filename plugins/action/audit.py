"""Role audit's task: looks at one cluster, or reports on all of them. It always runs on the controller."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleError
from ansible.module_utils.basic import missing_required_lib

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..module_utils.core.documents import Doc, first_given
from ..module_utils.core.errors import Failure, MissingLibrary
from ..module_utils.core.plan import Outcome
from ..plugin_utils.audit import cluster, files, fleet, text
from ..plugin_utils.audit.host import audit_host
from ..plugin_utils.awx import job_id
from ..plugin_utils.controller import ControllerAction, plain
from ..plugin_utils.engine.run_files import RunFiles
from ..plugin_utils.failures import readable
from ..plugin_utils.play import Play
from ..plugin_utils.variables.inputs import Inputs, read_inputs
from ..plugin_utils.variables.playbook_tables import FINDINGS

# Without the variables' prefix, since AWX hands it to the next job, which would refuse an unknown rosa_ name.
_STATS_KEY = "rosette_audit"


class ActionModule(ControllerAction):
    _requires_connection = False
    _VALID_ARGS = frozenset(("inventory",))

    @readable
    def run(self, tmp: Any = None, task_vars: Doc | None = None) -> Doc:
        super().run(tmp, task_vars)
        variables = task_vars or {}
        inputs = self.read_variables(variables)
        run_files = RunFiles("audit")
        try:
            Play(self._task, variables).require_all_together("audit")
            act = self._report if "inventory" in self._task.args else self._audit_host
            return {"changed": False, **act(inputs, run_files, variables)}
        except MissingLibrary as missing:
            return {"failed": True, "changed": False, "msg": missing_required_lib(missing.library)}
        except Failure as failure:
            return {"failed": True, "changed": False, "msg": inputs.spell(failure)}

    def _audit_host(self, inputs: Inputs, run_files: RunFiles, variables: Doc) -> Doc:
        other = inputs.options.get("api_delegate_to")
        run_on_delegate = self.run_on_delegate(variables) if other and other == self._task.delegate_to else None
        with self.task_environment():
            found = audit_host(inputs, run_files.claim, run_on_delegate)
        run_files.save(str(variables["inventory_hostname"]), found)
        entry = found["cluster"]
        return {"status": entry["status"], "failure": text.cluster_failure(entry, _fail_on(inputs))}

    def _report(self, inputs: Inputs, run_files: RunFiles, variables: Doc) -> Doc:
        audited = [str(host) for host in variables["ansible_play_hosts_all"]]
        results = [run_files.load(host) or _unaudited(_cluster_name(variables, host)) for host in audited]
        run_files.clear()
        others = {*plain(self._task.args["inventory"]), *plain(variables["groups"].get("rosa", []))} - set(audited)
        is_slice = fleet.is_slice(variables)
        coverage = fleet.Coverage(
            others={_cluster_name(variables, host) for host in others},
            partial=first_given(inputs.options["audit_partial"], is_slice),
        )
        report = fleet.assemble(results, coverage)
        self.say("\n".join(text.overview(report)))
        # Slices may share a folder, and their stats are merged.
        job = job_id(variables)
        suffix = f"_{job}" if is_slice and job else ""
        paths = files.write(report, inputs.options["report_dir"] or "reports", f"audit{suffix}")
        self.say(f"Reports: {' and '.join(map(str, paths))}")
        # The whole report too, since its files go with a job's container.
        stats = {_STATS_KEY + suffix: report["summary"], f"{_STATS_KEY}_report{suffix}": report}
        return {
            "files": [str(path) for path in paths],
            "failure": text.fleet_failure(report, _fail_on(inputs)),
            "ansible_stats": {"data": stats, "per_host": False, "aggregate": False},
        }


def _fail_on(inputs: Inputs) -> list[str]:
    """Return the findings that fail the run.

    An invalid list means all of them, so that it cannot hide its own problem.
    """
    is_misspelt = any(item.path == ("audit_fail_on",) for item in inputs.problems)
    return list(FINDINGS if is_misspelt else inputs.options["audit_fail_on"])


def _cluster_name(variables: Doc, host: str) -> str:
    try:
        return str(variables["hostvars"][host].get("rosa_cluster_name") or "").strip() or host
    except AnsibleError:  # it needs a variable that only a run on that host has
        return host


def _unaudited(name: str) -> Doc:
    outcome = Outcome(errors=["Its task failed before the cluster was read. See the job's output."])
    entry = cluster.entry(read_inputs({}, name), outcome, secrets=set())
    return {"cluster": entry, "scans": [], "is_covered": False, "borrows": []}
