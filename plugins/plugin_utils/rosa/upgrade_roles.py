"""What the rosa CLI asks of a cluster's roles before an upgrade, beside Classic's policy versions."""

from __future__ import annotations

from ...module_utils.aws.role import role_name
from ...module_utils.context import Context
from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import Failure
from ...module_utils.core.parallel import each
from ...module_utils.ocm.cluster_ref import ClusterRef
from ...module_utils.ocm.sts import Operator, Policies, operators
from ...module_utils.operations.iam.account_roles import ROLES


def check(context: Context, live: Doc, target: str) -> None:
    """Warn of what the roles lack for an upgrade to `target`. What cannot be read stops nothing."""
    try:
        _check(context, live, target)
    except Failure as failure:
        context.run.outcome.unchecked.append(f"the cluster's roles: {failure}")


def _check(context: Context, live: Doc, target: str) -> None:
    cluster, roles = ClusterRef.of(live), dig(live, "aws.sts.operator_iam_roles") or ()
    arns = {f"{item['namespace']}-{item['name']}": item["role_arn"] for item in roles}
    needed = operators(context.ocm, target, hosted=cluster.hosted)
    running = operators(context.ocm, cluster.version, hosted=cluster.hosted)
    for operator in (item for item in needed if item not in running and item.key not in arns):
        context.run.warn(
            f"{target} adds the operator {operator.namespace}/{operator.name}, for which {cluster.name} names no "
            "role. 'rosa upgrade roles' adds it."
        )
    if cluster.hosted and dig(live, "aws.sts.managed_policies"):
        _look_for_managed_policies(context, live, {arns[item.key]: item for item in needed if item.key in arns})


def _look_for_managed_policies(context: Context, live: Doc, of_operators: dict[str, Operator]) -> None:
    # The rosa CLI stops here, in pkg/helper/roles/helpers.go. rhcs does not, and nothing shows that OCM would.
    policies = Policies(context.ocm, context.aws.caller.partition)
    ids = {
        dig(live, ROLES[kind][1]): f"sts_hcp_{ROLES[kind][0]}_permission_policy"
        for kind in ("installer", "support", "worker")
    }
    ids |= {arn: f"openshift_hcp_{operator.request}_policy" for arn, operator in of_operators.items()}
    wanted = {role_name(arn): policies.arn(policy_id) for arn, policy_id in ids.items() if arn}

    def attached(name: str) -> list[str]:
        found = context.aws.find("iam", "list_attached_role_policies", RoleName=name)  # a page holds them all
        return [policy["PolicyArn"] for policy in dig(found, "AttachedPolicies") or ()]

    found = zip(wanted.items(), each(attached, list(wanted)), strict=True)
    if lacking := [f"{name} lacks {policy}" for (name, policy), has in found if policy not in has]:
        context.run.warn(
            f"The upgrade may fail for want of AWS's managed policies: role {', '.join(lacking)}. "
            "The site playbook attaches them to roles of ours."
        )
