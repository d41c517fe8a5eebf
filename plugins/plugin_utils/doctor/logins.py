"""Who we are in AWS and OCM, and what OCM knows of the AWS account."""

from __future__ import annotations

from collections.abc import Iterator

from ...module_utils.aws.role import Role, role_name
from ...module_utils.core.documents import dig
from ...module_utils.core.errors import Failure, MissingLibrary
from ...module_utils.core.plan import Outcome
from ...module_utils.ocm.client import ACCESS_REVIEW
from ...module_utils.ocm.organization import OcmRoleLink, billing_accounts, current_account
from ...module_utils.operations.iam.ocm_role import UNLINKED, linked_role
from ..rosa.known import RosaContext
from .check import Check, failure, ok, warning

_OCM_RIGHTS = (
    "Have an organisation administrator add this account to a group with the role OCM cluster provisioner or "
    "OCM cluster editor, under User Access in Red Hat's console."
)


def aws_login(context: RosaContext) -> Iterator[Check]:
    try:
        caller = context.aws.caller
    except MissingLibrary:
        raise
    except Failure as error:
        yield failure(str(error), "Correct the AWS login. Nothing in AWS can be checked without it.")
    else:
        yield ok(f"Logged in, for {context.aws.region}.", caller.arn)


def ocm_login(context: RosaContext) -> Iterator[Check]:
    try:
        account = current_account(context.ocm)
    except MissingLibrary:
        raise
    except Failure as error:
        yield failure(str(error), "Correct the Red Hat login. Nothing in OCM can be checked without it.")
    else:
        organization = dig(account, "organization.name") or dig(account, "organization.id")
        who = f"{account.get('username')} of {organization}, at {context.ocm.login.url}"
        yield ok(f"Logged in as a {'service account' if account.get('service_account') else 'user'}.", who)


def linking(context: RosaContext, *, hosted: bool) -> Iterator[Check]:
    given = context.options["aws_billing_account_id"]
    if not given and not (hosted and context.aws.caller.partition == "aws"):
        yield ok("This kind of cluster names no billing account.")
    elif (account := given or context.aws.caller.account) in billing_accounts(context.ocm):
        yield ok("The billing account is linked to the Red Hat organisation.", account)
    else:  # the plan refuses it, if the run would send it
        yield warning(
            f"The billing account {account} is not linked to the Red Hat organisation.",
            "Enable ROSA in that account's AWS console and link it, or set `aws_billing_account_id`.",
        )


def ocm_role(context: RosaContext, plan: Outcome) -> Iterator[Check]:
    arn, created = linked_role(context), {(item.kind, item.name) for item in plan.changes if item.action == "create"}
    if arn is None and any(kind == OcmRoleLink.kind for kind, _name in created):
        yield ok("None is linked yet, and the build makes and links one.")
    elif arn is None:
        yield warning(UNLINKED, "Set that, and build as an organisation administrator.")
    elif (Role.kind, role_name(arn)) in created or Role(context.owner, role_name(arn), "ocm-role").read():
        yield ok("It is linked.", arn)
    else:
        yield failure(
            f"{arn} is linked, and does not exist in AWS.",
            "Unlink it with 'rosa unlink ocm-role', and set `create_ocm_role`.",
        )


def ocm_rights(context: RosaContext, plan: Outcome, cluster_id: str | None) -> Iterator[Check]:
    """Ask OCM whether its caller may create a cluster, or change the one that exists."""
    action = "update" if cluster_id else "create"
    question = {"action": action, "resource_type": "Cluster", **({"cluster_id": cluster_id} if cluster_id else {})}
    if context.ocm.post(ACCESS_REVIEW, question).get("allowed"):
        yield ok(f"This login may {action} the cluster.")
    else:
        yield (failure if plan.changes else warning)(f"This login may not {action} the cluster.", _OCM_RIGHTS)
