"""The pools that come with a cluster, which the default_ options shape."""

from __future__ import annotations

from ...core.documents import UNKNOWN, Doc, dig, first_given, given, with_prefix
from ...core.problems import Scope
from ...ocm import cluster_fields
from ...ocm.cluster_ref import ClusterRef
from ...ocm.parts import ClusterApi
from ...ocm.pools import SIZE, default_names, pool_class
from ...options.tables.pools import SHAPE
from ...options.types import DefaultPools
from .pools import Declared, Pools


def default_size(options: DefaultPools | None, zones: int) -> Doc:
    """Return the default pool's size in each zone, at creation."""
    low, high = (2, 4) if zones == 1 else (1, 2)
    if options is None:
        return {"min_replicas": low, "max_replicas": high}
    if options["default_replicas"] is not None:
        return {"replicas": options["default_replicas"]}
    written_low, written_high = options["default_min_replicas"], options["default_max_replicas"]
    low = first_given(written_low, min(low, first_given(written_high, low)))
    return {"min_replicas": low, "max_replicas": first_given(written_high, max(low, high))}


def default_pools(pools: Pools, options: DefaultPools) -> list[Declared]:
    """Return the pools that came with the cluster, found by name: which one is in which zone is OCM's choice."""
    cluster = pools.api.cluster
    written = {name: value for name, value in given(with_prefix(options, "default_")).items() if name in SHAPE}
    if cluster.state != "ready" and not pools.names():
        _expect(pools, written, default_size(options, len(cluster.zones)))
    wanted = {**_in_total(cluster, written), "version": options["default_machine_pool_version"]}
    size, version = _in_total(cluster, default_size(options, len(cluster.zones))), ("default_machine_pool_version",)
    return [
        Declared(name, wanted, Scope(prefix="default_"), cluster.zones, version_path=version, default_size=size)
        for name in pools.names()
        if name in default_names(cluster)
    ]


def keeps_first_groups(api: ClusterApi, live: Doc) -> bool:
    """Tell whether the cluster's document can still say which further security groups its first nodes had.

    OCM reads them from the default pool, so they go when that does: rhcs provider, pull request 412.
    """
    if dig(live, "aws.additional_compute_security_group_ids") or api.cluster.state != "ready":
        return True
    return any(pool["id"] in default_names(api.cluster) for pool in api.items(pool_class(api.cluster).collection))


def _expect(pools: Pools, written: Doc, size: Doc) -> None:
    """Predict what the create call asks for. The rest is applied once the cluster is ready, as an update."""
    cluster = pools.api.cluster
    sent = {field.option for field in (cluster_fields.HOSTED if cluster.hosted else cluster_fields.CLASSIC)}
    values = {
        "instance_type": cluster_fields.INSTANCE_TYPE,
        **{name: value for name, value in written.items() if f"default_{name}" in sent},
        **_in_total(cluster, size),
        **({"subnet_id": UNKNOWN} if cluster.hosted else {"availability_zones": cluster.zones}),
    }
    for name in default_names(cluster):
        pools.expect(name, values)


def _in_total(cluster: ClusterRef, per_zone: Doc) -> Doc:
    """Turn counts per zone into the pool's own. Classic has one default pool across all zones."""
    factor = 1 if cluster.hosted else len(cluster.zones)
    return {option: value * factor if option in SIZE else value for option, value in per_zone.items()}
