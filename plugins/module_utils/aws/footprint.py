"""The resources that ROSA itself makes in the VPC. We add to some, and delete those that it leaves behind."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Self

from ..core.documents import Doc, Options, is_unknown
from ..core.errors import ServiceError
from ..core.fields import Field, contained
from ..core.impacts import GIVES_ACCESS, NO_IMPACT, Impacts
from ..core.resource import Resource
from .ec2 import INSTANCE, LAG_MINUTES, Ec2Type, describe, state_of
from .endpoints import ENDPOINT, delete_listed, group_ids
from .security_group import SECURITY_GROUP
from .session import Aws
from .tags import to_list
from .vpc import IN_USE, INTERFACE

DISCOVERY_TAG = "karpenter.sh/discovery"
CLUSTER_TAG_PREFIX = "kubernetes.io/cluster/"
NAME_TAG = "api.openshift.com/name"
_ID_TAG = "api.openshift.com/id"


def cluster_tag(cluster_id: str) -> str:
    return CLUSTER_TAG_PREFIX + cluster_id


def instances(aws: Aws, filters: Mapping[str, list[str]]) -> list[Doc]:
    """List the matching instances that are not shutting down or terminated."""
    return describe(aws, INSTANCE, {**filters, "instance-state-name": ["pending", "running", "stopping", "stopped"]})


def made_by_rosa(tags: Options, cluster_id: str) -> bool:
    managed = tags.get(_ID_TAG) == cluster_id and tags.get("red-hat-managed") == "true"
    return managed or tags.get(cluster_tag(cluster_id)) == "owned"


def group_names(cluster_id: str) -> list[str]:
    return [f"{cluster_id}-default-sg", f"{cluster_id}-vpce-private-router"]


def rosa_groups(aws: Aws, cluster_id: str) -> list[Doc]:
    """List ROSA's security groups for a cluster. Both name and tag must match, so another cluster's never does."""
    found = [] if is_unknown(cluster_id) else describe(aws, SECURITY_GROUP, {"group-name": group_names(cluster_id)})
    return sorted(
        (group for group in found if made_by_rosa(group["tags"], cluster_id)), key=lambda group: group["GroupName"]
    )


def rosa_endpoints(aws: Aws, cluster_id: str) -> list[Doc]:
    found = [] if is_unknown(cluster_id) else describe(aws, ENDPOINT, {f"tag:{_ID_TAG}": [cluster_id]})
    return [endpoint for endpoint in found if made_by_rosa(endpoint["tags"], cluster_id)]


class Found(Resource):
    """Something in EC2 that the caller has already read."""

    computed = ()
    type: Ec2Type

    def __init__(self, aws: Aws, name: str, live: Doc, wanted: Options | None = None) -> None:
        super().__init__(name, wanted)
        self.aws = aws
        self.live = live

    def read(self) -> Doc | None:
        return self.live

    def reread(self, live: Doc | None) -> Doc | None:
        return next(iter(describe(self.aws, self.type, {self.type.id_filter: [self.live["id"]]})), None)


class AddedTags(Found):
    """Tags on something that is not ours. Removing it takes off only these."""

    kind = "tags of"
    impacts = Impacts()
    fields = (Field("tags", same=contained, impact=NO_IMPACT),)

    def values(self, live: Doc) -> Doc:
        return {"tags": {key: value for key, value in live["tags"].items() if key in self.wanted["tags"]}}

    def update(self, live: Doc, changes: Doc) -> None:
        self.aws.change("ec2", "create_tags", Resources=[live["id"]], Tags=to_list(changes["tags"]))

    def delete(self, live: Doc) -> None:
        self.aws.delete("ec2", "delete_tags", Resources=[live["id"]], Tags=to_list(self.wanted["tags"]))


class EndpointAccess(Found):
    """Our security group on the endpoint of a cluster's API."""

    kind = "API endpoint access"
    impacts = GIVES_ACCESS
    type = ENDPOINT
    fields = (Field("security_group_id", impact=NO_IMPACT),)

    def read(self) -> Doc | None:
        return self.live if self.wanted["security_group_id"] in group_ids(self.live) else None

    def values(self, live: Doc) -> Doc:
        return dict(self.wanted)

    def create(self, values: Doc) -> Doc:
        self.aws.change(
            "ec2",
            "modify_vpc_endpoint",
            VpcEndpointId=self.live["id"],
            AddSecurityGroupIds=[values["security_group_id"]],
        )
        return self.live

    def delete(self, live: Doc) -> None:
        group_id = self.wanted["security_group_id"]
        try:
            self.aws.delete("ec2", "modify_vpc_endpoint", VpcEndpointId=live["id"], RemoveSecurityGroupIds=[group_id])
        except ServiceError as error:
            # terraform-provider-aws takes this code for a group that is already off. It is too general to trust alone.
            if error.code != "InvalidParameter" or group_id in group_ids(self.reread(live) or {}):
                raise


class _Leftover(Found):
    impacts = Impacts()  # nothing uses it any more

    def of_service(self, service: str) -> Self:
        """Name another service than ROSA as the one that left it."""
        self.kind = self.kind.replace("ROSA", service)
        return self


class LeftoverInterface(_Leftover):
    kind = "ROSA's network interface"
    type = INTERFACE

    def delete(self, live: Doc) -> None:
        # One that is listed as free may be held for minutes more: terraform-provider-aws, ec2/wait.go.
        busy = ["InvalidNetworkInterface.InUse"]
        self.aws.delete("ec2", "delete_network_interface", busy=busy, NetworkInterfaceId=live["id"])


class LeftoverEndpoint(_Leftover):
    kind = "ROSA's VPC endpoint"
    type = ENDPOINT
    lingers = True

    def leaving(self, live: Doc) -> str | None:
        return "deleting" if state_of(live) == "deleting" else None

    def delete(self, live: Doc) -> None:
        delete_listed(self.aws, "delete_vpc_endpoints", str(self), VpcEndpointIds=[live["id"]])


class LeftoverGroup(_Leftover):
    kind = "ROSA's security group"
    type = SECURITY_GROUP
    lag_minutes = LAG_MINUTES

    def interfaces(self) -> str | None:
        """Name the network interfaces that still use the group, for a wait to show."""
        found = describe(self.aws, INTERFACE, {"group-id": [self.live["id"]]})
        return ", ".join(f"{item['id']} ({item.get('Description') or 'no description'})" for item in found) or None

    def drop_references(self) -> None:
        """Revoke its own inbound rules that name a group, as part of its deletion. ROSA's groups may name each other.

        `References` is for the rules of a claimed group, whose removal a plan lists.
        """
        # One by one, since EC2 revokes none of a batch if one is gone.
        for rule in (rule for rule in self.live.get("IpPermissions", ()) if rule.get("UserIdGroupPairs")):
            self.aws.delete("ec2", "revoke_security_group_ingress", GroupId=self.live["id"], IpPermissions=[rule])

    def delete(self, live: Doc) -> None:
        self.aws.delete("ec2", "delete_security_group", busy=IN_USE, GroupId=live["id"])
