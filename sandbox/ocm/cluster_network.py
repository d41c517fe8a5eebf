"""The rules for a new cluster's address ranges, subnets and zones."""

from ipaddress import IPv4Network
from itertools import combinations, product

from .cloud import Account, Subnet
from .documents import Doc, dig
from .errors import ApiError, require
from .footprint import Footprint

_SHARED_ZONES = ("private_hosted_zone_id", "hcp_internal_communication_hosted_zone_id")
_SHARED_ROLES = ("private_hosted_zone_role_arn", "vpc_endpoint_role_arn")
_OVN_RANGES = ("100.64.0.0/16", "100.88.0.0/16", "169.254.0.0/17")
_HOSTED_RANGES = ("172.20.0.1/32",)


def _network(doc: Doc, name: str) -> IPv4Network:
    text = doc["network"][name]
    try:
        return IPv4Network(text)
    except ValueError:
        raise ApiError(f"Attribute 'network.{name}' is not a network address: {text}") from None


def _check_ranges(doc: Doc, zones: int) -> None:
    machine, service, pod = (_network(doc, name) for name in ("machine_cidr", "service_cidr", "pod_cidr"))
    smallest = 24 if zones > 1 else 25
    require(16 <= machine.prefixlen <= smallest, f"The machine CIDR must be between /16 and /{smallest}")
    require(service.prefixlen <= 24, "The service CIDR is too small: it must be /24 or larger")
    require(pod.prefixlen <= 21, "The pod CIDR is too small: it must be /21 or larger")
    for one, other in combinations((machine, service, pod), 2):
        require(not one.overlaps(other), f"CIDRs {one} and {other} overlap")
    reserved = [
        *(_OVN_RANGES if doc["network"]["type"] != "Other" else ()),
        *(_HOSTED_RANGES if doc["hypershift"]["enabled"] else ()),
    ]
    for one, text in product((machine, service, pod), reserved):
        require(not one.overlaps(IPv4Network(text)), f"CIDR {one} overlaps the reserved range {text}")


def _vpc_owner(account: Account, doc: Doc) -> Account:
    aws = doc["aws"]
    if aws.keys().isdisjoint(_SHARED_ZONES + _SHARED_ROLES):
        return account
    count = 2 if doc["hypershift"]["enabled"] else 1
    zones, roles = _SHARED_ZONES[:count], _SHARED_ROLES[:count]
    complete = aws.keys() >= {*zones, *roles, "subnet_ids"} and dig(doc, "dns.base_domain")
    require(complete, f"A shared VPC needs subnets, a base domain and {', '.join(zones + roles)}")
    for name in roles:
        account.role(aws[name])
    owner = account.owner_of(aws[roles[0]])
    for name in zones:
        require(owner.read("route53", "get_hosted_zone", Id=aws[name]), f"Hosted zone '{aws[name]}' was not found")
    # moto can't share subnets, so they may be in either account.
    return account if account.read("ec2", "describe_subnets", SubnetIds=aws["subnet_ids"]) else owner


def _check_subnets(doc: Doc, subnets: list[Subnet], zones: list[str]) -> None:
    machine = _network(doc, "machine_cidr")
    for subnet in subnets:
        require(subnet.zone[:-1] == doc["region"]["id"], f"Subnet '{subnet.id}' is in a local zone")
        require(subnet.tags.get("red-hat-managed") != "true", f"Subnet '{subnet.id}' is managed by Red Hat")
        require(subnet.zone in zones, f"Subnet '{subnet.id}' is in '{subnet.zone}', outside the given zones")
        require(IPv4Network(subnet.cidr).subnet_of(machine), f"Subnet '{subnet.id}' is outside machine CIDR {machine}")
    private = sorted(subnet.zone for subnet in subnets if not subnet.public)
    public = sorted(subnet.zone for subnet in subnets if subnet.public)
    require(private == sorted(zones), "Each availability zone needs exactly one private subnet")
    if not doc["hypershift"]["enabled"]:
        expected = [] if doc["aws"]["private_link"] else private
        require(public == expected, "A PrivateLink cluster takes no public subnet, and any other one per zone")
        return
    listening = [doc["api"], *(dig(doc, "ingresses.items") or [{}])]
    all_private = all(part.get("listening") == "internal" for part in listening)
    require(public or all_private, "A public subnet is required unless both the API and the ingress are private")


def _check_role_tags(owner: Account, subnets: list[Subnet]) -> None:
    """One subnet with each tag will do, anywhere in the VPC: rhcs provider, tests/e2e/negative_day_one_test.go."""
    for tag in sorted({f"kubernetes.io/role/{'elb' if subnet.public else 'internal-elb'}" for subnet in subnets}):
        filters = [{"Name": "vpc-id", "Values": [subnets[0].vpc]}, {"Name": "tag-key", "Values": [tag]}]
        found = owner.read("ec2", "describe_subnets", Filters=filters).get("Subnets")
        require(found, f"The VPC needs a subnet with the tag '{tag}'")


def place(account: Account, doc: Doc) -> Footprint | None:
    """Check where the cluster is to run, filling in its zones if the installer is to make the VPC."""
    hosted, aws, nodes = doc["hypershift"]["enabled"], doc["aws"], doc["nodes"]
    owner, subnet_ids = _vpc_owner(account, doc), aws.get("subnet_ids", [])
    classic_zones = 3 if doc["multi_az"] else 1
    if not subnet_ids:
        require(not hosted and not aws["private_link"], "Attribute 'aws.subnet_ids' is required")
        offered = account.zones()
        nodes["availability_zones"] = nodes.get("availability_zones") or offered[:classic_zones]
        require(set(nodes["availability_zones"]) <= set(offered), f"The region's zones are {', '.join(offered)}")
    zones = nodes.get("availability_zones", [])
    require(zones, "Attribute 'nodes.availability_zones' is required with subnets")
    require(hosted or len(set(zones)) == classic_zones, f"This cluster needs exactly {classic_zones} zones")
    _check_ranges(doc, len(zones))
    if not subnet_ids:
        return None
    require(len(set(subnet_ids)) == len(subnet_ids), "Attribute 'aws.subnet_ids' repeats a subnet")
    subnets = owner.subnets(subnet_ids)
    _check_subnets(doc, subnets, zones)
    if hosted:
        _check_role_tags(owner, subnets)
    private = {subnet.zone: subnet.id for subnet in subnets if not subnet.public}
    return Footprint(owner, subnets[0].vpc, subnet_ids, private, doc["id"], doc["infra_id"])
