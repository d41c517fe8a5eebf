"""VPC endpoints: their states, and the interfaces and routes that follow from their settings."""

from typing import Any

from moto.ec2.utils import add_tag_specification, generic_filter
from werkzeug import Response

from ..call import Call, Refused
from .catalogue import endpoint_service_names
from .interfaces import hand_to_service
from .registry import rule

_PRIVATE_LINK_SERVICE = "com.amazonaws.vpce."
_GONE = {"deleting", "deleted"}


@rule("ec2", "CreateVpcEndpoint")
def create(call: Call) -> dict[str, Any]:
    params = call.params
    vpc = call.ec2.get_vpc(params["VpcId"])
    service, kind = params.get("ServiceName", ""), params.get("VpcEndpointType", "Gateway")
    from_aws = not service.startswith(_PRIVATE_LINK_SERVICE)
    if from_aws and service not in endpoint_service_names(call):
        raise Refused("InvalidServiceName", f"The Vpc Endpoint Service '{service}' does not exist")
    if kind == "Gateway" and not service.endswith((".s3", ".dynamodb")):
        raise Refused("InvalidParameter", "Endpoint type (Gateway) does not match available service types.")
    private_dns = params.get("PrivateDnsEnabled", kind == "Interface" and from_aws)
    if private_dns:
        _check_private_dns(call, vpc, service, kind)
    subnets, tables, groups = (params.get(name, []) for name in ("SubnetIds", "RouteTableIds", "SecurityGroupIds"))
    if kind == "Interface" and not groups:
        groups = [call.ec2.get_default_security_group(vpc.id).id]
    _check_members(call, None, service, subnets, tables, groups)

    tags = add_tag_specification(params.get("TagSpecifications", []))
    endpoint = call.ec2.create_vpc_endpoint(
        vpc.id, service, kind, params.get("PolicyDocument"), [], [], tags=tags, private_dns_enabled=private_dns
    )
    _attach(call.ec2, endpoint, subnets, tables, groups)
    endpoint.state = "pending"

    def finish() -> None:
        if endpoint.state == "pending":
            endpoint.state = "available"

    call.later(finish)
    return {"VpcEndpoint": endpoint, "ClientToken": params.get("ClientToken")}


@rule("ec2", "ModifyVpcEndpoint")
def modify(call: Call) -> dict[str, Any]:
    params = call.params
    endpoint = call.ec2.vpc_end_points.get(params["VpcEndpointId"])
    if endpoint is None or endpoint.state in _GONE:
        raise Refused("InvalidVpcEndpointId.NotFound", f"The Vpc Endpoint '{params['VpcEndpointId']}' does not exist")

    def changed(current: list[str], name: str) -> list[str]:
        wanted = dict.fromkeys(current + params.get(f"Add{name}", []))
        return [item for item in wanted if item not in params.get(f"Remove{name}", [])]

    subnets = changed(endpoint.subnet_ids, "SubnetIds")
    tables = changed(endpoint.route_table_ids, "RouteTableIds")
    groups = changed(endpoint.security_group_ids, "SecurityGroupIds")
    _check_members(call, endpoint, endpoint.service_name, subnets, tables, groups)
    if params.get("PrivateDnsEnabled") and not endpoint.private_dns_enabled:
        _check_private_dns(call, call.ec2.get_vpc(endpoint.vpc_id), endpoint.service_name, endpoint.vpc_endpoint_type)
    endpoint.private_dns_enabled = params.get("PrivateDnsEnabled", endpoint.private_dns_enabled)
    endpoint.policy_document = params.get("PolicyDocument", endpoint.policy_document)
    _attach(call.ec2, endpoint, subnets, tables, groups)
    return {"Return": True}


@rule("ec2", "DeleteVpcEndpoints")
def delete(call: Call) -> dict[str, Any]:
    unsuccessful = []
    for endpoint_id in call.params["VpcEndpointIds"]:
        endpoint = call.ec2.vpc_end_points.get(endpoint_id)
        if endpoint is None:
            error = {"Code": "InvalidVpcEndpoint.NotFound", "Message": f"'{endpoint_id}' does not exist"}
            unsuccessful.append({"ResourceId": endpoint_id, "Error": error})
        elif endpoint.state not in _GONE:
            _begin_deletion(call, endpoint)
    return {"Unsuccessful": unsuccessful}


