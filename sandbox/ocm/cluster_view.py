"""A cluster as a client reads it: with what OCM adds, and without what it hides."""

import copy

from flask import g

from . import versions
from .documents import Doc, dig
from .offerings import REGISTRY_ALLOWLIST
from .state import Cluster
from .web import flag

REDACTED = "REDACTED"
_ZERO_EGRESS_SERVICES = ("s3.dualstack", ".s3", "sts", "api.ecr", ".dkr.ecr")


def _domain(cluster: Cluster) -> str:
    return f"{cluster.doc['domain_prefix']}.{cluster.doc['dns']['base_domain']}"


def api_url(cluster: Cluster) -> str:
    if g.api_url_for:
        return str(g.api_url_for(cluster.id, cluster.name))
    return f"https://api.{_domain(cluster)}:{443 if cluster.hosted else 6443}"


def status(cluster: Cluster) -> Doc:
    return {
        "state": cluster.state,
        **({"description": cluster.description} if cluster.description else {}),
        "dns_ready": cluster.was_ready,
        "oidc_ready": "install" in cluster.logs,
        **({"current_compute": sum(pool.nodes for pool in cluster.pools.values())} if cluster.hosted else {}),
        "limited_support_reason_count": 0,
        "provision_error_code": "OCM3055" if cluster.provision_error else "",
        "provision_error_message": cluster.provision_error,
    }


def _add_zero_egress(shown: Doc) -> None:
    domains = [f"{service}.{shown['region']['id']}.amazonaws.com" for service in _ZERO_EGRESS_SERVICES]
    shown["aws"]["zero_egress"] = {"enabled": True}
    if flag("fetch_service_inquiries"):
        shown["aws"]["zero_egress"]["no_proxy_default_domains"] = domains
    if proxy := shown.get("proxy"):
        own = filter(None, proxy.get("no_proxy", "").split(","))
        proxy["no_proxy"] = ",".join(dict.fromkeys([*own, *domains]))


def _redact(shown: Doc) -> None:
    if shown.pop("additional_trust_bundle", ""):
        shown["additional_trust_bundle"] = REDACTED
    certificates = dig(shown, "registry_config.additional_trusted_ca", {})
    certificates.update(dict.fromkeys(certificates, REDACTED))


def view(cluster: Cluster) -> Doc:
    shown = copy.deepcopy(cluster.doc)
    upgrades = versions.upgrades(cluster.version, cluster.upgrade_channel)
    shown.update(
        kind="Cluster",
        href=cluster.href,
        status=status(cluster),
        openshift_version=cluster.version,
        version=versions.describe(cluster.version, cluster.channel_group, upgrades),
    )
    if not shown["fips"]:
        del shown["fips"]
    shown.setdefault("disable_user_workload_monitoring", False)
    shown["aws"].setdefault("audit_log", {"role_arn": ""})
    pools = ("node_pools", "NodePool") if cluster.hosted else ("machine_pools", "MachinePool")
    for path, kind in (
        pools,
        ("groups", "Group"),
        ("identity_providers", "IdentityProvider"),
        ("ingresses", "Ingress"),
    ):
        shown[path] = {"kind": f"{kind}ListLink", "href": f"{cluster.href}/{path}"}
    if cluster.was_ready:
        shown["api"]["url"] = api_url(cluster)
        apps = "apps.rosa" if cluster.hosted else "apps"
        shown["console"] = {"url": f"https://console-openshift-console.{apps}.{_domain(cluster)}"}
    if proxy := {name: value for name, value in shown.pop("proxy", {}).items() if value}:
        shown["proxy"] = proxy
    if shown["properties"].get("zero_egress") == "true":
        _add_zero_egress(shown)
    if "registry_config" in shown:
        allowlist = dig(shown, "registry_config.platform_allowlist.id") or REGISTRY_ALLOWLIST["id"]
        shown["registry_config"]["platform_allowlist"] = {"id": allowlist}
    if dig(shown, "auto_node.mode"):
        shown["auto_node"]["status"] = {"message": "", "node_count": 0}
    _redact(shown)
    return shown


def listed(cluster: Cluster) -> Doc:
    shown = view(cluster)
    del shown["version"]["available_channels"]
    return shown
