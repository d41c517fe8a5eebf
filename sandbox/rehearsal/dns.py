"""Reserved domains, and the private hosted zones of a shared VPC."""

from collections.abc import Sequence

from ..box import Sandbox
from ..ocm import dns_domains
from ..ocm.cloud import account_of
from .given_ids import given_id
from .hosts import Host
from .notes import Notes

DOMAIN, ZONE_ID = r"[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+\.?", r"\w+"


def make_domains(box: Sandbox, hosts: Sequence[Host], notes: Notes) -> None:
    made = set()
    for host in hosts:
        if domain := host.text("base_dns_domain", DOMAIN):
            with box.ocm.editing() as world:
                world.dns_domains[domain] = dns_domains.reserved(domain, "hcp" if host.is_hosted else "classic")
            notes.made(f"reserved domain {domain}")
        shared, label = host.below("shared_vpc"), host.text("domain_prefix") or host.cluster_name
        role = shared.text("route53_role_arn", host.arn_pattern("iam", "role"))
        names = {
            "ingress_private_hosted_zone_id": f"{'rosa.' * host.is_hosted}{label}.{domain or 'example'}",
            "internal_communication_private_hosted_zone_id": f"{label}.hypershift.local",
        }
        for option, name in names.items():
            if role and (zone_id := shared.text(option, ZONE_ID)) and zone_id not in made:
                made.add(zone_id)
                with (
                    notes.making(f"hosted zone {zone_id} in account {account_of(role)}"),
                    given_id("hosted zone", zone_id),
                ):
                    route53 = box.client("route53", host.region, account_of(role))
                    route53.create_hosted_zone(
                        Name=name, CallerReference=zone_id, HostedZoneConfig={"PrivateZone": True}
                    )
