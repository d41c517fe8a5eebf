"""The cluster's own settings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from ...core.files import is_pem
from ...core.limits import Limit, between, matches, must
from ...core.quoting import shown
from ...ocm.cluster_limits import shown_address
from ...ocm.cluster_ref import MARK
from ...ocm.upgrades import NOTICE
from ...ocm.versions import CHANNEL, CHANNEL_GROUPS
from ..limits import ACCOUNT_ID, MINUTES, cidr, url_login, version
from ..option import CLASSIC, HCP, Option, Table, items, once_by, strings

_RESERVED_PROPERTIES = (MARK, "rosa_creator_arn", "zero_egress")


def _starts_with(*schemes: str) -> Limit:
    # rosa CLI, pkg/ocm/helpers.go
    def check(url: str) -> Iterator[str]:
        if not re.fullmatch(rf"({'|'.join(schemes)})\S+", url):
            yield f"{shown_address(url)} must start with {' or '.join(schemes)}, and have no spaces."

    return check


def _registry_sources(sources: Mapping[str, Any]) -> Iterator[str]:
    # rhcs provider, tests/e2e/cluster_edit_test.go
    blocked = sources["blocked_registries"] or ()
    if blocked and sources["allowed_registries"]:
        yield f"allowed and blocked registries exclude each other, and it blocks {shown(blocked)}."
    for registry in (item for item in sources["insecure_registries"] or () if item in blocked):
        yield f"{shown(registry)} cannot be both blocked and insecure."


def _not_reserved(properties: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"{key} is set for you." for key in properties if key in _RESERVED_PROPERTIES)


def start_time(text: str) -> Iterator[str]:
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        start = None
    if start is None or start.tzinfo is None or start < datetime.now(UTC) + NOTICE:
        yield f"{text!r} must be a time with its zone, such as 2030-01-31T02:00:00Z, at least 7 minutes ahead."


VERSIONS = Table(
    "Versions",
    openshift_version=Option(
        "str",
        'In quotes. "4.20" is its newest patch at creation, and the newest of all if not given. Only a higher exact '
        "version or minor upgrades.",
        limits=(version,),
    ),
    channel_group=Option("str", "Where versions come from. stable at creation if not given.", choices=CHANNEL_GROUPS),
    channel=Option(
        "str",
        "A channel such as stable-4.20, instead of the group.",
        limits=(matches(CHANNEL.pattern, "a channel such as stable-4.20"),),
        excludes=("channel_group",),
    ),
    upgrade_acknowledgements_for=strings(
        'The minors, such as "4.21", whose upgrade gates you agree to.', limits=(version,)
    ),
).in_inventory()

UPGRADE_AT = Option("str", "Only schedule the next hop, for this time. It needs its zone, as in 2030-01-31T02:00:00Z.")

PRIVACY = Table(
    "Privacy",
    private=Option("bool", "Whether the API is private. True at creation if not given. Fixed at creation on Classic."),
    default_ingress_listening_method=Option(
        "str",
        "Whether applications are public. It follows the API if not given, but an internal one "
        "goes public only in the run that makes the API public.",
        choices=("internal", "external"),
    ),
).in_inventory()

# The sizes, and `host_prefix` below: rosa CLI, tests/e2e/test_rosacli_cluster.go.
RANGES = Table(
    "Ranges",
    machine_cidr=Option(
        "str", "The nodes' range. The VPC's at creation if not given.", fixed=True, limits=(cidr(16, 25),)
    ),
    service_cidr=Option("str", "172.30.0.0/16 at creation if not given.", fixed=True, limits=(cidr(1, 24),)),
    pod_cidr=Option("str", "10.128.0.0/14 at creation if not given.", fixed=True, limits=(cidr(1, 21),)),
).in_inventory()

SHARED_VPC = Table(
    "SharedVpc",
    route53_role_arn=Option("str", "The owner's role for the hosted zones."),
    ingress_private_hosted_zone_id=Option("str", "The zone for ingress."),
    vpc_endpoint_role_arn=Option("str", "The owner's role for the VPC endpoint. HCP only."),
    internal_communication_private_hosted_zone_id=Option("str", "The zone for the control plane. HCP only."),
)

_REGISTRY_CONFIG = Table(
    "RegistryConfig",
    registry_sources=Option(
        "dict",
        "For pulls and pushes.",
        options=Table(
            "RegistrySources",
            allowed_registries=strings("Only these."),
            blocked_registries=strings("All but these."),
            insecure_registries=strings("These need no valid TLS."),
        ),
        limits=(_registry_sources,),
    ),
    allowed_registries_for_import=items(
        "Where users may import images from.",
        Table(
            "ImportRegistry",
            domain_name=Option("str", "The registry.", required=True),
            insecure=Option("bool", "It needs no valid TLS.", default=False),
        ),
        repeats=once_by("domain_name"),
    ),
    additional_trusted_ca=Option("dict", "PEM certificates by registry host."),
    platform_allowlist_id=Option("str", "OCM's list of the registries that the platform needs."),
)

# What only one kind has, and the shapes of the proxy's options: rosa CLI, cmd/create/cluster/cmd.go.
CLUSTER = Table(
    "ClusterSettings",
    VERSIONS,
    PRIVACY,
    RANGES,
    aws_billing_account_id=Option(
        "str",
        "The account that pays for ROSA. If not given, the caller's for a new HCP cluster outside GovCloud.",
        limits=(ACCOUNT_ID,),
    ),
    properties=Option("dict", "OCM properties to add to the cluster.", limits=(_not_reserved,)),
    fips=Option("bool", "FIPS mode, which brings etcd encryption. GovCloud forces it.", fixed=True),
    etcd_encryption=Option(
        "bool", "Encrypt etcd. On HCP this takes a key, which is made if none is given.", fixed=True
    ),
    zero_egress=Option(
        "bool", "No route to the internet, and endpoints for what the features need.", only=HCP, fixed=True
    ),
    ec2_metadata_http_tokens=Option(
        "str",
        "IMDSv2 on the default pools. Required at creation if not given.",
        choices=("required", "optional"),
        fixed=True,
    ),
    host_prefix=Option(
        "int", "The size of each node's pod range. 23 at creation if not given.", fixed=True, limits=(between(23, 26),)
    ),
    http_proxy=Option(
        "str",
        "The cluster's proxy for HTTP.",
        clearable=True,
        limits=(_starts_with("http://"), url_login),
    ),
    https_proxy=Option(
        "str",
        "The cluster's proxy for HTTPS.",
        clearable=True,
        limits=(_starts_with("http://", "https://"), url_login),
    ),
    no_proxy=strings(
        "Hosts and ranges that bypass the proxy.",
        clearable=True,
        limits=(must(lambda hosts: "*" not in hosts, "cannot be *."),),
    ),
    additional_trust_bundle=Option(
        "str",
        "PEM certificates that the nodes trust.",
        clearable=True,
        limits=(must(is_pem, "must be the text of PEM certificates, not a path."),),
    ),
    domain_prefix=Option(
        "str",
        "The first label of the cluster's domain, of up to 15 characters.",
        fixed=True,
        # rosa CLI, pkg/ocm/helpers.go
        limits=(matches(r"[a-z]([-a-z0-9]{0,13}[a-z0-9])?", "up to 15 lower-case letters, digits and dashes"),),
    ),
    base_dns_domain=Option("str", "A reserved domain to borrow.", fixed=True),
    enable_termination_protection=Option(
        "bool", "OCM refuses to delete the cluster until this is set to false. Neither destroy nor sleep lifts it."
    ),
    enable_autonode=Option(
        "bool", "AutoNode (Karpenter), with its role and tags. It cannot be switched off again.", only=HCP
    ),
    aws_additional_compute_security_group_ids=strings("Further security groups for the default pools.", fixed=True),
    aws_additional_infra_security_group_ids=strings(
        "Further security groups for the infrastructure nodes.", only=CLASSIC, fixed=True
    ),
    aws_additional_control_plane_security_group_ids=strings(
        "Further security groups for the control plane.", only=CLASSIC, fixed=True
    ),
    aws_additional_allowed_principals=strings(
        "ARNs that may connect to the API's endpoint service.", only=HCP, clearable=True
    ),
    termination_handler_queue_url=Option(
        "str", "An SQS queue with notices of spot interruptions.", only=HCP, clearable=True
    ),
    disable_workload_monitoring=Option("bool", "Switch off monitoring of user projects.", only=CLASSIC),
    registry_config=Option("dict", "Which image registries the cluster uses.", options=_REGISTRY_CONFIG, only=HCP),
    shared_vpc=Option("dict", "For a VPC that another account shares.", options=SHARED_VPC, fixed=True),
    no_cni=Option("bool", "Install no network plugin. Nodes are then not waited for.", only=HCP, fixed=True),
    wait_for_create_complete=Option(
        "bool", "False returns at once, and leaves what needs a ready cluster to a later run.", default=True
    ),
    wait_for_std_compute_nodes_complete=Option("bool", "Wait until the pools have their nodes.", default=True),
).in_inventory()

DELETION = Table(
    "Deletion",
    destroy_timeout=Option("float", "Minutes to wait for the uninstall.", default=60, limits=(MINUTES,)),
    disable_waiting_in_destroy=Option(
        "bool", "Start the uninstall and return. IAM, the network and what ROSA leaves in it stay.", default=False
    ),
).in_inventory()

ADDRESSES = Table(
    "Addresses",
    enable_persistent_dns_domain=Option(
        "bool", "Reserve a domain, so that the addresses stay the same when the cluster is built again."
    ),
    api_endpoint_allowed_cidrs=strings(
        "Ranges outside the VPC that may reach the private API endpoint.", only=HCP, clearable=True, limits=(cidr(),)
    ),
).in_inventory()
