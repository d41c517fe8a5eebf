"""Role doctor's task: checks one host, or reports on all of them. It always runs on the controller."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..module_utils.core.documents import Doc
from ..module_utils.core.errors import Failure
from ..plugin_utils.controller import ControllerAction
from ..plugin_utils.doctor import report
from ..plugin_utils.doctor.check import FAILURE, SEND_REPORT, Check
from ..plugin_utils.doctor.host import Examined, examine
from ..plugin_utils.engine.run_files import RunFiles
from ..plugin_utils.failures import readable
from ..plugin_utils.play import Play
from ..plugin_utils.variables.inputs import Inputs

_UNCHECKED = Check(FAILURE, "Its task failed before anything was checked.", SEND_REPORT, topic="All")


class ActionModule(ControllerAction):
    _requires_connection = False
    _VALID_ARGS = frozenset(("report",))

    @readable
    def run(self, tmp: Any = None, task_vars: Doc | None = None) -> Doc:
        super().run(tmp, task_vars)
        play, inputs = Play(self._task, task_vars or {}), self.read_variables(task_vars or {})
        run_files = RunFiles("doctor")
        try:
            play.require_all_together("doctor")
            if "report" in self._task.args:
                return {"changed": False, **self._report(play, inputs, run_files)}
            with self.task_environment():
                run_files.save(play.host, asdict(examine(play.host, inputs)))
        except Failure as failure:
            return {"failed": True, "changed": False, "msg": inputs.spell(failure)}
        return {"changed": False}

    def _report(self, play: Play, inputs: Inputs, run_files: RunFiles) -> Doc:
        saved = {host: run_files.load(host) for host in play.hosts}
        hosts = [Examined.from_json(item) if item else Examined(host, [_UNCHECKED], []) for host, item in saved.items()]
        run_files.clear()
        report.judge_together(hosts, inputs.spell)
        self.say("\n".join(report.table(hosts)))
        text = report.markdown(hosts)
        path = report.write(text, inputs.options["report_dir"] or "reports")
        self.say(f"A report that names nothing of yours: {path}")
        failed = {host.host: [check.topic for check in host.checks if check.status == FAILURE] for host in hosts}
        return {
            "file": str(path),
            "failures": {host: ", ".join(dict.fromkeys(topics)) for host, topics in failed.items() if topics},
            # The file goes with an AWX job's container.
            "ansible_stats": {"data": {"rosette_doctor": text}, "per_host": False, "aggregate": False},
        }
