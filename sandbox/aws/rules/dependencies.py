"""EC2's resources depend on each other: nothing is made without what it needs, or deleted while needed."""

from typing import Any

from werkzeug import Response

from ..call import Call, Refused
from .registry import check, rule


def _violation(kind: str, name: str) -> Refused:
    return Refused("DependencyViolation", f"The {kind} '{name}' has dependencies and cannot be deleted.")


def _live_endpoints(call: Call) -> list[Any]:
    return [endpoint for endpoint in call.ec2.vpc_end_points.values() if endpoint.state != "deleted"]


@check("ec2", "DeleteSubnet")
def subnet_is_empty(call: Call) -> None:
    subnet_id = call.params["SubnetId"]
    balancers = call.backend("elbv2").load_balancers.values()
    used = [interface.subnet for interface in call.ec2.enis.values()]
    used += [subnet for balancer in balancers for subnet in balancer.subnets]
    if any(subnet.id == subnet_id for subnet in used):
        raise _violation("subnet", subnet_id)


@rule("ec2", "DeleteSubnet")
def association_goes_with_the_subnet(call: Call) -> Response:
    response, subnet_id = call.proceed(), call.params["SubnetId"]
    for table in call.ec2.route_tables.values():
        table._associations = {name: target for name, target in table._associations.items() if target != subnet_id}
    return response


@check("ec2", "CreateSecurityGroup")
def group_has_a_vpc(call: Call) -> None:
    if "VpcId" not in call.params:
        raise Refused("VPCIdNotSpecified", "No default VPC for this user")
    call.ec2.get_vpc(call.params["VpcId"])


@check("ec2", "DeleteSecurityGroup")
def group_is_unused(call: Call) -> None:
    group = call.ec2.get_security_group_from_id(call.params.get("GroupId"))
    if group is None:
        return
    if group.name == "default":
        raise Refused("CannotDelete", f'the specified group: "{group.id}" name: "default" cannot be deleted by a user')
    used = {held.id for interface in call.ec2.enis.values() for held in interface._group_set}
    used.update(held for endpoint in _live_endpoints(call) for held in endpoint.security_group_ids)
    for other in call.ec2.describe_security_groups():
        if other.id != group.id:
            used.update(entry.source_group.get("GroupId") for entry in (*other.ingress_rules, *other.egress_rules))
    if group.id in used:
        raise Refused("DependencyViolation", f"resource {group.id} has a dependent object")


@check("ec2", "DeleteVpc")
def vpc_is_empty(call: Call) -> None:
    vpc = call.ec2.get_vpc(call.params["VpcId"])
    if (
        any(group.name != "default" for group in call.ec2.groups[vpc.id].values())
        or any(gateway.vpc is vpc for gateway in call.ec2.internet_gateways.values())
        or any(endpoint.vpc_id == vpc.id for endpoint in _live_endpoints(call))
    ):
        raise _violation("vpc", vpc.id)


@check("ec2", "DetachInternetGateway")
def no_public_address_is_mapped(call: Call) -> None:
    vpc_id = call.params["VpcId"]
    if any(address.eni and address.eni.subnet.vpc_id == vpc_id for address in call.ec2.addresses):
        raise Refused("DependencyViolation", f"Network {vpc_id} has some mapped public address(es).")


@check("ec2", "ReleaseAddress")
def address_is_free(call: Call) -> None:
    for address in call.ec2.addresses:
        named = address.allocation_id == call.params.get("AllocationId")
        if address.eni and (named or address.public_ip == call.params.get("PublicIp")):
            raise Refused("InvalidIPAddress.InUse", f"Address {address.public_ip} is in use.")


@check("ec2", "DeleteNetworkInterface")
def interface_is_detached(call: Call) -> None:
    interface = call.ec2.get_network_interface(call.params["NetworkInterfaceId"])
    if interface.requester_managed or interface.instance:
        raise Refused("InvalidNetworkInterface.InUse", f"Interface {interface.id} is currently in use.")


@check("ec2", "AssociateRouteTable")
def subnet_has_one_table(call: Call) -> None:
    subnet_id = call.params.get("SubnetId")
    for table in call.ec2.route_tables.values():
        if subnet_id and table.id != call.params["RouteTableId"] and subnet_id in table._associations.values():
            raise Refused("Resource.AlreadyAssociated", f"{subnet_id} is already associated with {table.id}")
