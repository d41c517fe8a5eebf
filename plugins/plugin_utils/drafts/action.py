"""The base of the actions that write an inventory."""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

from ansible.module_utils.basic import missing_required_lib

from ...module_utils.core.documents import Doc, without_url_passwords
from ...module_utils.core.errors import Failure, MissingLibrary, Refused
from ...module_utils.core.problems import required
from ..controller import ControllerAction, finished
from ..failures import readable
from ..rosa.known import RosaContext
from ..variables.types import RosaVariables
from .draft import Draft
from .folder import plan_files, write_file
from .rendering import remarks


class InventoryAction(ControllerAction):
    _requires_connection = False
    _VALID_ARGS: frozenset[str] = frozenset()
    writer = ""  # the playbook's name

    def drafts(self, context: RosaContext) -> list[Draft]:
        """Return the drafts to write. Warnings that belong in no file go to the context's run."""
        raise NotImplementedError

    @readable
    def run(self, tmp: Any = None, task_vars: Doc | None = None) -> Doc:
        super().run(tmp, task_vars)
        # The host is no cluster here: it lends no name, and needs no region.
        inputs = self.read_variables({**(task_vars or {}), "inventory_hostname": ""})
        problems = [problem for problem in inputs.problems if problem != required("region")]
        context = RosaContext(cast("RosaVariables", inputs.options), read_only=True)
        try:
            if problems:
                raise Refused(problems)
            with self.task_environment():
                result = self._write(context)
        except MissingLibrary as missing:
            result = {"failed": True, "msg": missing_required_lib(missing.library)}
        except Failure as failure:
            result = {"failed": True, "msg": without_url_passwords(inputs.spell(failure))}
        warnings = [without_url_passwords(inputs.spell(text)) for text in context.run.outcome.warnings]
        return finished(result, warnings, inputs.secrets | context.secrets)

    def _write(self, context: RosaContext) -> Doc:
        folder, drafts = Path(context.options["export_dir"]).absolute(), self.drafts(context)
        files = plan_files(folder, self.writer, drafts, overwrite=context.options["export_overwrite"])
        context.run.warn(*(f"{draft.name}: {remark}" for draft in drafts for remark in remarks(draft)))
        for file in files:
            if file.changed and not self._task.check_mode:
                write_file(file)
            verb = "Up to date" if not file.changed else "Would write" if self._task.check_mode else "Wrote"
            self.say(f"{verb}: {file.path}")
        changed = [file for file in files if file.changed]
        result: Doc = {"changed": bool(changed), "files": [str(file.path) for file in files]}
        return {**result, "diff": [file.diff() for file in changed]} if self._task.diff and changed else result
