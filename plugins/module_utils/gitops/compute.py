"""The cluster's nodes: waiting for the first worker, and draining Karpenter's."""

from __future__ import annotations

from ..core.documents import dig
from ..kube.objects import condition
from .applier import KubeApplier, name_of
from .argocd import APPLICATION

_POOL, _CLAIM = ("karpenter.sh/v1", "NodePool"), ("karpenter.sh/v1", "NodeClaim")


def await_workers(applier: KubeApplier) -> None:
    """Wait for one worker. A cluster that autoscales may have no second one until something needs it."""

    def state() -> str | None:
        nodes = applier.items("v1", "Node", labels="node-role.kubernetes.io/worker")
        is_ready = any(condition(node, "Ready").get("status") == "True" for node in nodes)
        return None if is_ready else f"0 of {len(nodes)} are ready"

    applier.wait("worker nodes", state)


def drain_karpenter(applier: KubeApplier) -> None:
    """Delete Karpenter's node pools, and wait for their nodes to go.

    Its instances are in no machine pool, so they would outlive the cluster and hold its subnets.
    """

    def state() -> str | None:
        if pools := applier.items(*_POOL):
            # On every look, since Argo CD puts back a pool, and a parent Application its child's policy.
            _stop_syncing(applier)
            for pool in pools:
                applier.drop(*_POOL, name_of(pool), shared=True)
        claims = applier.items(*_CLAIM)
        return f"{len(pools)} node pools and {len(claims)} nodes are left" if pools or claims else None

    applier.wait("Karpenter's nodes to go", state)


def _stop_syncing(applier: KubeApplier) -> None:
    for application in applier.items(*APPLICATION):
        # A hub's Applications for other clusters bring back nothing here.
        destination = application["spec"].get("destination", {})
        local = destination.get("name") == "in-cluster" or "kubernetes.default.svc" in destination.get("server", "")
        if local and dig(application, "spec.syncPolicy.automated") is not None:
            manual = {"spec": {"syncPolicy": {"automated": None}}}
            applier.api.patch(*APPLICATION, name_of(application), application["metadata"]["namespace"], manual)
