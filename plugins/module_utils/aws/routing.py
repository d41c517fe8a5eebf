"""Route tables, and the NAT gateways and addresses that private ones point at."""

from __future__ import annotations

import uuid
from collections.abc import Iterable
from functools import cached_property

from ..core.documents import Doc, dig
from ..core.errors import Failure
from ..core.fields import Field, contained, ignored
from ..core.impacts import CHANGES_ADDRESSES, NO_IMPACT, Edit, Impacts, Names
from ..core.waiting import wait_for
from .ec2 import LAG_MINUTES, Ec2Resource, Ec2Type, describe, state_of
from .session import Aws
from .tags import TAGS
from .vpc import IN_USE

ROUTE_TABLE = Ec2Type("route-table", "describe_route_tables", "RouteTables", "RouteTableId", "route-table-id")
NAT = Ec2Type("natgateway", "describe_nat_gateways", "NatGateways", "NatGatewayId", "nat-gateway-id", "Filter")
ADDRESS = Ec2Type("elastic-ip", "describe_addresses", "Addresses", "AllocationId", "allocation-id")

ANYWHERE = "0.0.0.0/0"

_TARGET_KEYS = {"nat": "NatGatewayId", "igw": "GatewayId", "tgw": "TransitGatewayId"}
_NO_ASSOCIATION = "InvalidAssociationID.NotFound"
# While a deleted NAT gateway still holds the address (terraform-provider-aws, issues 2968 and 49299).
_STILL_HELD = ("InvalidIPAddress.InUse", "AuthFailure", "InvalidNetworkInterfaceID.NotFound")


def route_to(table: Doc, cidr: str) -> Doc:
    return next((route for route in table.get("Routes", ()) if route.get("DestinationCidrBlock") == cidr), {})


def default_route(table: Doc) -> Doc:
    return route_to(table, ANYWHERE)


def is_public(table: Doc) -> bool:
    return any(route.get("GatewayId", "").startswith("igw-") for route in table.get("Routes", ()))


def is_main(table: Doc) -> bool:
    return any(association.get("Main") for association in table.get("Associations", ()))


def route_target(route: Doc) -> str | None:
    """Return the id of a route's target, or None if the route is not active."""
    targets = [
        value for key, value in route.items() if key.endswith(("Id", "Arn")) and not key.startswith("Destination")
    ]
    return targets[0] if targets and route.get("State") != "blackhole" else None


def nat_public_ips(aws: Aws, tables: Iterable[Doc]) -> list[str]:
    """Return the public addresses of the NAT gateways that these tables' default routes lead to."""
    ids = sorted({gateway for table in tables if (gateway := default_route(table).get("NatGatewayId"))})
    gateways = describe(aws, NAT, {"nat-gateway-id": ids}) if ids else []
    addresses = (item for gateway in gateways for item in gateway.get("NatGatewayAddresses", ()))
    return sorted(item["PublicIp"] for item in addresses if item.get("PublicIp"))


def _holds(association: Doc) -> bool:
    return dig(association, "AssociationState.State") in (None, "associated")


def _moves(edit: Edit) -> Names:
    return CHANGES_ADDRESSES if edit.before else NO_IMPACT


class WithToken(Ec2Resource):
    @cached_property
    def client_token(self) -> str:
        """Return one token for every try in this run. One made from the name could bring back a deleted resource."""
        return uuid.uuid4().hex


