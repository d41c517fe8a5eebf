"""Pool sizes across a sleep: as they were, and the smallest that ROSA allows."""

from __future__ import annotations

from ...module_utils.core.documents import Doc, given
from ...module_utils.core.errors import Failure
from ...module_utils.ocm.pools import SIZE, default_names, least_nodes, most_nodes
from ...module_utils.operations.parts.pool_totals import fewest_untainted, is_full_size
from ...module_utils.operations.parts.pools import Pools


def sizes_of(pools: Pools) -> Doc:
    described = {name: pools.described(name) for name in pools.names()}
    return {name: given({option: pool.get(option) for option in SIZE}) for name, pool in described.items()}


def smallest(pools: Pools, awake: Doc) -> dict[str, int]:
    """Return every pool's replicas during a sleep.

    It goes by the sizes when `awake`, so that a second sleep chooses the same pools.
    """
    cluster = pools.api.cluster
    described = {name: pools.described(name) for name in pools.names()}
    floor = fewest_untainted(cluster)

    def can_stay(name: str) -> bool:
        pool = described[name]
        if pool.get("taints") or pool.get("image_type") == "Windows":
            return False
        return most_nodes(awake[name]) > 0 if cluster.hosted else least_nodes(awake[name]) >= floor

    def preference(name: str) -> tuple[bool, ...]:
        pool = described[name]
        is_small = not (cluster.hosted or is_full_size(pools.context, pool["instance_type"]))
        return is_small, pool["use_spot_instances"], not least_nodes(awake[name]), name not in default_names(cluster)

    ranked = sorted(filter(can_stay, described), key=preference)
    if not ranked:
        raise Failure(f"{cluster.name} has no untainted pool that can keep the {floor} nodes which OpenShift needs.")
    # One node in each of two pools, where they are as good, keeps nodes that already run.
    staying = [name for name in ranked if preference(name) == preference(ranked[0])][: floor if cluster.hosted else 1]
    return {name: floor // len(staying) if name in staying else 0 for name in described}
