"""The limits on a cluster's pools together: the nodes that must stay, the most there may be, and AWS's quotas."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from ...aws import quotas
from ...context import Context
from ...core.documents import Doc, Options, dig
from ...core.problems import Problem, blocked, invalid
from ...ocm.cluster_ref import ClusterRef
from ...ocm.pools import Pool, least_nodes, most_nodes, size_text
from ...ocm.versions import order
from ..cluster.instance_types import machine_types
from ..cluster.lookup import is_assumed_gone

_FULL_SIZE = {"cpu.value": 4, "memory.value": 16 * 2**30}  # of an m5.xlarge
# Classic's control plane and infrastructure nodes run in the account too: (one zone, three zones).
_CLASSIC_VCPUS = (32, 36)


@dataclass(frozen=True)
class Step:
    """One pool's values before and after a change. A side is empty if the pool is not there."""

    pool: Pool
    before: Doc
    after: Doc

    def problem(self, bound: str, text: str) -> Problem:
        """Blame the pool's size, of which `bound` counts if it autoscales."""
        if not self.after:
            parents, text = self.pool.scope.parents, f"{self.pool} cannot go. {text}"
            return invalid(parents, text) if parents else blocked(text)
        option = bound if self.after["replicas"] is None else "replicas"
        return self.pool.invalid(option, f"{self.pool} would have {size_text(self.after)} of {self.kind}. {text}")

    @property
    def kind(self) -> str:
        return str(self.after["instance_type"])

    @property
    def new_nodes(self) -> int:
        """Return how many nodes are sure to come, or to go if it is negative."""
        running = self.before and max(least_nodes(self.before), dig(self.pool.document, "status.current_replicas") or 0)
        return max(least_nodes(self.after), min(running or 0, most_nodes(self.after))) - (running or 0)


def fewest_untainted(cluster: ClusterRef) -> int:
    """Return the nodes that OpenShift's own workloads need."""
    return 2 if cluster.hosted or len(cluster.zones) == 1 else 3


def untainted(cluster: ClusterRef, values: Options) -> int:
    """Return what a pool counts towards those: its maximum on HCP, and its minimum on Classic."""
    return 0 if values.get("taints") else most_nodes(values) if cluster.hosted else least_nodes(values)


def is_full_size(context: Context, instance_type: str) -> bool:
    """Tell whether Classic lets the pool that runs OpenShift's own workloads have this type."""
    known = machine_types(context.ocm).get(instance_type)
    return known is None or all(dig(known, path) >= least for path, least in _FULL_SIZE.items())


def floor_problems(context: Context, cluster: ClusterRef, steps: list[Step], staying: list[Doc]) -> Iterable[Problem]:
    """Demand the untainted nodes: between the pools on HCP, and in one pool on Classic."""
    # Red Hat's console, machinePoolsHelper.ts; rhcs provider, tests/e2e/classic_machine_pool_test.go
    floor = fewest_untainted(cluster)

    def is_enough(values: Doc) -> bool:
        return untainted(cluster, values) >= floor

    def is_able(values: Doc) -> bool:
        return is_enough(values) and is_full_size(context, values["instance_type"])

    if cluster.hosted:
        is_met = sum(untainted(cluster, values) for values in staying) >= floor
        text = f"The pools must keep at least {floor} untainted nodes between them"
    else:  # a cluster that was built on a smaller type may stay on one
        needs_size = any(is_able(step.before) for step in steps)
        is_met = any(map(is_able if needs_size else is_enough, staying))
        size = " of 4 vCPUs and 16 GiB or more" * needs_size
        text = f"One pool must keep at least {floor} untainted nodes{size}, counting its minimum"
    if is_met or not staying:
        return
    step = max(steps, key=lambda step: untainted(cluster, step.before) - untainted(cluster, step.after))
    text += ", for OpenShift's own workloads."
    if step.after.get("taints") and not step.before.get("taints"):
        keys = ", ".join(taint["key"] for taint in step.after["taints"])
        yield step.pool.invalid("taints", f"{step.pool} cannot take {keys}. {text}")
    elif smaller := next(
        (other for other in steps if other.after and is_enough(other.after) and not cluster.hosted), None
    ):
        yield smaller.pool.invalid("instance_type", f"{smaller.kind} is too small. {text}")
    else:
        yield step.problem("max_replicas" if cluster.hosted else "min_replicas", text)


def ceiling_problems(cluster: ClusterRef, steps: list[Step], final: list[Doc]) -> Iterable[Problem]:
    """Refuse the first step that takes the cluster past its most nodes, even if a later one would bring it back."""
    # rosa CLI, pkg/machinepool/helper.go and tests/e2e/hcp_machine_pool_test.go
    is_old = cluster.exists and cluster.version and order(cluster.version) < order("4.14.14")
    limit, at_end = 500 if cluster.hosted else 180 if is_old else 249, sum(map(most_nodes, final))
    growths = [most_nodes(step.after) - most_nodes(step.before) for step in steps]
    total = at_end - sum(growths)
    for step, growth in zip(steps, growths, strict=True):
        total += growth
        if growth > 0 and total > limit:
            text = f"The pools may have at most {limit} nodes between them, counting each one's maximum, not {total}."
            first = " Pools grow before others shrink or go, so make room in a run of its own." * (at_end <= limit)
            yield step.problem("max_replicas", text + first)
            return


def check_quotas(context: Context, cluster: ClusterRef, steps: list[Step]) -> None:
    """Check the account's quotas of vCPUs against the nodes that are sure to come."""
    if is_assumed_gone(context):  # its nodes still count as in use
        return
    needs: defaultdict[quotas.Quota, list[tuple[int, Step]]] = defaultdict(list)
    # A reservation's instances counted from when it was made, and a pool goes only once the new nodes are there.
    for step in (step for step in steps if step.after and step.new_nodes):
        quota = quotas.vcpu_quota(step.kind, spot=step.after["use_spot_instances"])
        if quota and not step.after.get("capacity_reservation_id"):
            vcpus = int(dig(machine_types(context.ocm).get(step.kind), "cpu.value") or 0)
            needs[quota].append((vcpus * step.new_nodes, step))
        elif not quota and step.new_nodes > 0:
            context.run.outcome.unchecked.append(f"the quota of vCPUs for {step.kind}")
    own = 0 if cluster.hosted or cluster.exists else _CLASSIC_VCPUS[len(cluster.zones) > 1]
    for quota in dict.fromkeys([*needs, quotas.VCPUS]):
        needed = sum(count for count, _step in needs[quota]) + (own if quota == quotas.VCPUS else 0)
        largest = max(needs[quota], key=lambda need: need[0], default=None)
        blame = partial(largest[1].problem, "min_replicas") if largest else blocked
        quotas.check_quota(context.run, context.aws, quota, max(0, needed), "ask for fewer or smaller nodes", blame)
