"""The fields of a cluster: their shapes, which can change, and which belong to one topology."""

import re

from . import htpasswd
from .autoscaler import CLASSIC_AUTOSCALER
from .ingresses import INGRESS
from .log_forwarders import FORWARDER
from .machine_pools import AUTOSCALING
from .shapes import (
    COUNT,
    DRAIN_PERIOD,
    LABELS,
    LISTENING,
    METADATA_TOKENS,
    OPTIONAL_ROLE_ARN,
    ROLE_ARN,
    TAGS,
    TEXT,
    MapOf,
    Shape,
    dns_label,
)

_ACCOUNT_ID = re.compile(r"^\d{12}$")
_KEY_ARN = re.compile(r"^$|^arn:aws(-us-gov)?:kms:[a-z0-9-]+:\d{12}:key/.+")
_LOGIN_PART = r"[^\s/:#?\[\]@!$&'()*+,;=]*"
_PROXY = rf"({_LOGIN_PART}(:{_LOGIN_PART})?@)?[^\s/@:][^\s/@]*/?"
_BYPASSED = r"(\d+(\.\d+){3}(/\d\d?)?|[^,]?([a-z0-9][a-z0-9-]*\.)+[a-z0-9][a-z0-9-]+)"
_STS = {
    "enabled": (True,),
    "role_arn!": ROLE_ARN,
    "support_role_arn!": ROLE_ARN,
    "instance_iam_roles!": {"worker_role_arn!": ROLE_ARN, "master_role_arn": OPTIONAL_ROLE_ARN},
    "operator_role_prefix": re.compile(r"^[\w+=,.@-]{1,32}$"),
    "operator_iam_roles": [{"name!": str, "namespace!": str, "role_arn!": ROLE_ARN}],
    "oidc_config": {"id!": str},
    "external_id": re.compile(r"^[\w+=,.@:/-]{2,1224}$"),
    "auto_mode": bool,
    "managed_policies": bool,
}
_AWS = {
    "account_id!": _ACCOUNT_ID,
    "billing_account_id": _ACCOUNT_ID,
    "sts!": _STS,
    "subnet_ids": [TEXT],
    "private_link": bool,
    "ec2_metadata_http_tokens": METADATA_TOKENS,
    "kms_key_arn": _KEY_ARN,
    "etcd_encryption": {"kms_key_arn": _KEY_ARN},
    "tags": TAGS,
    "audit_log": {"role_arn": OPTIONAL_ROLE_ARN},
    "auto_node": {"role_arn": ROLE_ARN},
    "additional_allowed_principals": [re.compile(r"^arn:aws(-us-gov)?:iam::\d{12}:.+")],
    "additional_compute_security_group_ids": [str],
    "additional_infra_security_group_ids": [str],
    "additional_control_plane_security_group_ids": [str],
    "termination_handler_queue_url": re.compile(r"^$|^https://[^\s@?#]+$"),
    "private_hosted_zone_id": TEXT,
    "private_hosted_zone_role_arn": ROLE_ARN,
    "hcp_internal_communication_hosted_zone_id": TEXT,
    "vpc_endpoint_role_arn": ROLE_ARN,
}
CLUSTER = Shape(
    {
        "name!": dns_label(54),
        "domain_prefix": dns_label(15),
        "product!": {"id!": ("rosa",)},
        "cloud_provider": {"id": ("aws",)},
        "flavour": {"id": ("osd-4",)},
        "region!": {"id!": str},
        "hypershift": {"enabled": bool},
        "multi_az": bool,
        "managed": (True,),
        "billing_model": ("standard", "marketplace-aws"),
        "ccs": {"enabled": (True,), "disable_scp_checks": bool},
        "version": {"id": str, "channel_group": ("stable", "eus", "fast", "candidate", "nightly")},
        "channel": str,
        "properties!": MapOf(str),
        "api": {"listening": LISTENING},
        "dns": {"base_domain": str},
        "network": {
            "type": ("OVNKubernetes", "Other"),
            "machine_cidr": str,
            "service_cidr": str,
            "pod_cidr": str,
            "host_prefix": range(23, 27),
        },
        "nodes": {
            "compute": COUNT,
            "autoscale_compute": AUTOSCALING,
            "compute_machine_type": {"id!": str},
            "compute_root_volume": {"aws": {"size": int}},
            "compute_labels": LABELS,
            "availability_zones": [str],
        },
        "aws!": _AWS,
        "fips": bool,
        "etcd_encryption": bool,
        "proxy": {
            "http_proxy": re.compile(rf"^$|^http://{_PROXY}$"),
            "https_proxy": re.compile(rf"^$|^https?://{_PROXY}$"),
            "no_proxy": re.compile(rf"^$|^{_BYPASSED}(,{_BYPASSED})*$"),
        },
        "additional_trust_bundle": str,
        "registry_config": {
            "registry_sources": {
                "allowed_registries": [TEXT],
                "blocked_registries": [TEXT],
                "insecure_registries": [TEXT],
            },
            "allowed_registries_for_import": [{"domain_name!": TEXT, "insecure": bool}],
            "additional_trusted_ca": MapOf(str),
            "platform_allowlist": {"id": str},
        },
        "auto_node": {"mode": ("enabled", "disabled")},
        "external_auth_config": {"enabled": bool},
        "htpasswd": htpasswd.USERS,
        "ingresses": {"items!": [INGRESS]},
        "control_plane": {"log_forwarders": {"items!": [FORWARDER]}},
        "autoscaler": CLASSIC_AUTOSCALER,
        "disable_user_workload_monitoring": bool,
        "node_drain_grace_period": DRAIN_PERIOD,
    }
)

MUTABLE = (
    "additional_trust_bundle",
    "api.listening",
    "auto_node.mode",
    "aws.additional_allowed_principals",
    "aws.audit_log",
    "aws.auto_node",
    "aws.billing_account_id",
    "aws.termination_handler_queue_url",
    "channel",
    "disable_user_workload_monitoring",
    "node_drain_grace_period",
    "properties",
    "proxy",
    "registry_config",
    "version.channel_group",
)
HOSTED_ONLY = (
    "auto_node.mode",
    "aws.additional_allowed_principals",
    "aws.audit_log.role_arn",
    "aws.auto_node.role_arn",
    "aws.etcd_encryption.kms_key_arn",
    "aws.hcp_internal_communication_hosted_zone_id",
    "aws.termination_handler_queue_url",
    "aws.vpc_endpoint_role_arn",
    "control_plane.log_forwarders.items",
    "external_auth_config.enabled",
    "properties.zero_egress",
    "registry_config",
)
CLASSIC_ONLY = (
    "autoscaler",
    "aws.additional_control_plane_security_group_ids",
    "aws.additional_infra_security_group_ids",
    "aws.sts.instance_iam_roles.master_role_arn",
    "ccs.disable_scp_checks",
    "disable_user_workload_monitoring",
    "node_drain_grace_period",
    "nodes.compute_labels",
)
SEARCHABLE = (
    "aws.sts.instance_iam_roles.master_role_arn",
    "aws.sts.instance_iam_roles.worker_role_arn",
    "aws.sts.oidc_config.id",
    "aws.sts.oidc_endpoint_url",
    "aws.sts.operator_iam_roles.role_arn",
    "aws.sts.role_arn",
    "aws.sts.support_role_arn",
    "cloud_provider.id",
    "creation_timestamp",
    "domain_prefix",
    "external_id",
    "hypershift.enabled",
    "id",
    "name",
    "product.id",
    "properties.*",
    "region.id",
    "state",
)
