"""The task of role export: live clusters become an inventory folder."""

from __future__ import annotations

from ..module_utils.context import Context
from ..plugin_utils.drafts.action import InventoryAction
from ..plugin_utils.drafts.draft import Draft
from ..plugin_utils.export.clusters import export


class ActionModule(InventoryAction):
    writer = "export"

    def drafts(self, context: Context) -> list[Draft]:
        return export(context, self.say)
