"""Every procedure that a playbook can plan."""

from __future__ import annotations

from ..module_utils.rancher.procedures import RANCHER, RANCHER_DESTROY
from ..module_utils.stack.destroy import DESTROY
from ..module_utils.stack.login import LOGIN
from ..module_utils.stack.procedure import Procedure
from ..module_utils.stack.rotate_admin import ROTATE_ADMIN
from ..module_utils.stack.site import SITE
from ..module_utils.stack.sleep import SLEEP
from ..module_utils.stack.upgrade import UPGRADE
from ..module_utils.stack.wake import WAKE

PROCEDURES = {procedure.name: procedure for procedure in (SITE, DESTROY, LOGIN)}
PROCEDURES |= {procedure.name: procedure for procedure in (RANCHER, RANCHER_DESTROY)}
PROCEDURES |= {procedure.name: procedure for procedure in (UPGRADE, SLEEP, WAKE, ROTATE_ADMIN)}


def procedure_with(step: str, preferably: str | None = None) -> Procedure:
    """The procedure that a role's task belongs to. Some steps serve several."""
    having = [procedure for procedure in PROCEDURES.values() if any(item.name == step for item in procedure.steps)]
    return next((procedure for procedure in having if procedure.name == preferably), having[0])
