"""Further security groups that the user gave for nodes."""

from __future__ import annotations

from collections.abc import Iterator

from ...aws.ec2 import describe
from ...aws.security_group import SECURITY_GROUP
from ...aws.session import Aws
from ...context import Context
from ...core.documents import is_unknown


def misplaced(context: Context, group_ids: list[str], vpc_id: str, aws: Aws | None = None) -> Iterator[str]:
    """Say which of the groups are not in the cluster's VPC, where EC2 demands them to be, or are Red Hat's own."""
    if not (ids := [item for item in group_ids if item.startswith("sg-")]):
        return
    aws = aws or context.aws
    with context.unchecked_if_denied("the further security groups"):
        groups = {group["id"]: group for group in describe(aws, SECURITY_GROUP, {"group-id": ids})}
        for item in ids:
            if item not in groups:
                yield f"{aws.region} of account {aws.caller.account} has no {item}."
            elif (its := groups[item]["VpcId"]) != vpc_id and is_unknown(vpc_id):
                yield f"{item} is in {its}, and the cluster gets a new VPC. Give its `private_subnet_ids`."
            elif its != vpc_id:
                yield f"{item} is in {its}, and the cluster is in {vpc_id}."
            elif groups[item]["tags"].get("red-hat-managed") == "true":  # rosa CLI, test_rosacli_machine_pool.go
                yield f"{item} has the tag red-hat-managed, and OCM takes none of Red Hat's own groups."
