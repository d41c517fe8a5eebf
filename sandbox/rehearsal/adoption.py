"""The cluster that a host with `rosa_adopt` expects someone else to have built."""

import hashlib
import time
import uuid
from typing import Any

from ..box import Sandbox
from ..ocm import versions
from ..ocm.documents import CLUSTERS_API, Doc
from .hosts import Host
from .networks import zones_of
from .notes import Notes
from .offers import CHANNEL, VERSION, channel_group
from .roles import account_roles, derived_prefix

_READY_SECONDS = 10


def assume_foundations(host: Host) -> None:
    """Have the host borrow, under made-up ids, all that its cluster stands on and its variables leave out."""

    def made_up(what: str, length: int) -> str:
        return hashlib.sha256(f"{host.cluster_name}/{what}".encode()).hexdigest()[:length]

    zones = len(host.texts("availability_zones")) or (1 if host.flag("multi_az") is False else 3)
    host.assume("private_subnet_ids", [f"subnet-{made_up(f'private{index}', 17)}" for index in range(zones)])
    if _needs_public_subnets(host):
        count = len(host.texts("private_subnet_ids"))
        host.assume("public_subnet_ids", [f"subnet-{made_up(f'public{index}', 17)}" for index in range(count)])
    host.assume("oidc_config_id", made_up("oidc", 32))
    for switch in ("create_account_roles", "create_operator_roles"):
        host.assume(switch, False)
    if host.flag("enable_persistent_dns_domain"):
        host.assume("base_dns_domain", f"{made_up('domain', 4)}.p3.openshiftapps.example")
    keys = {"kms_key_arn": host.flag("create_kms_keys"), "etcd_kms_key_arn": host.is_hosted and _is_encrypted(host)}
    for name in filter(keys.get, keys):
        host.assume(name, f"arn:{host.partition}:kms:{host.region}:{host.account}:key/{uuid.UUID(made_up(name, 32))}")


def _needs_public_subnets(host: Host) -> bool:
    is_external = host.text("default_ingress_listening_method").lower() == "external"
    return host.flag("private") is False or (host.is_hosted and is_external)


def _is_fips(host: Host) -> bool:
    return bool(host.flag("fips")) or host.partition == "aws-us-gov"


def _is_encrypted(host: Host) -> bool:
    return bool(host.flag("etcd_encryption") or host.text("etcd_kms_key_arn")) or _is_fips(host)


def build(box: Sandbox, host: Host, notes: Notes) -> None:
    """Create it through OCM's API, so that the simulator's rules judge the inventory's values."""
    client, what = box.ocm.app.test_client(), f"cluster {host.cluster_name} to adopt, in {host.place}"
    headers = {"Authorization": f"Bearer {box.ocm.access_token()}"}
    answer = client.post(f"{CLUSTERS_API}/clusters", json=_pruned(_request(box, host)), headers=headers).get_json()
    if answer["kind"] == "Error":
        notes.lacking(f"{what}: {answer['reason']}")
        return
    deadline = time.monotonic() + _READY_SECONDS
    while answer["state"] != "ready" and time.monotonic() < deadline:
        time.sleep(box.ocm.settings.install_seconds / 2)
        answer = client.get(answer["href"], headers=headers).get_json()
    if answer["state"] == "ready":
        notes.made(f"{what}, with only its default pools")
    else:
        notes.lacking(f"{what}: it stays {answer['state']}")


def _version(box: Sandbox, host: Host) -> Doc:
    group, channel = channel_group(host), host.text("channel", CHANNEL)
    wanted = host.text("openshift_version", VERSION) or versions.line(channel or versions.DEFAULT_VERSION)
    listed = versions.releases(box.ocm.settings.further_releases).get(group, ())
    raw = max((raw for raw in listed if wanted in (raw, versions.line(raw))), key=versions.parsed, default=wanted)
    return {
        "channel": channel,
        "version": {"id": versions.version_id(raw, group), "channel_group": "" if channel else group},
    }


