"""The check that Classic's role policies serve a new minor before the cluster moves to it."""

from __future__ import annotations

from collections.abc import Mapping

from ...aws.role import role_name
from ...aws.tags import to_map
from ...context import Context
from ...core.documents import dig
from ...core.problems import invalid
from ...ocm.parts import ClusterApi
from ...ocm.versions import minor_of, satisfies
from .account_roles import ROLES
from .rosa_iam import VERSION_TAG


def require_current(
    context: Context, api: ClusterApi, wanted: str, option: str, versions: Mapping[str, str | None] | None
) -> None:
    """Refuse while a role is behind. `versions` are the roles' minors if a plan predicts them."""
    cluster, minor = api.cluster, minor_of(wanted)
    if cluster.hosted or not cluster.exists or satisfies(minor, cluster.version):
        return
    live = api.find("")
    if dig(live, "aws.sts.managed_policies"):  # AWS keeps those current
        return
    if versions is None:
        arns = filter(None, (dig(live, path) for _kind, path in ROLES.values()))
        aws = context.aws_in(cluster.region)
        versions = {
            arn: to_map(aws.read("iam", "get_role", RoleName=role_name(arn))["Role"].get("Tags")).get(VERSION_TAG)
            for arn in arns
        }
    # rosa CLI, cmd/upgrade/roles/cmd.go, which runs before each upgrade
    remedy = "Run 'rosa upgrade roles' first, or rosa_account_roles and rosa_operator_roles with that version."
    for arn in (arn for arn, version in versions.items() if not satisfies(minor, version)):
        context.run.refuse(invalid(option, f"role {arn} does not serve {minor} yet. {remedy}"))
