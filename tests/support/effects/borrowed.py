"""Clusters that stand on what someone else made: an HCP one in a shared VPC, and a Classic one."""

from tests.support import world
from tests.support.effects.cases import Mentioned, Planned, Scene, Sent, Story
from tests.support.effects.hosted import CLUSTER, EDIT, FORWARDER, INGRESS, POOL, SCALER
from tests.support.effects.logins import EXTERNAL_AUTH
from tests.support.lender import Lender

CLASSIC_POOL = "POST .*/machine_pools$"


def prepare(box, *, hosted):
    box.ocm.settings.autonode_floor = "4.20"
    lender = Lender(box)
    network, roles = lender.network, lender.account_roles("lent", hosted=hosted)
    oidc = lender.oidc()
    workloads = lender.workload_roles(oidc) if hosted else {}
    return {
        **network,
        **{f"subnet_{zone}": subnet for zone, subnet in zip("abc", network["private_subnet_ids"], strict=True)},
        **roles,
        **workloads,
        **lender.shared_vpc(),
        **{f"{use}_key": lender.key() for use in ("volume", "etcd", "efs")},
        **{f"{use}_group": lender.security_group(use) for use in ("compute", "infra", "control", "pool")},
        "oidc": oidc["oidc_config_id"],
        "domain": world.ocm(box, "POST", "/dns_domains", {"cluster_arch": "hcp" if hosted else "classic"})["id"],
        "pem": world.certificate(),
    }


def _role(kind, path):
    return Sent(f"{kind}_role_arn", f"<{kind}>", CLUSTER, f"aws.sts.{path}")


_POOLS = {f"machine_pools.{label}.replicas": 1 for label in ("by-id", "by-index", "by-zone")}
SHARED = Scene(
    {**_POOLS, "multi_az": None, "public_subnet_ids": "<public_subnet_ids>", "enable_efs": True}
    | dict.fromkeys(("enable_control_plane_log_forwarding", "control_plane_log_cloudwatch_enabled"), True),
    [
        Sent("private_subnet_ids", "<private_subnet_ids>", CLUSTER, "aws.subnet_ids[:3]"),
        Sent("public_subnet_ids", "<public_subnet_ids>", CLUSTER, "aws.subnet_ids[3:]"),
        Sent("default_ingress_listening_method", "external", CLUSTER, "ingresses.items[0].listening"),
        _role("installer", "role_arn"),
        _role("support", "support_role_arn"),
        _role("worker", "instance_iam_roles.worker_role_arn"),
        Sent("oidc_config_id", "<oidc>", CLUSTER, "aws.sts.oidc_config.id"),
        Sent("kms_key_arn", "<volume_key>", CLUSTER, "aws.kms_key_arn"),
        Sent("etcd_kms_key_arn", "<etcd_key>", CLUSTER, "aws.etcd_encryption.kms_key_arn"),
        Sent("efs_kms_key_arn", "<efs_key>", "CreateFileSystem", "KmsKeyId"),
        Sent("enable_autonode", True, EDIT, "auto_node.mode", "enabled"),
        Sent("autonode_role_arn", "<autonode>", EDIT, "aws.auto_node.role_arn"),
        Sent("cloudwatch_audit_logging_role_arn", "<audit_logging>", CLUSTER, "aws.audit_log.role_arn"),
        Sent("control_plane_log_forwarding_role_arn", "<log_distribution>", FORWARDER, "cloudwatch.log_distribution_role_arn"),
        Sent("base_dns_domain", "<domain>", CLUSTER, "dns.base_domain"),
        Sent("shared_vpc.route53_role_arn", "<route53_role_arn>", CLUSTER, "aws.private_hosted_zone_role_arn"),
        Sent("shared_vpc.vpc_endpoint_role_arn", "<vpc_endpoint_role_arn>", CLUSTER, "aws.vpc_endpoint_role_arn"),
        Sent("shared_vpc.ingress_private_hosted_zone_id", "<ingress_private_hosted_zone_id>", CLUSTER, "aws.private_hosted_zone_id"),
        Sent("shared_vpc.internal_communication_private_hosted_zone_id", "<internal_communication_private_hosted_zone_id>", CLUSTER, "aws.hcp_internal_communication_hosted_zone_id"),
        Sent("aws_additional_compute_security_group_ids", ["<compute_group>"], CLUSTER, "aws.additional_compute_security_group_ids"),
        Sent("no_cni", True, CLUSTER, "network.type", "Other"),
        Sent("registry_config.registry_sources.blocked_registries", ["docker.io"], CLUSTER, "registry_config.registry_sources.blocked_registries"),
        Sent("default_replicas", 2, CLUSTER, "nodes.compute", 6),
        Sent("machine_pools.by-id.subnet_id", "<subnet_b>", POOL, "id == 'by-id' && subnet"),
        Sent("machine_pools.by-index.subnet_index", 2, POOL, "id == 'by-index' && subnet", "<subnet_c>"),
        Sent("machine_pools.by-zone.availability_zone", "us-east-1b", POOL, "id == 'by-zone' && subnet", "<subnet_b>"),
        Sent("machine_pools.by-id.additional_security_group_ids", ["<pool_group>"], POOL, "aws_node_pool.additional_security_group_ids"),
        *EXTERNAL_AUTH,
        Planned("vpc_id", "vpc-0123456789abcdef0", "must be of one VPC"),
        Planned("vpc_cidr", "10.7.0.0/16", "rosa_vpc_cidr: has no effect"),
        Planned("availability_zones", ["us-east-1a"], "rosa_availability_zones: has no effect"),
        Planned("external_auth_providers.a.state", "absent", "- external authentication provider entra"),
    ],
)  # fmt: skip


