"""Advanced Cluster Management: making a hub, importing a spoke into it, and removing the spoke again."""

from __future__ import annotations

import base64

from ..core.documents import Doc, Options, dig
from ..core.errors import Failure
from ..core.impacts import WIDENS_ACCESS
from ..core.plan import Change
from ..kube.objects import MARK, condition, manifest
from . import olm
from .applier import KubeApplier, name_of
from .argocd import APPLICATION
from .argocd import NAMESPACE as ARGO_NAMESPACE

_DOMAIN = "open-cluster-management.io"
_NAMESPACE = "open-cluster-management"
_HUB = (f"operator.{_DOMAIN}/v1", "MultiClusterHub")
_CLUSTER = (f"cluster.{_DOMAIN}/v1", "ManagedCluster")
_SET_BINDING = (f"cluster.{_DOMAIN}/v1beta2", "ManagedClusterSetBinding")
_PLACEMENT = (f"cluster.{_DOMAIN}/v1beta1", "Placement")
_ADD_ON = (f"addon.{_DOMAIN}/v1alpha1", "ManagedClusterAddOn")
_GITOPS_CLUSTER = (f"apps.{_DOMAIN}/v1beta1", "GitOpsCluster")
_KLUSTERLET_CONFIG = (f"config.{_DOMAIN}/v1alpha1", "KlusterletConfig")
_KLUSTERLET = (f"operator.{_DOMAIN}/v1", "Klusterlet")
_SPOKES = "all-spoke-clusters"
_HUB_MINUTES = 30


def make_hub(applier: KubeApplier, catalog: str, *, hosted: bool) -> None:
    olm.install(applier, olm.Operator("advanced-cluster-management", _NAMESPACE, catalog, own_namespace_only=True))
    if not applier.items(*_HUB):  # a cluster can have only one
        applier.keep(manifest(*_HUB, "multiclusterhub", _NAMESPACE, spec={}))

    def state() -> str | None:
        status = dig(next(iter(applier.items(*_HUB)), None), "status") or {}
        # Error, Paused and UpdatingBlocked can last, and only the conditions say why (multiclusterhub-operator).
        reasons = [item["message"] for item in status.get("conditions") or () if item.get("message")]
        phase = status.get("phase") or "Pending"
        return None if phase == "Running" else "; ".join([phase, *reasons])

    applier.wait("the MultiClusterHub", state, _HUB_MINUTES)
    _prepare_for_spokes(applier, hosted=hosted)


def _prepare_for_spokes(hub: KubeApplier, *, hosted: bool) -> None:
    def webhook() -> str | None:
        subsets = dig(hub.get("v1", "Endpoints", "ocm-webhook", "multicluster-engine"), "subsets") or ()
        return None if any(subset.get("addresses") for subset in subsets) else "nothing serves it"

    kinds = (_CLUSTER, _SET_BINDING, _PLACEMENT, _ADD_ON, _GITOPS_CLUSTER)
    hub.wait_for_kinds("ACM on the hub", *kinds, minutes=_HUB_MINUTES)
    hub.wait("ACM's webhook on the hub", webhook, _HUB_MINUTES)
    hub.provide(manifest(*_SET_BINDING, "global", ARGO_NAMESPACE, spec={"clusterSet": "global"}))
    placement = {
        "predicates": [{"requiredClusterSelector": {"labelSelector": {"matchLabels": {"acm": "spoke"}}}}],
        # Otherwise a spoke that is briefly out of reach drops out, and its applications are deleted.
        "tolerations": [
            {"key": f"cluster.{_DOMAIN}/{taint}", "operator": "Exists"} for taint in ("unreachable", "unavailable")
        ],
    }
    hub.provide(manifest(*_PLACEMENT, _SPOKES, ARGO_NAMESPACE, spec=placement))
    if hosted:  # its API has a public certificate, which the cluster's own authority did not sign
        trust = {"hubKubeAPIServerConfig": {"serverVerificationStrategy": "UseSystemTruststore"}}
        hub.provide(manifest(*_KLUSTERLET_CONFIG, "global", spec=trust))


