"""The fields of a cluster. A default here applies at creation only."""

from __future__ import annotations

from ..core.documents import Doc, Options
from ..core.fields import Field, contained, ignored, same_items
from ..core.impacts import NO_IMPACT, REPLACES_NODES, allowing, open_at
from ..core.limits import Limit
from . import cluster_limits as limit
from .versions import group_of, minor_order

PRIVATE = True
INSTANCE_TYPE = "m5.xlarge"
NETWORK = {"service_cidr": "172.30.0.0/16", "pod_cidr": "10.128.0.0/14", "host_prefix": 23}
VPC_CIDR = "10.0.0.0/16"

_SYSTEM_TAGS = ("red-hat-managed", "red-hat-clustertype")
_SYSTEM_PREFIXES = ("aws:", "rosette:", "api.openshift.com/", "kubernetes.io/cluster/")


def given_tags(tags: Options | None) -> Doc:
    """Return the tags of a cluster or a pool, without those that OCM and this collection add."""
    return {
        key: value
        for key, value in (tags or {}).items()
        if key not in _SYSTEM_TAGS and not key.startswith(_SYSTEM_PREFIXES)
    }


def listening(private: bool) -> str:
    return "internal" if private else "external"


def channel_reached(wanted: str, live: str | None) -> bool:
    return live is not None and group_of(wanted) == group_of(live) and minor_order(live) >= minor_order(wanted)


def _private(*, fixed: bool) -> Field:
    return Field(
        "private",
        "api.listening",
        fixed=fixed,
        default=PRIVATE,
        encode=listening,
        decode=lambda at: at == "internal",
        impact=open_at(False),
    )


def _at_creation(option: str, path: str) -> Field:
    """Return a field that only the create call sends. Another resource looks after it once the cluster is there."""
    return Field(option, path, same=ignored)


def _groups(role: str) -> Field:
    option = f"additional_{role}_security_group_ids"
    return Field(f"aws_{option}", f"aws.{option}", same=same_items, fixed=True, limits=(limit.security_groups,))


def _tags(*, limits: tuple[Limit, ...] = (), cautions: tuple[Limit, ...]) -> Field:
    reason = "OCM cannot retag a cluster, so only our own AWS resources get new tags."
    return Field("tags", "aws.tags", same=contained, fixed=True, warn_reason=reason, limits=limits, cautions=cautions)


def _registry(name: str) -> Field:
    return Field(f"registry_config.{name}", same=same_items, impact=REPLACES_NODES)


_COMMON = (
    Field("region", "region.id", fixed=True),
    _at_creation("openshift_version", "version.raw_id"),
    Field("channel", same=channel_reached, impact=NO_IMPACT),
    Field("channel_group", "version.channel_group", impact=NO_IMPACT),
    Field("domain_prefix", fixed=True),
    Field("base_dns_domain", "dns.base_domain", fixed=True),
    Field("fips", fixed=True),
    Field("etcd_encryption", fixed=True),
    Field("kms_key_arn", "aws.kms_key_arn", fixed=True),
    Field("ec2_metadata_http_tokens", "aws.ec2_metadata_http_tokens", fixed=True, default="required"),
    Field("private_subnet_ids", "aws.subnet_ids", same=contained, fixed=True),
    Field("public_subnet_ids", "aws.subnet_ids", same=ignored),
    _at_creation("availability_zones", "nodes.availability_zones"),
    Field("machine_cidr", "network.machine_cidr", fixed=True),
    *(Field(option, f"network.{option}", fixed=True, default=default) for option, default in NETWORK.items()),
    Field("http_proxy", "proxy.http_proxy", impact=REPLACES_NODES, limits=(limit.proxy_url,)),
    Field("https_proxy", "proxy.https_proxy", impact=REPLACES_NODES, limits=(limit.proxy_url,)),
    Field(
        "no_proxy",
        "proxy.no_proxy",
        same=same_items,
        encode=",".join,
        decode=lambda text: text.split(",") if text else [],
        impact=REPLACES_NODES,
    ),
    Field("additional_trust_bundle", write_only=True, redacted=True, impact=REPLACES_NODES),
    Field("installer_role_arn", "aws.sts.role_arn", fixed=True),
    Field("support_role_arn", "aws.sts.support_role_arn", fixed=True),
    Field("worker_role_arn", "aws.sts.instance_iam_roles.worker_role_arn", fixed=True),
    Field("operator_role_prefix", "aws.sts.operator_role_prefix", fixed=True),
    Field("oidc_config_id", "aws.sts.oidc_config.id", fixed=True),
    Field("trust_policy_external_id", "aws.sts.external_id", fixed=True),
    _groups("compute"),
    Field("shared_vpc.route53_role_arn", "aws.private_hosted_zone_role_arn", fixed=True, limits=(limit.ROLE,)),
    Field("shared_vpc.ingress_private_hosted_zone_id", "aws.private_hosted_zone_id", fixed=True),
    Field("default_instance_type", "nodes.compute_machine_type.id", same=ignored, default=INSTANCE_TYPE),
    _at_creation("default_disk_size", "nodes.compute_root_volume.aws.size"),
    _at_creation("total_replicas", "nodes.compute"),
    _at_creation("total_min_replicas", "nodes.autoscale_compute.min_replicas"),
    _at_creation("total_max_replicas", "nodes.autoscale_compute.max_replicas"),
    Field("admin_credentials", "htpasswd.users.items", same=ignored, secret=True, encode=lambda user: [user]),
    Field("properties", same=contained, impact=NO_IMPACT),
    Field("aws_billing_account_id", "aws.billing_account_id", impact=NO_IMPACT),
)