class RouteTable(WithToken):
    """A route table. Only its default route is ours. Routes that others added stay."""

    kind = "route table"
    impacts = Impacts()
    type = ROUTE_TABLE
    lag_minutes = LAG_MINUTES
    fields = (
        Field("vpc_id", "VpcId", fixed=True),
        Field("default_route", later=True, impact=_moves),
        Field("subnet_ids", same=contained, later=True, impact=CHANGES_ADDRESSES),
        TAGS,
    )

    def values(self, live: Doc) -> Doc:
        subnets = [item["SubnetId"] for item in live.get("Associations", ()) if "SubnetId" in item and _holds(item)]
        return super().values({**live, "default_route": route_target(default_route(live)), "subnet_ids": subnets})

    def create(self, values: Doc) -> Doc:
        return self.launch(
            "create_route_table", "RouteTable", values, VpcId=values["vpc_id"], ClientToken=self.client_token
        )

    def update(self, live: Doc, changes: Doc) -> None:
        if target := changes.get("default_route"):
            route: Doc = {"DestinationCidrBlock": ANYWHERE, _TARGET_KEYS[target.partition("-")[0]]: target}
            operation = "replace_route" if default_route(live) else "create_route"
            self.aws.change("ec2", operation, done=["RouteAlreadyExists"], RouteTableId=live["id"], **route)
        for subnet_id in changes.get("subnet_ids", ()):
            if subnet_id not in self.values(live)["subnet_ids"]:
                self._associate(live["id"], subnet_id)
        super().update(live, changes)

    def _associate(self, table_id: str, subnet_id: str) -> None:
        """Associate the subnet with the table. A subnet has one, so one that was moved to another is moved back."""
        tables = describe(self.aws, ROUTE_TABLE, {"association.subnet-id": [subnet_id]})
        old = [item for table in tables for item in table["Associations"] if item.get("SubnetId") == subnet_id]
        for association in old:
            moved: Doc = {"AssociationId": association["RouteTableAssociationId"], "RouteTableId": table_id}
            if self.aws.change("ec2", "replace_route_table_association", done=[_NO_ASSOCIATION], **moved):
                return
        ids: Doc = {"RouteTableId": table_id, "SubnetId": subnet_id}
        self.aws.change("ec2", "associate_route_table", done=["Resource.AlreadyAssociated"], **ids)

    def delete(self, live: Doc) -> None:
        for association in live.get("Associations", ()):
            self.aws.delete("ec2", "disassociate_route_table", AssociationId=association["RouteTableAssociationId"])
        self.aws.delete("ec2", "delete_route_table", busy=IN_USE, RouteTableId=live["id"])


class Address(Ec2Resource):
    kind = "Elastic IP"
    impacts = Impacts(delete=CHANGES_ADDRESSES)
    type = ADDRESS
    lag_minutes = LAG_MINUTES
    computed = ("id", "PublicIp")
    fields = (TAGS,)

    def summarise(self, live: Doc | None, values: Doc) -> str:
        return str((live or {}).get("PublicIp", ""))

    def create(self, values: Doc) -> Doc:
        return self.launch("allocate_address", None, values, Domain="vpc")

    def delete(self, live: Doc) -> None:
        self.aws.delete("ec2", "release_address", busy=_STILL_HELD, AllocationId=live["id"])


class NatGateway(WithToken):
    kind = "NAT gateway"
    impacts = Impacts(delete=CHANGES_ADDRESSES)
    type = NAT
    minutes = 30
    lingers = True
    fields = (Field("subnet_id", "SubnetId", fixed=True), Field("address", same=ignored), TAGS)

    def pending(self, live: Doc) -> str | None:
        if state_of(live) == "failed":
            raise Failure(f"{self} failed: {live.get('FailureMessage')}. Run the same command again to try anew.")
        return "pending" if state_of(live) == "pending" else None

    def leaving(self, live: Doc) -> str | None:
        return "deleting" if state_of(live) == "deleting" else None

    def create(self, values: Doc) -> Doc:
        params = {"SubnetId": values["subnet_id"], "AllocationId": values["address"], "ClientToken": self.client_token}
        return self.launch("create_nat_gateway", "NatGateway", values, **params)

    def delete(self, live: Doc) -> None:
        def probe() -> str | None:
            return _detaching(self.reread(live) or {})

        if _detaching(live):  # terraform-provider-aws, ec2/vpc_nat_gateway.go
            wait_for(f"the appliances of {self}", probe, self.minutes, self.aws.progress)
        self.aws.delete("ec2", "delete_nat_gateway", NatGatewayId=live["id"])


def _detaching(gateway: Doc) -> str | None:
    states = (item.get("AttachmentState") for item in gateway.get("AttachedAppliances", ()))
    return "detaching" if "detaching" in states else None