def attach(spoke: KubeApplier, hub: KubeApplier, wanted: Options) -> None:
    name = wanted["name"]
    # Where the hub syncs a repository, ACM may still be on its way from there.
    if not hub.run.planning and not (hub.api.serves(*_CLUSTER) or hub.items(*_HUB) or hub.items(*APPLICATION)):
        raise Failure(f"`acm_hub`: {wanted['hub']} has no ACM. Give that cluster `acm_mode` hub, and run it first.")
    _prepare_for_spokes(hub, hosted=wanted["hub_is_hosted"])
    hub.namespace(name)
    labels = {**wanted["labels"], "acm": "spoke", "name": name}
    hub.keep(manifest(*_CLUSTER, name, labels=labels, spec={"hubAcceptsClient": True}))
    agent = {"installNamespace": "open-cluster-management-agent-addon"}
    hub.provide(manifest(*_ADD_ON, "application-manager", name, spec=agent))
    registration = {
        "argoServer": {"cluster": "local-cluster", "argoNamespace": ARGO_NAMESPACE},
        "placementRef": {"apiVersion": _PLACEMENT[0], "kind": _PLACEMENT[1], "name": _SPOKES},
    }
    hub.provide(manifest(*_GITOPS_CLUSTER, f"{name}-gitops", ARGO_NAMESPACE, spec=registration))

    def holds(kind: str) -> bool:
        return condition(hub.get(*_CLUSTER, name), kind).get("status") == "True"

    if not (holds("ManagedClusterJoined") and spoke.items(*_KLUSTERLET)):
        _install_agent(spoke, hub, name)

    def state() -> str | None:
        if not holds("ManagedClusterJoined"):
            return "not joined; the spoke's nodes must be able to reach the hub's API"
        return None if holds("ManagedClusterConditionAvailable") else "joined, not yet available"

    hub.wait(f"{name} on hub {wanted['hub']}", state)


def _install_agent(spoke: KubeApplier, hub: KubeApplier, name: str) -> None:
    """Apply the hub's import manifests to the spoke.

    They hold credentials, so they count as one change, with nothing shown.
    """
    spoke.run.note(Change("create", "ACM agent", f"on {name}", after={"name": "klusterlet"}, impacts=[WIDENS_ACCESS]))
    if spoke.run.planning:
        return
    import yaml  # it comes with the Kubernetes client

    files: Doc = {}

    def state() -> str | None:
        files.update(dig(hub.get("v1", "Secret", f"{name}-import", name), "data") or {})
        return None if "import.yaml" in files else "not made yet"

    hub.wait(f"the import secret of {name}", state)
    for text in (files.get("crdsv1.yaml") or files.get("crds.yaml") or "", files["import.yaml"]):
        try:
            documents = [item for item in yaml.safe_load_all(base64.b64decode(text)) if item]
        except yaml.YAMLError:  # its message would quote the credentials
            raise Failure(f"Secret {name}-import on the hub does not hold valid YAML.") from None
        for document in documents:
            spoke.api.apply(document, strict=False)


def detach(hub: KubeApplier, name: str) -> None:
    live = hub.get(*_CLUSTER, name)
    if live is not None and MARK not in live["metadata"].get("annotations", {}):
        hub.run.outcome.kept.append(f"ManagedCluster {name} on the hub, which someone else imported")
        return
    hub.drop(*_GITOPS_CLUSTER, f"{name}-gitops", ARGO_NAMESPACE)
    hub.drop(*_ADD_ON, "application-manager", name)
    hub.drop(*_CLUSTER, name)
    # ACM takes its agents off the spoke first, which it can only do while that still runs.
    hub.wait(f"the removal of {name} from its hub", lambda: "detaching" if hub.get(*_CLUSTER, name) else None)
    selector = f"argocd.argoproj.io/secret-type=cluster,apps.{_DOMAIN}/cluster-name={name}"
    for secret in hub.items("v1", "Secret", ARGO_NAMESPACE, selector):
        hub.drop("v1", "Secret", name_of(secret), ARGO_NAMESPACE, shared=True)
    hub.drop("v1", "Namespace", name)