# What `prune_settings` puts back. OCM fills in the platform's allowlist itself, so nothing clears that.
DEFAULTS: Doc = {
    **dict.fromkeys(("http_proxy", "https_proxy", "additional_trust_bundle", "termination_handler_queue_url"), ""),
    "no_proxy": [],
    "properties": {},
    "aws_additional_allowed_principals": [],
    "disable_workload_monitoring": False,
    **{f"registry_config.registry_sources.{kind}_registries": [] for kind in ("allowed", "blocked", "insecure")},
    "registry_config.allowed_registries_for_import": [],
    "registry_config.additional_trusted_ca": {},
}

HOSTED = (
    *_COMMON,
    _tags(limits=(limit.ascii_tags,), cautions=(limit.few_tags,)),
    _private(fixed=False),
    Field(
        "default_ingress_listening_method",
        "ingresses.items",
        same=ignored,
        encode=lambda at: [{"default": True, "listening": at}],
        decode=lambda _: None,
    ),
    Field("etcd_kms_key_arn", "aws.etcd_encryption.kms_key_arn", fixed=True),
    Field(
        "zero_egress",
        "properties.zero_egress",
        fixed=True,
        encode=lambda on: "true",
        decode=lambda text: text == "true",
    ),
    Field("no_cni", "network.type", fixed=True, encode=lambda on: "Other", decode=lambda kind: kind == "Other"),
    Field("external_auth_providers_enabled", "external_auth_config.enabled", fixed=True),
    Field("cloudwatch_audit_logging_role_arn", "aws.audit_log.role_arn", impact=NO_IMPACT),
    Field(
        "aws_additional_allowed_principals",
        "aws.additional_allowed_principals",
        same=same_items,
        impact=allowing,
        limits=(limit.PRINCIPAL,),
    ),
    Field(
        "termination_handler_queue_url", "aws.termination_handler_queue_url", impact=NO_IMPACT, limits=(limit.QUEUE,)
    ),
    Field("shared_vpc.vpc_endpoint_role_arn", "aws.vpc_endpoint_role_arn", fixed=True, limits=(limit.ROLE,)),
    Field(
        "shared_vpc.internal_communication_private_hosted_zone_id",
        "aws.hcp_internal_communication_hosted_zone_id",
        fixed=True,
    ),
    _registry("registry_sources.allowed_registries"),
    _registry("registry_sources.blocked_registries"),
    _registry("registry_sources.insecure_registries"),
    Field(
        "registry_config.allowed_registries_for_import",
        same=same_items,
        decode=lambda items: [
            {"domain_name": item["domain_name"], "insecure": bool(item.get("insecure"))} for item in items
        ],
        impact=REPLACES_NODES,
    ),
    Field(
        "registry_config.additional_trusted_ca",
        write_only=True,
        redacted=True,
        impact=REPLACES_NODES,
        limits=(limit.registry_certificates,),
    ),
    Field("registry_config.platform_allowlist_id", "registry_config.platform_allowlist.id", impact=REPLACES_NODES),
)

CLASSIC = (
    *_COMMON,
    _tags(cautions=(limit.ascii_tags,)),
    _private(fixed=True),
    Field("controlplane_role_arn", "aws.sts.instance_iam_roles.master_role_arn", fixed=True),
    _groups("infra"),
    _groups("control_plane"),
    _at_creation("default_labels", "nodes.compute_labels"),
    Field("disable_workload_monitoring", "disable_user_workload_monitoring", impact=NO_IMPACT),
)
