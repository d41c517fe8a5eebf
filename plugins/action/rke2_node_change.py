"""The controller's part in changing nodes, around the tasks that role rke2 runs over SSH."""

from __future__ import annotations

import contextlib

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..module_utils.core.documents import Doc
from ..module_utils.core.errors import Failure
from ..plugin_utils.engine.execution import Execution
from ..plugin_utils.engine.run_files import RunFiles
from ..plugin_utils.rke2.context import RancherOptions
from ..plugin_utils.rke2.node_change import NodeChanger, connection, make_local_folder
from ..plugin_utils.rke2.nodes import copy_kubeconfig
from ..plugin_utils.rke2.order import NodeChange
from . import stage


class ActionModule(stage.ActionModule):
    _VALID_ARGS = frozenset(("step", "do", "number", "facts", "reason"))

    def _take(self, execution: Execution, name: str) -> Doc:
        if name not in execution.results:
            raise Failure("The variables changed after the plan was made. Run the same command again.")
        try:
            return {"changed": False, **self._do(execution, name)}
        except Failure:
            with contextlib.suppress(Failure):  # it expires anyway, and the first error matters more
                execution.release()
            raise

    def _do(self, execution: Execution, name: str) -> Doc:
        args, result = self._task.args, execution.results[name]
        options: RancherOptions = execution.context.options
        changes = (
            [NodeChange.from_json(change) for change in result.output.get("changes", ())] if result.applied else []
        )
        if args["do"] == "list":
            if changes:
                make_local_folder(options)
            return {"changes": [connection(options, number, change) for number, change in enumerate(changes)]}
        if args["do"] == "copy_kubeconfig":
            if not execution.check_mode:
                copy_kubeconfig(execution.context)
            return {}
        change = changes[int(args["number"])]
        if args["do"] == "abandon":
            raise Failure(
                f"Could not {change.action} node {change.member.key} ({change.member.id}), "
                f"and no later node was touched. The same command goes on from here.\n{args.get('reason', '')}"
            )
        with execution.continuing(name) as context:
            changer = NodeChanger(context, change, RunFiles("nodes").path(self.host))
            if args["do"] == "begin":
                return {"host_plan": changer.begin(str(args.get("facts") or ""))}
            changer.finish()
            return {}
