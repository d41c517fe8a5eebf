"""The zone, key pair and images that a Rancher inventory expects its account to have."""

from collections.abc import Sequence

from ..box import Sandbox
from ..rancher import account
from .dns import DOMAIN, ZONE_ID
from .given_ids import given_id
from .hosts import Host
from .notes import Notes

_DEFAULT_SYSTEM = "sle-micro-61"


def furnish(box: Sandbox, hosts: Sequence[Host], notes: Notes) -> None:
    if len({host.cluster_name for host in hosts}) > 1:
        notes.lacking("several RKE2 clusters at once: the sandbox holds one, so choose a host with --limit")
    for host in hosts:
        _make_zone(box, host, notes)
        ec2, name = box.client("ec2", host.region, host.account), host.text("key_name")
        if all(pair["KeyName"] != name for pair in ec2.describe_key_pairs()["KeyPairs"]) and name:
            with notes.making(f"key pair {name} in {host.place}"):
                ec2.import_key_pair(KeyName=name, PublicKeyMaterial=box.rancher.public_key.encode())
        images = {}
        for node in host.items("node_configuration"):
            system = node.text("os").lower() or _DEFAULT_SYSTEM
            if (image := node.text("image_id", r"ami-\w+")) and system in account.SYSTEMS:
                images[image] = system
                notes.made(f"image {image} of {system} in {host.place}")
        account.add_images(host.account, host.region, images)


def _make_zone(box: Sandbox, host: Host, notes: Notes) -> None:
    name, zone_id = host.text("zone", DOMAIN).lower().removesuffix("."), host.text("zone_id", ZONE_ID)
    route53 = box.client("route53", host.region, host.account)
    same = [zone["Id"] for zone in route53.list_hosted_zones()["HostedZones"] if zone["Name"] == f"{name}."]
    if name and not any(found.endswith(zone_id) for found in same):
        what = " ".join(filter(None, ("hosted zone", name, zone_id, f"in account {host.account}")))
        with notes.making(what), given_id("hosted zone", zone_id):
            route53.create_hosted_zone(Name=name, CallerReference=name + zone_id)
