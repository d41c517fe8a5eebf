"""The rules for a cluster's fields that hold both at creation and afterwards."""

import re

from . import versions
from .cloud import tags_of
from .cluster_fields import CLASSIC_ONLY, HOSTED_ONLY
from .documents import Doc, dig
from .errors import require
from .offerings import allowlists
from .shapes import check_certificates
from .state import Cluster


def account_role_arns(sts: Doc) -> list[str]:
    return [sts["role_arn"], sts["support_role_arn"], *filter(None, sts["instance_iam_roles"].values())]


def check_role_versions(cluster: Cluster, version: str) -> None:
    """The permissions of Classic account roles belong to a minor version, which a tag records."""
    needed = versions.minor(version)
    for arn in account_role_arns(cluster.doc["aws"]["sts"]):
        tag = re.match(r"\d+\.\d+", tags_of(cluster.account.role(arn)).get("rosa_openshift_version", ""))
        require(
            tag and versions.minor(tag[0]) >= needed,
            f"Role '{arn}' is not compatible with version {versions.line(version)}: upgrade it",
        )


def _check_proxy(cluster: Cluster, proxy: Doc) -> None:
    has_url = proxy.get("http_proxy") or proxy.get("https_proxy")
    require(has_url or not proxy.get("no_proxy"), "Attribute 'proxy.no_proxy' needs 'http_proxy' or 'https_proxy'")
    require(cluster.footprint or not has_url, "A proxy needs a cluster in an existing VPC")


def _check_registries(config: Doc) -> None:
    sources = config.get("registry_sources", {})
    for name, registries in sources.items():
        require(len(set(registries)) == len(registries), f"Attribute '{name}' has a duplicated registry")
    blocked = set(sources.get("blocked_registries", []))
    require(not (blocked and sources.get("allowed_registries")), "Give allowed or blocked registries, not both")
    require(blocked.isdisjoint(sources.get("insecure_registries", [])), "A registry can't be blocked and insecure")
    domains = [registry["domain_name"] for registry in config.get("allowed_registries_for_import", [])]
    require(len(set(domains)) == len(domains), "Attribute 'allowed_registries_for_import' has a duplicate domain")
    allowlist = dig(config, "platform_allowlist.id")
    require(allowlist in (None, "", *allowlists()), f"Registry allowlist '{allowlist}' not found")
    for host, pem in config.get("additional_trusted_ca", {}).items():
        check_certificates(pem, f"additional_trusted_ca.{host}")


def check_settings(cluster: Cluster, sent: Doc, result: Doc) -> None:
    """Check the `sent` fields of a POST or PATCH, which would leave the cluster as `result`."""
    account = cluster.account
    for path in CLASSIC_ONLY if cluster.hosted else HOSTED_ONLY:
        topology = "hosted" if cluster.hosted else "Classic"
        require(not dig(sent, path), f"Attribute '{path}' is not supported on {topology} clusters")
    creator = result["properties"].get("rosa_creator_arn", "")
    require(creator.startswith("arn:"), "Property 'rosa_creator_arn' is required")
    _check_proxy(cluster, result.get("proxy", {}))
    _check_registries(result.get("registry_config", {}))
    if pem := sent.get("additional_trust_bundle"):
        check_certificates(pem, "additional_trust_bundle")
        require(cluster.footprint, "A trust bundle needs a cluster in an existing VPC")
    if billing := dig(sent, "aws.billing_account_id"):
        linked = billing in account.settings.billing_accounts
        require(linked, f"Billing account {billing} is not linked to the organization at the AWS marketplace")
    if queue := dig(sent, "aws.termination_handler_queue_url"):
        require(account.region in queue, f"The queue must be in region '{account.region}'")
    for path in ("aws.audit_log.role_arn", "aws.auto_node.role_arn"):
        if arn := dig(sent, path):
            account.role(arn)
    aws = result["aws"]
    if cluster.hosted and "vpc_endpoint_role_arn" in aws:
        shared = {aws["vpc_endpoint_role_arn"], aws["private_hosted_zone_role_arn"]}
        allowed = shared <= set(aws.get("additional_allowed_principals", []))
        require(allowed, "Both shared VPC roles must be among 'aws.additional_allowed_principals'")
