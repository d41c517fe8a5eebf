"""Regions, machine types and a cluster's default sizes."""

from flask import Blueprint

from .cloud import Account, account_of
from .documents import CLUSTERS_API, Doc, dig
from .errors import find, require
from .shapes import ROLE_ARN, Shape
from .web import body, listing, world

routes = Blueprint("offerings", __name__, url_prefix=CLUSTERS_API)

DEFAULT_MACHINE_TYPE = "m5.xlarge"
DEFAULT_DISK_GIB = 300
DEFAULT_NETWORK = {
    "machine_cidr": "10.0.0.0/16",
    "service_cidr": "172.30.0.0/16",
    "pod_cidr": "10.128.0.0/14",
    "host_prefix": 23,
}
REGISTRY_ALLOWLIST = {"kind": "RegistryAllowlist", "id": "sandbox-allowlist", "registries": ["quay.io"]}

_REGION_NAMES = """
    af-south-1 ap-east-1 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2 ap-southeast-1
    ap-southeast-2 ap-southeast-3 ap-southeast-4 ca-central-1 eu-central-1 eu-central-2 eu-north-1 eu-south-1
    eu-south-2 eu-west-1 eu-west-2 eu-west-3 me-central-1 me-south-1 sa-east-1 us-east-1 us-east-2 us-west-1
    us-west-2 us-gov-east-1 us-gov-west-1
"""


def _region(name: str) -> Doc:
    return {
        "kind": "CloudRegion",
        "id": name,
        "enabled": True,
        "govcloud": name.startswith("us-gov-"),
        # It has only two zones.
        "supports_hypershift": name != "us-west-1",
        "supports_multi_az": name != "us-west-1",
    }


REGIONS = {name: _region(name) for name in _REGION_NAMES.split()}

_CPUS = {"xlarge": 4, "2xlarge": 8, "4xlarge": 16, "8xlarge": 32, "12xlarge": 48, "16xlarge": 64, "metal": 96}
# Category, GiB per CPU, families.
_FAMILIES = (
    ("general_purpose", 4, "m5 m5a m5d m5zn m6a m6i m6g m7a m7i m7g"),
    ("compute_optimized", 2, "c5 c5a c5n c6a c6i c6g c7i c7g"),
    ("memory_optimized", 8, "r5 r5a r6a r6i r6g r7i r7g"),
    ("storage_optimized", 8, "i3 i4i"),
    ("accelerated_computing", 4, "g4dn g5 g6"),
    ("burstable", 4, "t3 t3a"),
)


def describe_machine(name: str, category: str, cpus: int, gib: int, *, arm: bool) -> Doc:
    return {
        "kind": "MachineType",
        "id": name,
        "name": f"{name} - {category.replace('_', ' ')}",
        "category": category,
        "architecture": "arm64" if arm else "amd64",
        "cpu": {"value": cpus, "unit": "vCPU"},
        "memory": {"value": gib * 2**30, "unit": "B"},
        "cloud_provider": {"id": "aws"},
        "ccs_only": not name.startswith("m5."),
    }


MACHINE_TYPES = {
    f"{family}.{size}": describe_machine(f"{family}.{size}", category, cpus, cpus * gib_per_cpu, arm=family[-1] == "g")
    for category, gib_per_cpu, families in _FAMILIES
    for family in families.split()
    for size, cpus in _CPUS.items()
    if category != "burstable" or cpus <= 8
}
_MACHINE_FIELDS = ("id", "name", "category", "architecture", "cloud_provider.id", "ccs_only")

_CREDENTIALS = {"account_id": str, "sts!": {"role_arn!": ROLE_ARN, "external_id": str}}
_AWS = Shape(_CREDENTIALS)
_INQUIRY = Shape({"aws!": _CREDENTIALS, "region": {"id!": str}, "availability_zones": [str], "version": {"id": str}})


def regions() -> dict[str, Doc]:
    return REGIONS | {name: _region(name) for name in world().settings.further_regions}


def allowlists() -> dict[str, Doc]:
    names = (str(REGISTRY_ALLOWLIST["id"]), *world().settings.further_allowlists)
    return {name: {**REGISTRY_ALLOWLIST, "id": name} for name in names}


def _machine_types() -> dict[str, Doc]:
    return MACHINE_TYPES | world().settings.further_machine_types


def machine_type(name: str) -> Doc:
    return find(_machine_types(), name, "Supported machine type", 400)


def account_for_role(arn: str, region: str = "") -> Account:
    home = "us-gov-west-1" if arn.startswith("arn:aws-us-gov:") else "us-east-1"
    return world().account(account_of(arn), find(regions(), region or home, "Region", 400)["id"])


def _assume(aws: Doc, region: str = "") -> Account:
    account = account_for_role(aws["sts"]["role_arn"], region)
    account.check_installer(aws["sts"])
    return account


def _regions_of(account: Account) -> Doc:
    govcloud = account.partition == "aws-us-gov"
    return listing("CloudRegion", (region for region in regions().values() if region["govcloud"] == govcloud))


@routes.get("/cloud_providers/aws/regions")
def list_regions() -> Doc:
    return listing("CloudRegion", regions().values())


@routes.get("/cloud_providers/aws/regions/<name>")
def get_region(name: str) -> Doc:
    return find(regions(), name, "Region")


@routes.post("/cloud_providers/aws/available_regions")
def available_regions() -> Doc:
    return _regions_of(_assume(body(_AWS)))


@routes.post("/aws_inquiries/regions")
def inquire_regions() -> Doc:
    return _regions_of(_assume(body(_INQUIRY)["aws"]))


@routes.get("/machine_types")
def list_machine_types() -> Doc:
    return listing("MachineType", _machine_types().values(), _MACHINE_FIELDS)


@routes.post("/aws_inquiries/machine_types")
def inquire_machine_types() -> Doc:
    inquiry = body(_INQUIRY)
    require(dig(inquiry, "region.id"), "Attribute 'region.id' is required")
    account = _assume(inquiry["aws"], inquiry["region"]["id"])
    known = _machine_types()
    offered = set(known)
    for location in inquiry.get("availability_zones") or [account.region]:
        reply = account.read(
            "ec2",
            "describe_instance_type_offerings",
            LocationType="region" if location == account.region else "availability-zone",
            Filters=[{"Name": "location", "Values": [location]}],
        )
        offered &= {offering["InstanceType"] for offering in reply.get("InstanceTypeOfferings", [])}
    return listing("MachineType", (known[name] for name in offered), _MACHINE_FIELDS)


@routes.get("/flavours/osd-4")
def default_flavour() -> Doc:
    aws = {"compute_instance_type": DEFAULT_MACHINE_TYPE, "worker_volume": {"size": DEFAULT_DISK_GIB}}
    return {"kind": "Flavour", "id": "osd-4", "aws": aws, "network": DEFAULT_NETWORK}


@routes.get("/registry_allowlists/<identifier>")
def get_allowlist(identifier: str) -> Doc:
    return find(allowlists(), identifier, "Allowlist")


@routes.get("/registry_allowlists")
def list_allowlists() -> Doc:
    return listing("RegistryAllowlist", allowlists().values())