def _scaler(option, value, path=None, *expected):
    return Sent(f"autoscaler_{option}", value, SCALER, path or option, *expected)


def _ingress(option, value):
    return Sent(f"ingress.{option}", value, INGRESS, option)


CLASSIC_BUILT = Scene(
    {
        **_POOLS,
        **{f"{kind}_role_arn": f"<{kind}>" for kind in ("installer", "support", "worker")},
        "private_subnet_ids": "<private_subnet_ids>",
        "public_subnet_ids": "<public_subnet_ids>",
        "private": False,
        "multi_az": None,
    },
    [
        Sent("hosted_control_plane", False, CLUSTER, "[hypershift, multi_az]", [None, True]),
        _role("controlplane", "instance_iam_roles.master_role_arn"),
        Sent("aws_billing_account_id", "210987654321", CLUSTER, "aws.billing_account_id"),
        Sent("managed_oidc", False, "POST .*/oidc_configs", "managed"),
        Sent("channel", "stable-4.21", CLUSTER, "channel"),
        Sent("etcd_encryption", True, CLUSTER, "etcd_encryption"),
        Sent("disable_workload_monitoring", True, CLUSTER, "disable_user_workload_monitoring"),
        Sent("default_labels", {"tier": "base"}, CLUSTER, "nodes.compute_labels"),
        Sent("default_ingress_listening_method", "internal", INGRESS, "listening"),
        Sent("aws_additional_infra_security_group_ids", ["<infra_group>"], CLUSTER, "aws.additional_infra_security_group_ids"),
        Sent("aws_additional_control_plane_security_group_ids", ["<control_group>"], CLUSTER, "aws.additional_control_plane_security_group_ids"),
        _ingress("load_balancer_type", "classic"),
        _ingress("route_selectors", {"route": "internal"}),
        _ingress("excluded_namespaces", ["stage"]),
        _ingress("route_wildcard_policy", "WildcardsAllowed"),
        _ingress("route_namespace_ownership_policy", "InterNamespaceAllowed"),
        _ingress("component_routes.oauth.hostname", "oauth.example.com"),
        _ingress("component_routes.oauth.tls_secret_ref", "oauth-tls"),
        _scaler("balance_similar_node_groups", True),
        _scaler("balancing_ignored_labels", ["zone"]),
        _scaler("skip_nodes_with_local_storage", False),
        _scaler("ignore_daemonsets_utilization", True),
        _scaler("log_verbosity", 4),
        _scaler("min_cores", 8, "resource_limits.cores.min"),
        _scaler("max_cores", 200, "resource_limits.cores.max"),
        _scaler("min_memory", 16, "resource_limits.memory.min"),
        _scaler("max_memory", 800, "resource_limits.memory.max"),
        _scaler("gpus.a.type", "nvidia.com/gpu", "resource_limits.gpus[0].type"),
        _scaler("gpus.a.min", 1, "resource_limits.gpus[0].range.min"),
        _scaler("gpus.a.max", 4, "resource_limits.gpus[0].range.max"),
        _scaler("scale_down_enabled", True, "scale_down.enabled"),
        _scaler("scale_down_utilization_threshold", 0.4, "scale_down.utilization_threshold", "0.400000"),
        _scaler("scale_down_unneeded_time", "11m", "scale_down.unneeded_time"),
        _scaler("scale_down_delay_after_add", "12m", "scale_down.delay_after_add"),
        _scaler("scale_down_delay_after_delete", "13m", "scale_down.delay_after_delete"),
        _scaler("scale_down_delay_after_failure", "14m", "scale_down.delay_after_failure"),
        Sent("machine_pools.wide.multi_availability_zone", True, CLASSIC_POOL, "[id, subnets || availability_zones]", ["wide", None]),
        Sent("machine_pools.wide.min_replicas", 3, CLASSIC_POOL, "autoscaling.min_replicas"),
        Sent("machine_pools.wide.max_replicas", 9, CLASSIC_POOL, "autoscaling.max_replicas"),
        Sent("machine_pools.wide.disk_size", 150, CLASSIC_POOL, "root_volume.aws.size"),
        Sent("machine_pools.wide.tags", {"cost": "42"}, CLASSIC_POOL, "aws.tags"),
        Sent("machine_pools.wide.use_spot_instances", True, CLASSIC_POOL, "type(aws.spot_market_options)", "object"),
        Sent("machine_pools.wide.max_spot_price", 0.5, CLASSIC_POOL, "aws.spot_market_options.max_price"),
        Sent("machine_pools.by-id.subnet_id", "<subnet_b>", CLASSIC_POOL, "subnets[0]"),
        Sent("machine_pools.by-id.additional_security_group_ids", ["<pool_group>"], CLASSIC_POOL, "aws.additional_security_group_ids"),
        Sent("machine_pools.by-index.subnet_index", 2, CLASSIC_POOL, "availability_zones", ["us-east-1c"]),
        Sent("machine_pools.by-zone.availability_zone", "us-east-1b", CLASSIC_POOL, "availability_zones[0]"),
        Mentioned("kubelet_configs.all.pod_pids_limit", 8192, "POST .*/kubelet_config$", "8192"),
    ],
)  # fmt: skip

BORROWED = Story([SHARED], lambda box: prepare(box, hosted=True))
CLASSIC = Story([CLASSIC_BUILT], lambda box: prepare(box, hosted=False))
