"""The network: a VPC of ours with everything in it, or the check of one that exists."""

from __future__ import annotations

from collections.abc import Collection

from ...aws import quotas
from ...aws.ec2 import OwnedEc2, describe, purpose_of
from ...aws.endpoints import ENDPOINT, FLOW_LOG, GATEWAY_SERVICES, Endpoint, FlowLog, service_name, service_zones
from ...aws.routing import ADDRESS, NAT, ROUTE_TABLE, Address, NatGateway, RouteTable
from ...aws.security_group import SECURITY_GROUP, SharedGroup, rule
from ...aws.tags import CLUSTER_TAG, RESOURCE_TAG
from ...aws.vpc import GATEWAY, SUBNET, VPC, InternetGateway, Subnet, summary
from ...context import Context
from ...core.documents import Doc, is_unknown
from ...core.errors import Refused
from ...core.names import digest
from ...core.problems import blocked, invalid
from ...core.run import Run
from ...module_spec import ModuleSpec
from ...options.rules.network import network_problems, unused_for_network
from ...options.types import Name, NetworkOptions
from ..users import refusals, removal
from . import existing_network
from .existing_network import Routing, described
from .network_layout import (
    OPTIONAL_SERVICES,
    PRIVATE_TAG,
    PUBLIC_TAG,
    ClusterVpc,
    Layout,
    endpoint_services,
    layout_of,
    subnet_cidr,
)

_TYPES = (VPC, SUBNET, GATEWAY, ADDRESS, NAT, ROUTE_TABLE, ENDPOINT, SECURITY_GROUP, FLOW_LOG)
_FIXED = ("vpc_cidr", "network_type", "availability_zones", "multi_az", "zero_egress")


def present(context: Context, options: NetworkOptions) -> Doc:
    if (cluster := context.known.live) and not cluster.subnet_ids:  # Classic's installer made its own VPC
        return {}
    if options["private_subnet_ids"]:
        return existing_network.check(context, options)
    run, owned = context.run, OwnedEc2(context.owner, context.cache)
    owned.prefetch(*_TYPES)
    live = ClusterVpc(owned, "vpc").read()
    layout = layout_of(context, options, live)
    _check_quotas(context, owned, layout, is_new=live is None)
    written = {option: options.get(option) for option in _FIXED}
    wanted = {
        **written,
        "vpc_cidr": written["vpc_cidr"] or layout.cidr,
        "dns_support": True,
        "dns_hostnames": True,
        "tags": layout.tags,
    }
    vpc_id = run.ensure(ClusterVpc(owned, "vpc", wanted))["id"]
    private = _subnets(run, owned, layout, vpc_id, public=False)
    public = _subnets(run, owned, layout, vpc_id, public=True) if layout.nat != "none" else {}
    routing = _routes(context, owned, layout, vpc_id, private, public)
    services = endpoint_services(options, zero_egress=layout.nat == "none")
    placed, group_id = _endpoints(context, owned, layout, services, private, routing.private_route_table_ids)
    # Without the inventory there is no `prune`, so a list that is given is the whole truth.
    is_exact = not context.declares_all and options["vpc_endpoints"] is not None
    unwanted = [item for item in Endpoint.all_of(owned) if item.purpose.removeprefix("endpoint-") not in placed]
    run.for_all(lambda endpoint: run.declare(endpoint, False if is_exact else None), unwanted)
    _flow_log(context, owned, vpc_id, options["flow_log_s3_bucket"])
    # A private layout has public subnets for its NAT gateways alone, and the cluster never gets those.
    offered = public if layout.network_type == "public" else {}
    network = described(layout.network_type, layout.cidr, list(private.values()), list(offered.values()), routing)
    return {**network, "endpoint_security_group_id": group_id}


def absent(context: Context, options: Name, cluster_ids: Collection[str] = ()) -> None:
    """Remove the network, and first what GuardDuty and the clusters of these ids have left in it."""
    run, owned = context.run, OwnedEc2(context.owner, context.cache)
    owned.prefetch(*_TYPES)
    removal.remove_leftovers(context, cluster_ids)
    run.remove_all([*FlowLog.all_of(owned), *Endpoint.all_of(owned), *NatGateway.all_of(owned)])
    run.remove_all(Address.all_of(owned))
    run.remove_all(RouteTable.all_of(owned))
    run.remove_all(InternetGateway.all_of(owned))
    run.remove_all(Subnet.all_of(owned))
    run.remove_all(SharedGroup.all_of(owned, "endpoints"))
    run.remove_all(ClusterVpc.all_of(owned))


def _check_quotas(context: Context, owned: OwnedEc2, layout: Layout, *, is_new: bool) -> None:
    addresses = len({f"nat-{zone}" for zone in layout.nat_zones} - set(map(purpose_of, owned.of(ADDRESS))))
    quotas.check_quota(context.run, context.aws, quotas.VPCS, int(is_new), "use a VPC that exists")
    quotas.check_quota(context.run, context.aws, quotas.ADDRESSES, addresses, "set `single_nat_gateway`")


def _subnets(run: Run, owned: OwnedEc2, layout: Layout, vpc_id: str, *, public: bool) -> dict[str, Doc]:
    kind, tag = ("public", PUBLIC_TAG) if public else ("private", PRIVATE_TAG)
    subnets = [
        Subnet(
            owned,
            f"{kind}-{zone}",
            {"vpc_id": vpc_id, "zone": zone, "cidr": subnet_cidr(layout.cidr, slot, public=public), "tags": {tag: "1"}},
        )
        for slot, zone in enumerate(layout.zones)
    ]
    _refuse_unmarked(owned, vpc_id, [subnet for subnet in subnets if subnet.read() is None])
    return dict(zip(layout.zones, map(summary, run.ensure_all(subnets)), strict=True))


