"""Stands in for Advanced Cluster Management on a hub."""

from collections.abc import Iterable

import yaml

from . import argo, crds, kinds
from .admin import Doc
from .store import Store, conditions, decoded

_AGENT = "open-cluster-management-agent"
_BOOTSTRAP_SECRET = "bootstrap-hub-kubeconfig"
_HUB_KINDS = (
    kinds.MANAGED_CLUSTER,
    kinds.CLUSTER_SET,
    kinds.SET_BINDING,
    kinds.PLACEMENT,
    kinds.ADD_ON,
    kinds.GITOPS_CLUSTER,
    kinds.KLUSTERLET_CONFIG,
)


def reconcile(store: Store, others: Iterable[Store]) -> None:
    store.define(kinds.HUB)
    for hub in store.all(kinds.HUB):
        if "status" not in hub:
            store.set_status(kinds.HUB, hub, phase="Installing")
            return
        store.define(*_HUB_KINDS)
        subsets = [{"addresses": [{"ip": "10.128.0.10"}], "ports": [{"port": 8000}]}]
        store.add(kinds.ENDPOINTS, "ocm-webhook", "multicluster-engine", subsets=subsets)
        store.set_status(kinds.HUB, hub, phase="Running")
        for cluster in store.all(kinds.MANAGED_CLUSTER):
            _admit(store, cluster, others)


def _admit(store: Store, cluster: Doc, others: Iterable[Store]) -> None:
    name, credential = cluster["metadata"]["name"], f"hub-credential-{cluster['metadata']['uid']}"
    store.add(kinds.SECRET, f"{name}-import", name, stringData=_import_files(name, credential))
    agents = (decoded(other.get(kinds.SECRET, _BOOTSTRAP_SECRET, _AGENT)) for other in others if _runs(other, name))
    if not (cluster["spec"].get("hubAcceptsClient") and {"kubeconfig": credential} in agents):
        return
    joined = conditions("ManagedClusterJoined", "ManagedClusterConditionAvailable")
    store.set_status(kinds.MANAGED_CLUSTER, cluster, conditions=joined)
    if store.all(kinds.GITOPS_CLUSTER, argo.NAMESPACE) and store.all(kinds.PLACEMENT, argo.NAMESPACE):
        labels = {"argocd.argoproj.io/secret-type": "cluster", "apps.open-cluster-management.io/cluster-name": name}
        secret = f"{name}-application-manager-cluster-secret"
        store.add(kinds.SECRET, secret, argo.NAMESPACE, {"labels": labels}, stringData={"name": name})


def _runs(store: Store, name: str) -> bool:
    return any(item["spec"]["clusterName"] == name for item in store.all(kinds.KLUSTERLET))


def _import_files(name: str, credential: str) -> dict[str, str]:
    objects = [
        kinds.NAMESPACE.new(_AGENT),
        kinds.SECRET.new(_BOOTSTRAP_SECRET, {"namespace": _AGENT}, stringData={"kubeconfig": credential}),
        kinds.KLUSTERLET.new("klusterlet", spec={"clusterName": name, "namespace": _AGENT}),
    ]
    return {
        "crds.yaml": "\n---\n" + yaml.safe_dump(crds.open_ended(kinds.KLUSTERLET)),
        "import.yaml": "\n---\n" + yaml.safe_dump_all([*objects, None]),
    }
