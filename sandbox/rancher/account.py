"""What examples/rancher expects an account to have already: a zone, a key pair and the images."""

from collections.abc import Mapping
from typing import Any

from moto.ec2.models.amis import Ami

from ..aws import DEFAULT_ACCOUNT, Aws, backends

REGION, ZONE, KEY_PAIR = "us-east-2", "example.com", "rancher"

_SUSE, _RED_HAT, _MARKETPLACE = "013907871322", "309956199498", "679593333241"
_IMAGES = {
    "suse-sle-micro-5-5-byos-v20250210-hvm-ssd-x86_64": _SUSE,
    "suse-sle-micro-6-0-byos-v20250724-hvm-ssd-x86_64": _SUSE,
    "suse-sle-micro-6-1-byos-v20250210-hvm-ssd-x86_64": _SUSE,
    "suse-sle-micro-6-1-byos-v20260115-hvm-ssd-x86_64": _SUSE,
    "suse-sles-15-sp7-byos-v20260115-hvm-ssd-x86_64-prod-a1": _MARKETPLACE,
    "suse-sles-15-sp7-byos-v20260201-ecs-hvm-ssd-x86_64-prod-a2": _MARKETPLACE,
    "suse-sles-16-0-byos-v20260115-hvm-ssd-x86_64-prod-a3": _MARKETPLACE,
    "suse-multi-linux-manager-server-5-1-byos-v20260115-x86_64-prod-a4": _MARKETPLACE,
    "RHEL-9.7.0_HVM-20260115-x86_64-0-Hourly2-GP3": _RED_HAT,
    "Rocky-9-EC2-LVM-9.7-20251123.2.x86_64-prod-a5": _MARKETPLACE,
    "CIS Red Hat Enterprise Linux 8 Benchmark - STIG - v01 -ca1fe94d-9237-41c7-8fc8-78b6b0658c9f": _MARKETPLACE,
    "CIS Red Hat Enterprise Linux 9 Benchmark - STIG - v01 -prod-a6": _MARKETPLACE,
    "ubuntu-minimal/images/hvm-ssd/ubuntu-jammy-22.04-amd64-minimal-20260115-a7": _MARKETPLACE,
    "ubuntu-minimal/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-minimal-20260115-prod-a8": _MARKETPLACE,
}
# What the name of each system's image holds.
SYSTEMS = {
    "sle-micro-55": "micro-5-5",
    "sle-micro-60": "micro-6-0",
    "sle-micro-61": "micro-6-1",
    "sles-15": "sles-15",
    "sles-16": "sles-16",
    "suse-multi-linux-manager-server-5": "multi-linux",
    "rhel-9": "RHEL-9",
    "rocky-9": "Rocky-9",
    "cis-rhel-8": "Linux 8 Benchmark",
    "cis-rhel-9": "Linux 9 Benchmark",
    "ubuntu-22": "22.04",
    "ubuntu-24": "24.04",
}
_ROCKY_PRODUCT = "c0tjzp9xnxvr0ah4f0yletr6b"


def furnish(aws: Aws, public_key: str) -> None:
    aws.client("route53").create_hosted_zone(Name=ZONE, CallerReference="sandbox")
    aws.client("ec2", REGION).import_key_pair(KeyName=KEY_PAIR, PublicKeyMaterial=public_key.encode())
    add_images(DEFAULT_ACCOUNT, REGION)


def add_images(account: str, region: str, named: Mapping[str, str] | None = None) -> None:
    """One image of each system. `named` gives further ids, each with its system."""
    ec2 = backends.backend("ec2", account, region)
    images = {f"ami-{number:017x}": name for number, name in enumerate(_IMAGES, start=1)}
    for image_id, system in (named or {}).items():
        images[image_id] = next(name for name in _IMAGES if SYSTEMS[system] in name)
    for image_id, name in images.items():
        owner, number = _IMAGES[name], list(_IMAGES).index(name) + 1
        code = _ROCKY_PRODUCT if name.startswith("Rocky") else f"product{number}"
        details: dict[str, Any] = {
            "name": name,
            "owner_id": owner,
            "owner_alias": "aws-marketplace" if owner == _MARKETPLACE else None,
            "public": True,
            "architecture": "x86_64",
            "virtualization_type": "hvm",
            "root_device_type": "ebs",
            "root_device_name": "/dev/sda1",
            "product_codes": {code} if owner == _MARKETPLACE else set(),
        }
        image = Ami(ec2, image_id, **details)
        ec2.amis[image.id] = image