def _refuse_unmarked(owned: OwnedEc2, vpc_id: str, missing: list[Subnet]) -> None:
    """Stop if a subnet without our mark has the range of a missing one. Later steps would only report the effects."""
    if not missing or is_unknown(vpc_id) or not owned.of(SUBNET) + owned.of(ROUTE_TABLE):
        return
    found = describe(owned.owner.aws, SUBNET, {"vpc-id": [vpc_id]})
    unmarked = {item["CidrBlock"]: item["id"] for item in found if not owned.owner.marked(item["tags"])}
    problems = [
        blocked(
            f"Subnet {unmarked[cidr]} has the range of {subnet}, {cidr}, but not our tags. If it has lost them, "
            f"restore them: aws ec2 create-tags --region {owned.owner.aws.region} --resources {unmarked[cidr]} --tags "
            f"Key={CLUSTER_TAG},Value={owned.owner.cluster} Key={RESOURCE_TAG},Value={subnet.purpose}"
        )
        for subnet in missing
        if (cidr := subnet.wanted["cidr"]) in unmarked
    ]
    if problems:
        raise Refused(problems)


def _routes(context: Context, owned: OwnedEc2, layout: Layout, vpc_id: str, private: Doc, public: Doc) -> Routing:
    """Ensure the gateways and route tables."""
    run, public_tables = context.run, []

    def table(purpose: str, target: str | None, subnets: list[Doc]) -> RouteTable:
        return RouteTable(
            owned,
            purpose,
            {"vpc_id": vpc_id, "default_route": target, "subnet_ids": [item["id"] for item in subnets]},
        )

    if public:
        gateway = run.ensure(InternetGateway(owned, "internet", {"vpc_id": vpc_id}))
        public_tables.append(run.ensure(table("public", gateway["id"], list(public.values())))["id"])
    addresses = run.ensure_all(Address(owned, f"nat-{zone}") for zone in layout.nat_zones)
    nats = run.ensure_all(
        NatGateway(owned, f"nat-{zone}", {"subnet_id": public[zone]["id"], "address": address["id"]})
        for zone, address in zip(layout.nat_zones, addresses, strict=True)
    )
    targets = [nats[slot % len(nats)]["id"] if nats else None for slot in range(len(layout.zones))]
    tables = run.ensure_all(
        table(f"private-{zone}", target, [private[zone]]) for zone, target in zip(layout.zones, targets, strict=True)
    )
    # After a change to one shared gateway, and only once no route leads to the others.
    spare = [NatGateway(owned, f"nat-{zone}") for zone in layout.zones if zone not in layout.nat_zones]
    unused = [nat for nat in spare if not ((live := nat.read()) and run.keeps(removal.unless_used(context, nat), live))]
    run.remove_all(unused)
    run.remove_all(Address(owned, nat.purpose) for nat in unused)
    return Routing([item["id"] for item in tables], public_tables, [item["PublicIp"] for item in addresses])


def _endpoints(
    context: Context, owned: OwnedEc2, layout: Layout, services: list[str], private: Doc, tables: list[str]
) -> tuple[set[str], str | None]:
    """Ensure the endpoints, and return their services and their security group."""
    run, aws, vpc_id = context.run, context.aws, private[layout.zones[0]]["vpc_id"]
    interfaces = service_zones(aws, [service for service in services if service not in GATEWAY_SERVICES])
    placements: dict[str, Doc] = {
        service: {"route_table_ids": tables} for service in services if service in GATEWAY_SERVICES
    }
    for service in sorted(set(services) - {*interfaces, *placements, *OPTIONAL_SERVICES}):
        run.refuse(invalid("vpc_endpoints", f"{aws.region} has no endpoint service {service_name(aws, service)}."))
    group_id = None
    if interfaces:
        wanted = {
            "vpc_id": vpc_id,
            "description": "HTTPS to the VPC endpoints",
            "ingress": [rule("tcp", 443, layout.cidr)],
        }
        group_id = run.ensure(SharedGroup(owned, "endpoints", wanted))["id"]
        for service, zones in sorted(interfaces.items()):
            subnet_ids = [subnet["id"] for zone, subnet in private.items() if zone in zones]
            placements[service] = {"subnet_ids": subnet_ids, "security_group_ids": [group_id], "private_dns": True}
    run.ensure_all(
        Endpoint(owned, f"endpoint-{service}", {"vpc_id": vpc_id, "service": service_name(aws, service), **placement})
        for service, placement in placements.items()
    )
    return set(placements), group_id


def _flow_log(context: Context, owned: OwnedEc2, vpc_id: str, bucket: str | None) -> None:
    """Ensure the flow log to `bucket`, and remove or report the others.

    A flow log cannot be edited, so another bucket gets a new one before the old one goes.
    """
    purpose = f"flow-log-{digest(bucket or '')}"
    if bucket:
        destination = bucket if bucket.startswith("arn:") else f"arn:{context.aws.caller.partition}:s3:::{bucket}"
        context.run.ensure(FlowLog(owned, purpose, {"vpc_id": vpc_id, "destination": destination}))
    for other in FlowLog.all_of(owned):
        if other.purpose != purpose:
            context.run.declare(other, None if bucket is None else False)


ROSA_NETWORK = ModuleSpec(
    "rosa_network", present, absent, network_problems, unused_for_network, refusals.network_in_use
)
