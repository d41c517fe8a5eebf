"""The OCM role, which lets OCM check the AWS account, and its link to the organisation. An account has one."""

from __future__ import annotations

from ...aws.role import MAX_NAME, role_name, role_path
from ...context import Context
from ...core.documents import Doc
from ...core.resource import IfForeign
from ...module_spec import ModuleSpec
from ...ocm.organization import OcmRoleLink, linked_ocm_roles, organization
from ...ocm.sts import Policies
from ...options.types import OcmRoleOptions
from .. import naming
from ..users import refusals, removal
from .rosa_iam import RED_HAT_MANAGED, AccountRole, RosaPolicy

UNLINKED = (
    "No OCM role is linked for this AWS account, and OCM may refuse a cluster without one. `create_ocm_role` makes it."
)


def linked_role(context: Context) -> str | None:
    return next((arn for arn in linked_ocm_roles(context.ocm) if f"::{context.aws.caller.account}:" in arn), None)


def present(context: Context, options: OcmRoleOptions) -> Doc:
    if not options["create_ocm_role"]:
        if context.known.live is None:
            _warn_if_unlinked(context)
        return {}
    linked, name = linked_role(context), name_of(context, options)
    if linked and role_name(linked) != name:
        return {"role_arn": linked}
    options = {**options, "iam_path": options["iam_path"] or (role_path(linked) if linked else None)}
    policies = Policies(context.ocm, context.aws.caller.partition)
    tags = {
        **RED_HAT_MANAGED,
        "rosa_role_prefix": naming.account_prefix(options),
        "rosa_role_type": "OCM",
        "rosa_environment": policies.environment,
    }
    policy = _policy(
        context,
        name,
        options["iam_path"] or "/",
        {"document": policies.document("sts_ocm_permission_policy"), "tags": tags},
    )
    wanted = {
        "iam_path": options["iam_path"],
        "trust": policies.document("sts_ocm_trust_policy", ocm_organization_id=organization(context.ocm)["id"]),
        "permissions_boundary": options["permissions_boundary"],
        "policies": [policy.arn],
        "tags": tags,
    }
    role = _role(context, name, wanted)
    if (live := role.read()) is None or role.owns(live):
        context.run.ensure(policy)
    arn = context.run.ensure(role)["Arn"]
    context.run.ensure(OcmRoleLink(context.ocm, arn))
    return {"role_arn": arn}


def absent(context: Context, options: OcmRoleOptions) -> None:
    """Remove our OCM role with its link and policy, unless another cluster in the account needs it.

    One that we made for another cluster goes too, with the last cluster that asked for the role.
    """
    linked = linked_role(context)
    role = _role(context, role_name(linked) if linked else name_of(context, options), {})
    role.if_foreign = IfForeign.REUSE if options["create_ocm_role"] is not False else IfForeign.REFUSE
    live = role.read()
    if live is not None:
        removal.while_account_has_clusters(context, role)
        if not role.owns(live) or context.run.keeps(role, live):
            return
        context.run.remove(OcmRoleLink(context.ocm, live["Arn"]))
    path = role_path(live["Arn"]) if live else options["iam_path"] or "/"
    policy = _policy(context, role.name, path, {})
    policy.if_foreign = role.if_foreign
    context.run.remove(role)
    context.run.remove(policy)


def _warn_if_unlinked(context: Context) -> None:
    with context.unchecked_if_denied("whether an OCM role is linked"):
        if linked_role(context) is None:
            context.run.warn(UNLINKED)


def name_of(context: Context, options: OcmRoleOptions) -> str:
    return f"{naming.account_prefix(options)}-OCM-Role-{organization(context.ocm)['external_id']}"[:MAX_NAME]


def _role(context: Context, name: str, wanted: Doc) -> AccountRole:
    role = AccountRole(context.owner, name, "ocm-role", wanted)
    role.if_foreign, role.agreed_fields = IfForeign.REUSE, ()
    role.one_of = _one_of(context)
    return role


def _policy(context: Context, role: str, path: str, wanted: Doc) -> RosaPolicy:
    policy = RosaPolicy(context.owner, f"{role}-Policy", "ocm-policy", path, wanted)
    policy.if_foreign, policy.one_of = IfForeign.REUSE, _one_of(context)
    return policy


def _one_of(context: Context) -> str:
    return f"for OCM organisation {organization(context.ocm)['id']}"


ROSA_OCM_ROLE = ModuleSpec("rosa_ocm_role", present, absent, in_use=refusals.used_by_cluster)
