"""A pool with `per_zone`, as the pools that it stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ...core.documents import Options
from ...core.problems import Problem, invalid
from ...ocm.cluster_ref import ClusterRef
from ...options.items import Item
from ...options.tables.pools import POOL


def pool_names(pool: Options, cluster: ClusterRef) -> list[str]:
    """List the names in the order of the zones' names, which no edit to the inventory can change."""
    if not pool["per_zone"]:
        return [pool["name"]]
    return [f"{pool['name']}-{number}" for number in range(len(cluster.zones))]


def expanded(items: Iterable[Item], cluster: ClusterRef) -> Iterator[Item]:
    """Yield the items, with one for each zone in the place of a `per_zone` one. Messages still name the entry."""
    for item in items:
        if not item.options["per_zone"]:
            yield item
            continue
        for name, zone in zip(pool_names(item.options, cluster), cluster.zones, strict=True):
            yield Item(name, {**item.options, "name": name, "availability_zone": zone}, item.is_present, item.scope)


def problems(items: list[Item], cluster: ClusterRef) -> Iterator[Problem]:
    """Refuse the names that OCM would reject, and those that another entry has too."""
    counts = Counter(name for item in items for name in pool_names(item.options, cluster))
    rule = POOL["name"]
    limits = [*rule.limits, *filter(None, [rule.hcp if cluster.hosted else rule.classic])]
    for item in (item for item in items if item.options["per_zone"]):
        path, names = item.scope.path("per_zone"), pool_names(item.options, cluster)
        if not names:
            yield invalid(path, f"OCM lists no zone for {cluster.name}.")
        if twice := [name for name in names if counts[name] > 1]:
            yield invalid(path, f"stands for {', '.join(twice)}, which `machine_pools` also lists. Remove one.")
        if item.is_present and any(text for name in names for limit in limits for text in limit(name)):
            yield invalid(path, f"makes the name {names[-1]}, which is too long for a pool. Choose a shorter one.")