@rule("ec2", "DescribeVpcEndpoints")
def describe(call: Call) -> dict[str, Any]:
    filters = {"id" if name == "vpc-endpoint-id" else name: values for name, values in call.filters().items()}
    named = call.ec2.describe_vpc_endpoints(call.params.get("VpcEndpointIds"))
    return {"VpcEndpoints": generic_filter(filters, named)}


def _begin_deletion(call: Call, endpoint: Any) -> None:
    ec2 = call.ec2

    def finish() -> None:
        _attach(ec2, endpoint, [], [], [])
        endpoint.state = "deleted"

    endpoint.state = "deleting"
    call.later(finish)


def _siblings(call: Call, service: str) -> list[Any]:
    endpoints = call.ec2.vpc_end_points.values()
    return [endpoint for endpoint in endpoints if endpoint.service_name == service and endpoint.state != "deleted"]


def _check_private_dns(call: Call, vpc: Any, service: str, kind: str) -> None:
    if kind != "Interface":
        raise Refused("InvalidParameter", "Private DNS can be enabled only for interface endpoints")
    if not (vpc.enable_dns_support and vpc.enable_dns_hostnames):
        reason = f"Enabling private DNS requires both enableDnsSupport and enableDnsHostnames set to true for {vpc.id}"
        raise Refused("InvalidParameter", reason)
    if any(other.vpc_id == vpc.id and other.private_dns_enabled for other in _siblings(call, service)):
        reason = f"private-dns-enabled cannot be set because there is already a conflicting DNS domain in {vpc.id}"
        raise Refused("InvalidParameter", reason)


def _check_members(
    call: Call, endpoint: Any, service: str, subnets: list[str], tables: list[str], groups: list[str]
) -> None:
    if len({call.ec2.get_subnet(subnet).availability_zone for subnet in subnets}) < len(subnets):
        raise Refused("DuplicateSubnetsInSameZone", "Found another VPC endpoint subnet in the availability zone")
    for group in groups:
        if call.ec2.get_security_group_from_id(group) is None:
            raise Refused("InvalidSecurityGroupId.NotFound", f"The security group '{group}' does not exist")
    for table in tables:
        call.ec2.get_route_table(table)
        if any(other is not endpoint and table in other.route_table_ids for other in _siblings(call, service)):
            raise Refused("RouteAlreadyExists", f"route table {table} already has a route to {service}")


def _attach(ec2: Any, endpoint: Any, subnets: list[str], tables: list[str], groups: list[str]) -> None:
    """Give the endpoint exactly these members, with an interface in each subnet and a route in each table."""
    existing = {ec2.enis[name].subnet.id: ec2.enis[name] for name in endpoint.network_interface_ids}
    for subnet in existing.keys() - set(subnets):
        del ec2.enis[existing[subnet].id]
    interfaces = [existing.get(subnet) or ec2.create_network_interface(subnet, None) for subnet in subnets]
    for interface in interfaces:
        hand_to_service(interface, "vpc_endpoint", f"VPC Endpoint Interface {endpoint.id}")
        interface._group_set = [ec2.get_security_group_from_id(group) for group in groups]

    prefix_list = endpoint.destination_prefix_list_id
    for table in (set(endpoint.route_table_ids) - set(tables)) & ec2.route_tables.keys():
        ec2.delete_route(table, prefix_list)
    for table in set(tables) - set(endpoint.route_table_ids):
        ec2.create_route(table, None, gateway_id=endpoint.id, destination_prefix_list_id=prefix_list)

    endpoint.network_interface_ids = [interface.id for interface in interfaces]
    endpoint.subnet_ids, endpoint.route_table_ids = list(subnets), list(tables)
    endpoint.security_group_ids = list(groups)


@rule("ec2", "DeleteRouteTable")
def leave_deleted_table(call: Call) -> Response:
    response = call.proceed()
    for endpoint in call.ec2.vpc_end_points.values():
        endpoint.route_table_ids = [table for table in endpoint.route_table_ids if table in call.ec2.route_tables]
    return response
