"""The VPCs that would fit the subnet ids of an inventory: who shares one, and its ranges and zones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network

from ..ocm.offerings import DEFAULT_NETWORK
from .hosts import Host

SUBNET, VPC, GROUP = r"subnet-\w+", r"vpc-\w+", r"sg-\w+"
_USUAL_RANGES = [IPv4Network(text) for text in ("10.0.0.0/16", "10.1.0.0/16", "192.168.0.0/16", "172.16.0.0/16")]
_WIDEST_VPC, _WIDEST_SUBNET, _NARROWEST = 16, 20, 28


@dataclass
class Subnet:
    id: str  # empty for one that only holds the NAT gateway
    public: bool
    zone: str = ""
    users: list[Host] = field(default_factory=list)
    cidr: IPv4Network | None = None  # None if its range is full


@dataclass
class Layout:
    vpc_id: str
    blocks: list[IPv4Network]
    subnets: list[Subnet]


def group_ids(host: Host) -> list[str]:
    names = (f"aws_additional_{nodes}_security_group_ids" for nodes in ("compute", "infra", "control_plane"))
    of_pools = (item for pool in host.pools for item in pool.texts("additional_security_group_ids", GROUP))
    return [*(item for name in names for item in host.texts(name, GROUP)), *of_pools]


def named_ids(host: Host) -> set[str]:
    """All that the host takes to be in its VPC."""
    subnets = [*host.texts("private_subnet_ids", SUBNET), *host.texts("public_subnet_ids", SUBNET)]
    subnets += [pool.text("subnet_id", SUBNET) for pool in host.pools]
    return {*subnets, host.text("vpc_id", VPC), *group_ids(host)} - {""}


def sharing(hosts: Iterable[Host]) -> list[list[Host]]:
    """The hosts in groups that are in one VPC, since they name the same things in one account and region."""
    groups: list[list[Host]] = []
    for host in hosts:
        ids = named_ids(host)
        joined = [
            group for group in groups if any(host.place == item.place and ids & named_ids(item) for item in group)
        ]
        groups = [group for group in groups if group not in joined]
        groups.append([*(item for group in joined for item in group), host])
    return groups


def lay_out(hosts: Sequence[Host], zones: Sequence[str]) -> Layout:
    subnets: dict[str, Subnet] = {}
    for host in hosts:
        for pool in host.pools:
            if (name := pool.text("subnet_id", SUBNET)) and pool.text("availability_zone") in zones:
                subnets[name] = Subnet(name, False, pool.text("availability_zone"))
    # Those with the least freedom choose first.
    for host in sorted(hosts, key=lambda item: (not item.raw("availability_zones"), -len(named_ids(item)))):
        _choose_zones(host, zones, subnets)
    listed = list(subnets.values())
    if not any(subnet.public for subnet in listed) and not all(host.flag("zero_egress") for host in hosts):
        listed.append(Subnet("", True, listed[0].zone))
    wanted = [item for host in hosts for item in _ranges(host)] or [_usual_range(hosts)]
    blocks = [
        item for item in dict.fromkeys(wanted) if not any(item != wide and item.subnet_of(wide) for wide in wanted)
    ]
    _choose_ranges(listed, blocks[0])
    return Layout(next(filter(None, (host.text("vpc_id", VPC) for host in hosts)), ""), blocks, listed)


def _choose_zones(host: Host, zones: Sequence[str], subnets: dict[str, Subnet]) -> None:
    def spread(ids: list[str], preferred: Sequence[str], *, public: bool) -> list[str]:
        own = [subnets.setdefault(name, Subnet(name, public)) for name in ids]
        for subnet in own:
            free = (zone for zone in preferred if all(zone != other.zone for other in own))
            subnet.zone = subnet.zone or next(free, preferred[0])
            subnet.users.append(host)
        return [subnet.zone for subnet in own]

    private_ids = host.texts("private_subnet_ids", SUBNET)
    needed = {pool.text("availability_zone") for pool in host.pools if not pool.raw("subnet_id")} & set(zones)
    usual = sorted([*sorted(needed), *(zone for zone in zones if zone not in needed)][: len(private_ids)])
    stated = [zone for zone in host.texts("availability_zones") if zone in zones]
    used = spread(private_ids, [*stated, *usual, *zones], public=False)
    spread(host.texts("public_subnet_ids", SUBNET), [*used, *zones], public=True)
    for name in filter(None, (pool.text("subnet_id", SUBNET) for pool in host.pools)):
        spread([name], [*used, *zones], public=False)


def _ranges(host: Host) -> list[IPv4Network]:
    found = (host.network(name) for name in ("vpc_cidr", "machine_cidr"))
    return [item for item in found if item and _WIDEST_VPC <= item.prefixlen < _NARROWEST]


def _usual_range(hosts: Sequence[Host]) -> IPv4Network:
    names = ("service_cidr", "pod_cidr")
    taken = [host.network(name) or IPv4Network(DEFAULT_NETWORK[name]) for host in hosts for name in names]
    return next((item for item in _USUAL_RANGES if not any(map(item.overlaps, taken))), _USUAL_RANGES[0])


def _choose_ranges(subnets: list[Subnet], primary: IPv4Network) -> None:
    def room(subnet: Subnet) -> IPv4Network:
        wanted = [ranges[-1] for host in subnet.users if (ranges := _ranges(host))]
        return max(wanted, key=lambda item: item.prefixlen, default=primary)

    for subnet in sorted(subnets, key=lambda item: -room(item).prefixlen):
        space = room(subnet)
        sharers = sum(room(other).overlaps(space) for other in subnets)
        length = min(max(space.prefixlen + sharers.bit_length(), _WIDEST_SUBNET), _NARROWEST)
        taken = [other.cidr for other in subnets if other.cidr]
        subnet.cidr = next(
            (item for item in space.subnets(new_prefix=length) if not any(map(item.overlaps, taken))), None
        )