def _request(box: Sandbox, host: Host) -> Doc:
    private, is_private = host.texts("private_subnet_ids"), host.flag("private") is not False
    zones, ec2 = zones_of(box, host, private), box.client("ec2", host.region, host.account)
    vpcs = [item["VpcId"] for item in ec2.describe_subnets()["Subnets"] if item["SubnetId"] in private]
    vpc_cidr = ec2.describe_vpcs(VpcIds=vpcs[:1])["Vpcs"][0]["CidrBlock"] if vpcs else ""
    listening = "internal" if is_private else "external"
    ingress = host.text("default_ingress_listening_method").lower() or listening
    return {
        "name": host.cluster_name,
        "domain_prefix": host.text("domain_prefix"),
        "product": {"id": "rosa"},
        "region": {"id": host.region},
        "hypershift": {"enabled": host.is_hosted},
        "multi_az": host.is_hosted or len(zones) > 1,
        **_version(box, host),
        "properties": {
            "rosa_creator_arn": f"arn:{host.partition}:iam::{host.account}:user/someone-else",
            "zero_egress": "true" if host.flag("zero_egress") else "",
        },
        "api": {"listening": listening},
        "ingresses": {"items": [{"listening": ingress}]} if host.is_hosted else None,
        "dns": {"base_domain": host.text("base_dns_domain")},
        "network": {
            "type": "Other" if host.flag("no_cni") else "",
            "machine_cidr": host.text("machine_cidr") or vpc_cidr,
            "service_cidr": host.text("service_cidr"),
            "pod_cidr": host.text("pod_cidr"),
            "host_prefix": host.number("host_prefix"),
        },
        "nodes": {
            "availability_zones": zones,
            "compute_machine_type": {"id": host.text("default_instance_type")},
            "compute_root_volume": {"aws": {"size": host.number("default_disk_size")}},
        },
        "fips": _is_fips(host),
        "etcd_encryption": _is_encrypted(host),
        "external_auth_config": {"enabled": host.flag("external_auth_providers") or None},
        "aws": {**_aws(host), "private_link": is_private},
    }


def _aws(host: Host) -> Doc:
    roles, shared = account_roles(host), host.below("shared_vpc")
    shared_roles = [shared.text("route53_role_arn"), shared.text("vpc_endpoint_role_arn")]
    principals = [*host.texts("aws_additional_allowed_principals"), *filter(None, shared_roles)]
    groups = (f"additional_{nodes}_security_group_ids" for nodes in ("compute", "infra", "control_plane"))
    is_billed = host.is_hosted and host.partition == "aws"
    public = host.texts("public_subnet_ids") if _needs_public_subnets(host) else []
    return {
        "account_id": host.account,
        "billing_account_id": host.text("aws_billing_account_id") or (host.account if is_billed else ""),
        "subnet_ids": [*host.texts("private_subnet_ids"), *public],
        "sts": {
            "role_arn": roles.get("installer"),
            "support_role_arn": roles.get("support"),
            "instance_iam_roles": {
                "worker_role_arn": roles.get("worker"),
                "master_role_arn": roles.get("controlplane"),
            },
            "operator_role_prefix": host.text("operator_role_prefix") or derived_prefix(host),
            "oidc_config": {"id": host.text("oidc_config_id")},
            "external_id": host.text("trust_policy_external_id"),
        },
        "tags": {
            key: str(value).lower() if isinstance(value, bool) else str(value)
            for key, value in host.mapping("tags").items()
        },
        "ec2_metadata_http_tokens": host.text("ec2_metadata_http_tokens").lower() or "required",
        "kms_key_arn": host.text("kms_key_arn"),
        "etcd_encryption": {"kms_key_arn": host.text("etcd_kms_key_arn")},
        **{name: host.texts(f"aws_{name}") for name in groups},
        "additional_allowed_principals": list(dict.fromkeys(principals)) if host.is_hosted else None,
        "private_hosted_zone_role_arn": shared_roles[0],
        "vpc_endpoint_role_arn": shared_roles[1],
        "private_hosted_zone_id": shared.text("ingress_private_hosted_zone_id"),
        "hcp_internal_communication_hosted_zone_id": shared.text("internal_communication_private_hosted_zone_id"),
    }


def _pruned(value: Any) -> Any:
    """The request without what is not given."""
    if not isinstance(value, dict):
        return value
    items = ((key, _pruned(item)) for key, item in value.items())
    return {key: item for key, item in items if item not in (None, "", [], {})}
