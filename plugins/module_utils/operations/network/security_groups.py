"""Further security groups that the user gave for nodes."""

from __future__ import annotations

from collections.abc import Iterator

from ...aws.ec2 import describe
from ...aws.security_group import SECURITY_GROUP
from ...context import Context
from ...core.documents import is_unknown


def misplaced(context: Context, group_ids: list[str], vpc_id: str) -> Iterator[str]:
    """Say which of the groups are not in the cluster's VPC, where EC2 demands them to be."""
    if not (ids := [item for item in group_ids if item.startswith("sg-")]):
        return
    with context.unchecked_if_denied("the further security groups"):
        vpcs = {group["id"]: group["VpcId"] for group in describe(context.aws, SECURITY_GROUP, {"group-id": ids})}
        for item in (item for item in ids if vpcs.get(item) != vpc_id):
            if item not in vpcs:
                yield f"{context.aws.region} of account {context.aws.caller.account} has no {item}."
            elif is_unknown(vpc_id):
                yield f"{item} is in {vpcs[item]}, and the cluster gets a new VPC. Give its `private_subnet_ids`."
            else:
                yield f"{item} is in {vpcs[item]}, and the cluster is in {vpc_id}."
