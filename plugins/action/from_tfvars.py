"""The task of role from_tfvars: a Terraform variables file becomes an inventory folder."""

from __future__ import annotations

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..plugin_utils.drafts.action import InventoryAction
from ..plugin_utils.drafts.draft import Draft
from ..plugin_utils.rosa.known import RosaContext
from ..plugin_utils.tfvars.convert import convert


class ActionModule(InventoryAction):
    writer = "from_tfvars"

    def drafts(self, context: RosaContext) -> list[Draft]:
        return [convert(context.options)]
