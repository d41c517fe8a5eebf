"""Stands in for the Operator Lifecycle Manager and Red Hat's catalog."""

from collections.abc import Collection
from typing import NamedTuple

from packaging.version import Version

from .admin import Doc
from .kinds import CSV, INSTALL_PLAN, OPERATOR_GROUP, PACKAGE, SUBSCRIPTION
from .store import Store, conditions

GITOPS, EFS, ACM = "openshift-gitops-operator", "aws-efs-csi-driver-operator", "advanced-cluster-management"

_MARKETPLACE = "openshift-marketplace"
# The default channel comes first, and so does each channel's newest version.
_CHANNELS = {
    GITOPS: {"latest": ["1.20.1", "1.19.2", "1.19.1"], "gitops-1.18": ["1.18.3"], "gitops-1.17": ["1.17.2"]},
    EFS: {"stable": ["4.20.0"]},
    ACM: {"release-2.15": ["2.15.1"]},
}


class Catalog(NamedTuple):
    name: str
    further_gitops_versions: Collection[str] = ()

    @property
    def packages(self) -> dict[str, dict[str, list[str]]]:
        gitops = dict(_CHANNELS[GITOPS])
        for version in sorted(self.further_gitops_versions):
            channel = f"gitops-{version.rpartition('.')[0]}"
            gitops[channel] = sorted([*gitops.get(channel, ()), version], key=Version, reverse=True)
        return _CHANNELS | {GITOPS: gitops}

    def versions(self, package: str, channel: str | None) -> list[str]:
        channels = self.packages.get(package, {})
        return [f"{package}.v{version}" for version in channels.get(channel or next(iter(channels), ""), [])]


def publish(store: Store, catalog: Catalog) -> None:
    for package, channels in catalog.packages.items():
        listed = [
            {"name": name, "entries": [{"name": csv} for csv in catalog.versions(package, name)]} for name in channels
        ]
        status = {"catalogSource": catalog.name, "defaultChannel": next(iter(channels)), "channels": listed}
        store.add(PACKAGE, package, _MARKETPLACE, {"labels": {"catalog": catalog.name}}, status=status)


def reconcile(store: Store, catalog: Catalog) -> set[str]:
    """Returns the packages whose operators run."""
    return {item["spec"]["name"] for item in store.all(SUBSCRIPTION) if _advance(store, item, catalog)}


def _advance(store: Store, subscription: Doc, catalog: Catalog) -> bool:
    spec, namespace = subscription["spec"], subscription["metadata"]["namespace"]
    offered = catalog.versions(spec["name"], spec.get("channel"))
    installed = subscription.get("status", {}).get("installedCSV")
    target = offered[0] if installed and offered else spec.get("startingCSV") or next(iter(offered), "")
    # OLM's schema requires a time.
    stamp = {"lastUpdated": subscription["metadata"]["creationTimestamp"]}
    if target not in offered or (spec["source"], spec["sourceNamespace"]) != (catalog.name, _MARKETPLACE):
        message = f"constraints not satisfiable: no operators found in package {spec['name']} in {spec['source']}"
        store.set_status(
            SUBSCRIPTION, subscription, conditions=conditions("ResolutionFailed", message=message), **stamp
        )
    elif target != installed:
        approval = spec.get("installPlanApproval", "Automatic")
        wanted = {"approval": approval, "approved": approval == "Automatic", "clusterServiceVersionNames": [target]}
        plan = store.add(INSTALL_PLAN, f"install-{target}", namespace, spec=wanted)
        status: Doc = {"installPlanRef": {"name": f"install-{target}", "namespace": namespace}, "conditions": None}
        if plan["spec"]["approved"]:
            install = {"strategy": "deployment", "spec": {"deployments": []}}
            store.add(CSV, target, namespace, spec={"displayName": spec["name"], "install": install})
            status |= {"installedCSV": target, "state": "AtLatestKnown"}
        store.set_status(SUBSCRIPTION, subscription, **{"state": "UpgradePending", **status, **stamp})
    csv = store.get(CSV, installed, namespace) if installed else None
    if csv is None:
        return False
    problem = _group_problem(spec["name"], store.all(OPERATOR_GROUP, namespace))
    store.set_status(CSV, csv, phase="Failed" if problem else "Succeeded", message=problem or "install completed")
    return not problem


def _group_problem(package: str, groups: list[Doc]) -> str:
    if len(groups) != 1:
        return f"csv in namespace with {len(groups)} operatorgroups"
    own_namespace = bool(groups[0].get("spec", {}).get("targetNamespaces"))
    return "" if own_namespace == (package == ACM) else "InstallModeType not supported"
