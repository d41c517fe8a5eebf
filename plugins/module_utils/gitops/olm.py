"""Installing an operator through the Operator Lifecycle Manager."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.documents import UNKNOWN, Doc, dig, given
from ..core.errors import Failure, ServiceError
from ..core.plan import Change
from ..kube.objects import MARK, condition, manifest
from .applier import KubeApplier, in_git, name_of

_OLM = "operators.coreos.com/v1alpha1"
_PACKAGES = "/apis/packages.operators.coreos.com/v1/namespaces/openshift-marketplace/packagemanifests"
# The last is about any catalog of the cluster, also one that we do not use.
_TROUBLE = ("ResolutionFailed", "InstallPlanFailed", "BundleUnpackFailed", "CatalogSourcesUnhealthy")
_LOOKS_FOR_UPGRADE = 13  # about three minutes


@dataclass(frozen=True)
class Operator:
    package: str
    namespace: str
    catalog: str
    csv: str | None = None  # pins it
    own_namespace_only: bool = False


def subscription_to(applier: KubeApplier, package: str) -> Doc | None:
    """Return the package's Subscription from any namespace, since a second one would break the first."""
    return next((item for item in applier.items(_OLM, "Subscription") if dig(item, "spec.name") == package), None)


def install(applier: KubeApplier, operator: Operator) -> None:
    live = subscription_to(applier, operator.package)
    ours = live is None or (MARK in live["metadata"].get("annotations", {}) and not in_git(live))
    # After a pin moves, the status speaks of the old version until OLM has resolved the new one, and nothing says so.
    repinned = ours and live is not None and operator.csv not in (None, dig(live, "spec.startingCSV"))
    looks = _LOOKS_FOR_UPGRADE if repinned else 0
    if ours:
        _subscribe(applier, operator, live)

    def probe() -> str | None:
        nonlocal looks
        if (subscription := subscription_to(applier, operator.package)) is None:
            return "no subscription"
        approving = _approve(applier, subscription, operator.csv) if ours else None
        if state := approving or _state(applier, subscription):
            return state
        looks -= 1
        is_behind = dig(subscription, "status.installedCSV") != operator.csv
        return f"OLM has not offered {operator.csv} yet" if is_behind and looks >= 0 else None

    applier.wait(f"operator {operator.package}", probe)
    installed = dig(subscription_to(applier, operator.package), "status.installedCSV") if operator.csv else None
    if installed and installed != operator.csv and not (applier.run.planning and applier.run.outcome.has_work):
        why = "OLM offers no upgrade to it" if ours else "its subscription is someone else's"
        applier.run.warn(f"`gitops_csv`: {operator.csv} is wanted, but {installed} is installed and {why}.")


def _subscribe(applier: KubeApplier, operator: Operator, live: Doc | None) -> None:
    namespace, spec = operator.namespace, (live or {}).get("spec", {})
    unchanged = (spec.get("source"), spec.get("startingCSV")) == (operator.catalog, operator.csv)
    channel = spec.get("channel") if unchanged else _channel(applier, operator, spec.get("channel"))
    applier.namespace(namespace)
    if not applier.items("operators.coreos.com/v1", "OperatorGroup", namespace):  # two make every install fail
        targets = {"targetNamespaces": [namespace]} if operator.own_namespace_only else {}
        applier.keep(manifest("operators.coreos.com/v1", "OperatorGroup", namespace, namespace, spec=targets))
    wanted = {
        "name": operator.package,
        "channel": channel,
        "source": operator.catalog,
        "sourceNamespace": "openshift-marketplace",
        "installPlanApproval": "Manual" if operator.csv else "Automatic",
        "startingCSV": operator.csv,
    }
    applier.keep(manifest(_OLM, "Subscription", operator.package, namespace, spec=given(wanted)))


def _channel(applier: KubeApplier, operator: Operator, present: str | None) -> str:
    """Return the channel to subscribe to: the present one or else the default, unless a pin needs another.

    The zero-egress mirror has only the catalog's default.
    """
    package: Doc = {}

    def probe() -> str | None:
        query = {"labelSelector": f"catalog={operator.catalog}", "fieldSelector": f"metadata.name={operator.package}"}
        try:
            found = applier.kube.request("GET", _PACKAGES, query=query).get("items") if applier.kube else None
        except ServiceError as error:
            if error.status not in (404, 503):  # the package server runs on the workers
                raise
            return str(error)
        package.update(found[0]["status"] if found else {})
        return None if package else "the catalog does not list it; see `operator_catalog`"

    state = probe()
    if not applier.run.planning:
        applier.run.wait(f"{operator.package} in catalog {operator.catalog}", state, probe, applier.minutes)
    if not package:
        return UNKNOWN
    versions = {item["name"]: [csv["name"] for csv in item.get("entries") or ()] for item in package["channels"]}
    for channel in (present, package["defaultChannel"], *sorted(versions, reverse=True)):
        if channel in versions and (not operator.csv or not versions[channel] or operator.csv in versions[channel]):
            return str(channel)
    offered = ", ".join(versions[package["defaultChannel"]][:5])
    raise Failure(f"`gitops_csv`: catalog {operator.catalog} has no {operator.csv}. Its default channel has {offered}.")


def _approve(applier: KubeApplier, subscription: Doc, csv: str | None) -> str | None:
    """Approve the subscription's InstallPlan, and return a state to show while a pinned version installs.

    With a pin, only the plan that holds it is approved. The plan after that one is an upgrade.
    """
    name, namespace = dig(subscription, "status.installPlanRef.name"), subscription["metadata"]["namespace"]
    if csv and dig(subscription, "status.installedCSV") == csv:
        return None
    plan = applier.get(_OLM, "InstallPlan", name, namespace) if name else None
    if plan is None or (csv and csv not in plan["spec"]["clusterServiceVersionNames"]):
        return None
    if not plan["spec"].get("approved"):
        change = Change(
            "update", "InstallPlan", f"{namespace}/{name}", {"approved": False}, {"approved": True}, impacts=[]
        )
        # OLM makes the InstallPlan only once the Subscription is written.
        subscribing = Change("update", "Subscription", f"{namespace}/{subscription['metadata']['name']}", impacts=[])
        with applier.run.as_part_of(subscribing):
            applier.run.note(change)
        if not applier.run.planning:
            applier.api.patch(_OLM, "InstallPlan", name, namespace, {"spec": {"approved": True}})
    return (_trouble(subscription) or f"installing {csv}") if csv else None


def _state(applier: KubeApplier, subscription: Doc) -> str | None:
    installed = dig(subscription, "status.installedCSV")
    if not installed:
        return _trouble(subscription) or dig(subscription, "status.state") or "resolving"
    csv = applier.get(_OLM, "ClusterServiceVersion", installed, subscription["metadata"]["namespace"])
    if csv is None:
        return f"{installed} is not there yet"
    phase, message = dig(csv, "status.phase"), dig(csv, "status.message")
    return None if phase == "Succeeded" else f"{name_of(csv)} is {phase or 'Pending'}: {message or 'no message'}"


def _trouble(subscription: Doc) -> str | None:
    """Return the subscription's most telling error condition. These often pass, so they are not failures."""
    found = (item for kind in _TROUBLE if (item := condition(subscription, kind)).get("status") == "True")
    return next((f"{item['type']}: {item.get('message', '')}" for item in found), None)
