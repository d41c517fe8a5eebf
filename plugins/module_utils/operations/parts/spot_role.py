"""The role that EC2 needs before it starts an account's first spot instance."""

from __future__ import annotations

from ...aws.iam_account import SPOT_ROLE, ServiceLinkedRole
from ...context import Context
from ...core.errors import ServiceError
from ...ocm.pools import Pool
from ..connect import aws_if_in_reach


def ensure_spot_role(context: Context, pool: Pool) -> None:
    """Make the role for a pool that needs it. Whoever may not is only warned."""
    run = context.run
    if not (aws := aws_if_in_reach(context, pool.api.cluster, "the service-linked role for spot instances")):
        return
    role = ServiceLinkedRole(aws, SPOT_ROLE)
    if any((change.kind, change.name) == (role.kind, role.name) for change in run.outcome.changes):
        return
    before = len(run.outcome.changes)
    try:
        run.ensure(role)
    except ServiceError as error:
        if not error.denied:
            raise
        del run.outcome.changes[before:]
        run.warn(
            f"{pool.variable('use_spot_instances')}: {pool} gets no nodes unless the account has {role.name}, which "
            f"these credentials may not ensure. Attach policies/build-extra.json, or make it for {role.service}."
        )
