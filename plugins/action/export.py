"""The task of role export: live clusters become an inventory folder."""

from __future__ import annotations

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..plugin_utils.drafts.action import InventoryAction
from ..plugin_utils.drafts.draft import Draft
from ..plugin_utils.export.clusters import export
from ..plugin_utils.rosa.known import RosaContext


class ActionModule(InventoryAction):
    writer = "export"

    def drafts(self, context: RosaContext) -> list[Draft]:
        return export(context, self.say)
