"""A VPC's attachment to a transit gateway, and a route that leads there."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from ..core.documents import Doc, dig, is_unknown
from ..core.errors import Failure, ServiceError
from ..core.fields import Field, ignored
from ..core.impacts import CHANGES_ADDRESSES, GIVES_ACCESS
from ..core.problems import Problem
from ..core.resource import IfForeign, Resource
from .ec2 import LAG_MINUTES, Ec2Resource, Ec2Type, describe, state_of
from .routing import ROUTE_TABLE, route_target, route_to
from .session import Aws
from .tags import TAGS

TRANSIT_GATEWAY = Ec2Type(
    "transit-gateway", "describe_transit_gateways", "TransitGateways", "TransitGatewayId", "transit-gateway-id"
)
ATTACHMENT = Ec2Type(
    "transit-gateway-attachment",
    "describe_transit_gateway_vpc_attachments",
    "TransitGatewayVpcAttachments",
    "TransitGatewayAttachmentId",
    "transit-gateway-attachment-id",
)

PURPOSE = "transit-gateway-"  # and the gateway's id

_ENDED = ("failed", "rejected")  # these stay listed for a while, and cannot be deleted
_GOING = ("deleting", "rejecting", "failing")


def attachments_of(aws: Aws, vpc_id: str) -> list[Doc]:
    found = [] if is_unknown(vpc_id) else describe(aws, ATTACHMENT, {"vpc-id": [vpc_id]})
    return [item for item in found if state_of(item) not in _ENDED]


class Attachment(Ec2Resource):
    """A VPC has one for each gateway. If someone else has made that, it is used as it is."""

    kind = "transit gateway attachment"
    impacts = GIVES_ACCESS
    type = ATTACHMENT
    if_foreign = IfForeign.REUSE
    name_option = "transit_gateway_id"
    minutes = 30  # another account's owner may have to accept it
    lingers = True
    fields = (
        Field("transit_gateway_id", "TransitGatewayId", fixed=True),
        Field("vpc_id", "VpcId", fixed=True),
        Field("subnet_ids", "SubnetIds", same=ignored),
        TAGS,
    )

    @property
    def gateway_id(self) -> str:
        return self.purpose.removeprefix(PURPOSE)

    @cached_property
    def gateway(self) -> Doc | None:
        return next(iter(describe(self.aws, TRANSIT_GATEWAY, {"transit-gateway-id": [self.gateway_id]})), None)

    def read(self) -> Doc | None:
        if "vpc_id" not in self.wanted:
            live = super().read()
            return live if live and state_of(live) not in _ENDED else None
        found = attachments_of(self.aws, self.wanted["vpc_id"])
        return next((item for item in found if item["TransitGatewayId"] == self.gateway_id), None)

    def reread(self, live: Doc | None) -> Doc | None:
        if live is None:
            return self.read()
        fresh = super().reread(live)
        is_going = self.leaving(live) or "vpc_id" not in self.wanted
        return None if fresh and is_going and state_of(fresh) in _ENDED else fresh

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if live is not None:
            return
        if self.gateway is None:
            yield self.invalid(
                "transit_gateway_id",
                f"account {self.aws.caller.account} has no {self.gateway_id} in {self.aws.region}. If it is another "
                "account's, its owner must share it, and this account must accept that in Resource Access Manager.",
            )
        elif state_of(self.gateway) == "deleting":
            yield self.invalid("transit_gateway_id", f"{self.gateway_id} is being deleted.")

    def cautions(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if live is not None or self.gateway is None:
            return
        owner, settings = self.gateway["OwnerId"], self.gateway["Options"]
        if owner != self.aws.caller.account and settings.get("AutoAcceptSharedAttachments") != "enable":
            text = f"account {owner} must accept the attachment. The run waits {self.minutes:g} minutes for that."
            yield self.invalid("transit_gateway_id", text)
        if "disable" in (settings.get("DefaultRouteTableAssociation"), settings.get("DefaultRouteTablePropagation")):
            text = f"nothing passes {self.gateway_id} until its owner adds the attachment to its route tables."
            yield self.invalid("transit_gateway_id", text)

    def pending(self, live: Doc) -> str | None:
        state = state_of(live)
        if state in (*_ENDED, *_GOING):
            raise Failure(
                f"{self} ({live['id']}) is {state}. Ask the owner of {self.gateway_id} why, and then run the same "
                "command again to try anew."
            )
        if state == "pendingacceptance":
            return (
                f"{self._owner()} must accept {live['id']}: aws ec2 accept-transit-gateway-vpc-attachment "
                f"--region {self.aws.region} --transit-gateway-attachment-id {live['id']}"
            )
        return None if state in ("available", "modifying") else state

    def leaving(self, live: Doc) -> str | None:
        return state if (state := state_of(live)) in _GOING else None

    def create(self, values: Doc) -> Doc:
        params = self.body({**values, "tags": None})
        return self.launch("create_transit_gateway_vpc_attachment", "TransitGatewayVpcAttachment", values, **params)

    def delete(self, live: Doc) -> None:
        self.aws.delete(
            "ec2",
            "delete_transit_gateway_vpc_attachment",
            busy=["IncorrectState"],  # it is still being made
            TransitGatewayAttachmentId=live["id"],
        )

    def _owner(self) -> str:
        try:
            account = dig(self.gateway, "OwnerId")
        except ServiceError:  # only a message needs it
            account = None
        return f"account {account}" if account else f"the owner of {self.gateway_id}"


class TransitRoute(Resource):
    """One range in one route table. A route takes no tags, so `gateways` names the targets that make it ours."""

    kind = "route"
    impacts = GIVES_ACCESS
    computed = ()
    lag_minutes = LAG_MINUTES
    if_foreign = IfForeign.REUSE
    summary_options = ("transit_gateway_id",)
    fields = (Field("transit_gateway_id", "TransitGatewayId", impact=CHANGES_ADDRESSES),)

    def __init__(
        self, aws: Aws, table_name: str, table: Doc, cidr: str, target: str | None, gateways: Iterable[str]
    ) -> None:
        super().__init__(f"{cidr} in {table_name}", {"transit_gateway_id": target})
        self.aws = aws
        self.table = table
        self.cidr = cidr
        self.gateways = set(gateways)

    def read(self) -> Doc | None:
        return route_to(self.table, self.cidr) or None

    def reread(self, live: Doc | None) -> Doc | None:
        found = describe(self.aws, ROUTE_TABLE, {"route-table-id": [self.table["id"]]})
        return next((route_to(table, self.cidr) or None for table in found), None)

    def owns(self, live: Doc) -> bool:
        return live.get("TransitGatewayId") in self.gateways

    def values(self, live: Doc) -> Doc:
        return {"transit_gateway_id": route_target(live)}

    def missing(self, live: Doc) -> Iterable[str]:
        if live.get("TransitGatewayId") != self.wanted["transit_gateway_id"]:
            target = route_target(live) or "nowhere"
            yield f"It leads to {target}. Delete it, or take the range out of `transit_gateway_routes`."

    def create(self, values: Doc) -> Doc:
        self.aws.change("ec2", "create_route", done=["RouteAlreadyExists"], **self._address, **self.body(values))
        return self.body(values)

    def update(self, live: Doc, changes: Doc) -> None:
        self.aws.change("ec2", "replace_route", **self._address, **self.body(changes))

    def delete(self, live: Doc) -> None:
        self.aws.delete("ec2", "delete_route", **self._address)

    @property
    def _address(self) -> Doc:
        return {"RouteTableId": self.table["id"], "DestinationCidrBlock": self.cidr}
