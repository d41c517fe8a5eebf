"""NAT gateways: their states, their hold on an address, and the routes through them."""

from typing import Any

from moto.ec2.utils import add_tag_specification, generic_filter

from ..call import Call, Refused
from .interfaces import hand_to_service
from .registry import check, rule


def _gateway(call: Call, gateway_id: str) -> Any:
    if gateway_id not in call.ec2.nat_gateways:
        raise Refused("NatGatewayNotFound", f"The Nat Gateway {gateway_id} was not found")
    return call.ec2.nat_gateways[gateway_id]


@rule("ec2", "CreateNatGateway")
def create(call: Call) -> dict[str, Any]:
    if call.params.get("AvailabilityMode") == "regional":
        raise NotImplementedError("regional NAT gateways")
    connectivity = call.params.get("ConnectivityType", "public")
    allocation_id = call.params.get("AllocationId")
    if connectivity == "public":
        if not allocation_id:
            raise Refused("MissingParameter", "AllocationId is required for a public NAT gateway")
        if call.ec2.address_by_allocation([allocation_id])[0].eni:
            raise Refused("Resource.AlreadyAssociated", f"Elastic IP address [{allocation_id}] is already associated")
    tags = add_tag_specification(call.params.get("TagSpecifications", []))
    gateway = call.ec2.create_nat_gateway(call.params.get("SubnetId"), allocation_id, tags, connectivity)
    hand_to_service(gateway._eni, "nat_gateway", f"Interface for NAT Gateway {gateway.id}")
    gateway.state = "pending"

    def finish() -> None:
        if gateway.state == "pending":
            gateway.state = "available"

    call.later(finish)
    return {"NatGateway": gateway, "ClientToken": call.params.get("ClientToken")}


@rule("ec2", "DeleteNatGateway")
def delete(call: Call) -> dict[str, Any]:
    ec2, gateway = call.ec2, _gateway(call, call.params["NatGatewayId"])

    def finish() -> None:
        for address in ec2.addresses:
            if address.eni is gateway._eni:
                ec2.disassociate_address(address=address.public_ip)
        ec2.enis.pop(gateway._eni.id, None)
        gateway.state = "deleted"

    if gateway.state not in {"deleting", "deleted"}:
        gateway.state = "deleting"
        call.later(finish)
    return {"NatGatewayId": gateway.id}


@rule("ec2", "DescribeNatGateways")
def describe(call: Call) -> dict[str, Any]:
    named = [_gateway(call, gateway_id) for gateway_id in call.params.get("NatGatewayIds", [])]
    filters = {"id" if name == "nat-gateway-id" else name: values for name, values in call.filters().items()}
    return {"NatGateways": generic_filter(filters, named or list(call.ec2.nat_gateways.values()))}


@check("ec2", "CreateRoute", "ReplaceRoute")
def route_target_exists(call: Call) -> None:
    if gateway_id := call.params.get("NatGatewayId"):
        gateway = call.ec2.nat_gateways.get(gateway_id)
        if gateway is None or gateway.state in {"deleting", "deleted"}:
            raise Refused("InvalidNatGatewayID.NotFound", f"The nat gateway ID '{gateway_id}' does not exist")


@rule("ec2", "DescribeRouteTables")
def mark_black_holes(call: Call) -> dict[str, Any] | None:
    deleted = {gateway.id for gateway in call.ec2.nat_gateways.values() if gateway.state == "deleted"}
    if not deleted:
        return None
    result: dict[str, Any] = call.result()
    for table in result["RouteTables"]:
        for route in table["Routes"]:
            if route.get("NatGatewayId") in deleted:
                route["State"] = "blackhole"
    return result
