"""What the cluster modules do alone: the cluster, with its version, ingress, AutoNode and default pools."""

from __future__ import annotations

import dataclasses

from ..context import Context
from ..core.documents import Doc, Options, first_given, given
from ..ocm.cluster import AutoNode
from ..ocm.cluster_fields import listening
from ..ocm.cluster_ref import ClusterRef, find_cluster, search_clusters
from ..ocm.ingress import Ingress
from ..ocm.parts import ClusterApi
from ..ocm.pools import pool_class
from . import cluster, eligibility, upgrade
from .connect import api_of
from .pool_declarations import default_pools
from .pools import Pools


def facts(ref: ClusterRef) -> Doc:
    return {
        "id": ref.id,
        "name": ref.name,
        "state": ref.state,
        "hosted_control_plane": ref.hosted,
        "region": ref.region,
        "aws_account_id": ref.account,
        "version": ref.version,
        "channel": ref.channel,
        "channel_group": ref.channel_group,
        "available_upgrades": ref.available_upgrades,
        "availability_zones": ref.zones,
        "subnet_ids": ref.subnet_ids,
        "private": ref.private,
        "api_url": ref.api_url,
        "console_url": ref.console_url,
        "domain": ref.domain,
    }


def is_usable(ref: ClusterRef, options: Options) -> bool:
    """Whether this run gets to see the cluster ready."""
    return ref.state == "ready" or options.get("wait_for_create_complete") is not False


def ensure_ingress(context: Context, api: ClusterApi, options: Options) -> None:
    follows = None if options.get("private") is None else listening(options["private"])
    method = first_given(options.get("default_ingress_listening_method"), follows)
    if wanted := given({**(options.get("ingress") or {}), "listening_method": method}):
        ingress = Ingress(api, "default", wanted)
        ingress.scope = "ingress."
        context.run.ensure(ingress)


def ensure_autonode(context: Context, api: ClusterApi, options: Options) -> None:
    if wanted := given({option: options.get(option) for option in ("enable_autonode", "autonode_role_arn")}):
        context.run.ensure(AutoNode(api, wanted))


def present(context: Context, options: Options, *, hosted: bool) -> Doc:
    live = cluster.find_here(context, options["cluster_name"])
    options = {
        **options,
        "hosted_control_plane": hosted,
        **cluster.implied({**options, "region": context.aws.region}, live),
    }
    exact = eligibility.check_new_cluster(context, options) if live is None else options.get("openshift_version")
    ref = ClusterRef.of(cluster.ensure(context, {**options, "openshift_version": exact}, rehearse=True))
    if is_usable(ref, options):
        api = api_of(context, ref)
        if exact:
            reached = upgrade.control_plane(context, api, exact, options, variable="`openshift_version`")["version"]
            ref = api.cluster = dataclasses.replace(ref, version=reached)
        ensure_ingress(context, api, options)
        ensure_autonode(context, api, options)
        pools = Pools(context, api, {**options, "wait": options.get("wait_for_std_compute_nodes_complete")})
        pools.converge(default_pools(pools, options))
    return {"cluster": facts(ref)}


def absent(context: Context, options: Options) -> None:
    cluster.remove(context, options, cluster.find_here(context, options["cluster_name"]))


def info(context: Context, options: Options) -> Doc:
    if options.get("cluster"):
        found = list(filter(None, [find_cluster(context.ocm, options["cluster"])]))
    else:
        found = search_clusters(context.ocm, options.get("search"))
    clusters = []
    for document in sorted(found, key=lambda item: item["name"]):
        ref = ClusterRef.of(document)
        clusters.append({**facts(ref), "raw": document})
        if options.get("include_machine_pools"):
            clusters[-1]["machine_pools"] = api_of(context, ref).items(pool_class(ref).collection)
    return {"clusters": clusters}
