"""Reading what Argo CD says of an Application, waiting for its sync, and starting a failed one again."""

from __future__ import annotations

import re

from ..core.documents import Doc, dig, given
from ..core.errors import Failure, ServiceError
from ..core.plan import Change
from ..kube.client import FIELD_MANAGER
from ..kube.objects import covers
from .applier import KubeApplier
from .argocd import APPLICATION, NAMESPACE

_REFRESH = "argocd.argoproj.io/refresh"
# Sightings of an error, each after a refresh, before it counts as final: half a minute, or five minutes.
_SIGHTINGS, _SIGHTINGS_OF_DISTRUST = 5, 17
_DISTRUST = re.compile("knownhosts:|Host key verification failed|x509:|SSL certificate problem|certificate verif")
_UNKNOWN_KIND = re.compile("could not find the requested resource|Kubernetes API could not find")
_SHOWN_RESOURCES = 5


def restart_if_failed(applier: KubeApplier, name: str) -> None:
    """Start a sync that has run out of retries again.

    Argo CD never does for the same revision, whatever else has been mended (argo-cd, autoSync in appcontroller.go).
    """
    live = applier.get(*APPLICATION, name, NAMESPACE)
    policy = dig(live, "spec.syncPolicy") or {}
    automated = policy.get("automated")
    if live is None or not _gave_up(live) or automated is None or automated.get("enabled") is False:
        return
    subject, why = f"of Application {NAMESPACE}/{name}", "the last one failed"
    applier.run.note(Change("create", "sync", subject, after={"application": name}, impacts=[], summary=why))
    if applier.run.planning:
        return
    sync = given({"prune": automated.get("prune"), "syncOptions": policy.get("syncOptions")})
    operation = given({"initiatedBy": {"username": FIELD_MANAGER}, "sync": sync, "retry": policy.get("retry")})

    def probe() -> str | None:
        now = applier.get(*APPLICATION, name, NAMESPACE)
        if now is None or not _gave_up(now):
            return None
        # As SetAppOperation in util/argo/argo.go: only while there is no other, and without the last one's state.
        unchanged = {"resourceVersion": now["metadata"]["resourceVersion"]}
        changes = {"metadata": unchanged, "operation": operation, "status": {"operationState": None}}
        try:
            applier.api.patch(*APPLICATION, name, NAMESPACE, changes)
        except ServiceError as error:
            if error.status != 409:
                raise
            return "Argo CD is writing to it"
        return None

    applier.wait(f"a new sync {subject}", probe)


def await_sync(applier: KubeApplier, name: str, *, adds_trust: bool) -> None:
    """Wait until the Application is synced and healthy. `adds_trust` says that we give a host key or an authority."""
    sightings, left_over = 0, list[str]()

    def probe() -> str | None:
        nonlocal sightings, left_over
        if (live := applier.get(*APPLICATION, name, NAMESPACE)) is None:
            return "missing"
        if _REFRESH in live["metadata"].get("annotations", {}):
            return "refreshing"
        if (error := _error(live)) is None or applier.run.planning:
            sightings, left_over = 0, list(map(_title, _left_over(live)))
            return error or _state(live)
        # Argo CD keeps an error for minutes after its cause is fixed. "Unavailable" is its own parts starting.
        sightings += "code = Unavailable" not in error
        # Both reach it through a mounted ConfigMap, which takes minutes (argo-cd, private-repositories.md).
        if sightings >= (_SIGHTINGS_OF_DISTRUST if adds_trust and _DISTRUST.search(error) else _SIGHTINGS):
            raise Failure(f"Argo CD cannot sync Application {name}. {error}\n{_remedy(error)}")
        applier.api.patch(*APPLICATION, name, NAMESPACE, {"metadata": {"annotations": {_REFRESH: "hard"}}})
        return error

    applier.wait(f"Application {name}", probe)
    if left_over:
        applier.run.outcome.kept.append(
            f"{_some(left_over, ', ')}, which Git no longer has. Application {name} does not prune that, and so "
            "stays OutOfSync. See `gitops_auto_prune`"
        )


def _error(live: Doc) -> str | None:
    for item in dig(live, "status.conditions") or ():
        is_refusal = item["type"] == "SyncError" and "wipe out all resources" in item.get("message", "")
        if is_refusal or item["type"] in ("ComparisonError", "InvalidSpecError"):
            return f"{item['type']}: {item.get('message')}"
    return f"SyncError: {_last_sync(live)}" if _gave_up(live) else None


def _remedy(error: str) -> str:
    if _DISTRUST.search(error):
        advice = "Give the host's `ssh_known_hosts` or `ca` in `gitops_repositories`."
    elif _UNKNOWN_KIND.search(error):
        # The Application's own option of that name counts from Argo CD 3.1 (controller/sync.go).
        advice = (
            "Check that something installs that kind. Before OpenShift GitOps 1.18, an object whose kind arrives "
            "during the sync also needs the annotation argocd.argoproj.io/sync-options: "
            "SkipDryRunOnMissingResource=true."
        )
    elif error.startswith("SyncError") and "wipe out" not in error:
        advice = "Fix that, in Git or in the cluster."
    else:
        advice = (
            "Check `gitops_git_repo_url`, `gitops_git_path`, `gitops_git_target_revision` and "
            "`gitops_repositories`, and that the cluster can reach the repository."
        )
    return f"{advice} Then run the same command again."


def _state(live: Doc) -> str | None:
    spec, compared = live["spec"], dig(live, "status.sync.comparedTo") or {}
    pairs = [(spec[key], compared.get(key)) for key in ("source", "sources") if key in spec]
    if not all(covers(wanted, seen) and covers(seen, wanted) for wanted, seen in pairs):
        return "not compared with Git yet"  # the status still speaks of the last revision
    sync, health = dig(live, "status.sync.status"), dig(live, "status.health.status")
    if _is_synced(live) and health == "Healthy":
        return None
    ailing = [
        f"{_title(item)} is {state}"
        for item in dig(live, "status.resources") or ()
        if (state := dig(item, "health.status")) not in (None, "Healthy")
    ]
    return "; ".join(filter(None, (f"{sync}, {health}", "" if _is_synced(live) else _last_sync(live), _some(ailing))))


def _gave_up(live: Doc) -> bool:
    has_failed = dig(live, "status.operationState.phase") in ("Failed", "Error")
    return has_failed and "operation" not in live and not _is_synced(live)


def _is_synced(live: Doc) -> bool:
    return bool(dig(live, "status.sync.status") == "Synced" or _left_over(live))


def _left_over(live: Doc) -> list[Doc]:
    """Return the objects that have left Git and that Argo CD will not prune, if nothing else is out of sync.

    They keep the Application OutOfSync for good (argo-cd, CompareAppState in controller/state.go).
    """
    if dig(live, "status.sync.status") != "OutOfSync" or "operation" in live:
        return []
    # A hook has no status.
    differing = [item for item in dig(live, "status.resources") or () if item.get("status") not in (None, "Synced")]
    prunes = dig(live, "spec.syncPolicy.automated.prune")
    spared = set(map(_title, _results(live, "PruneSkipped")))  # by an object's own Prune=false
    stays = all(item.get("requiresPruning") and (not prunes or _title(item) in spared) for item in differing)
    return differing if stays else []


def _last_sync(live: Doc) -> str:
    """Return the last sync's message. It may say only that a task failed, so the objects' own follow."""
    message = dig(live, "status.operationState.message") or ""
    failed = [item for item in _results(live, "SyncFailed") if item.get("message", "") not in message]
    return "; ".join(filter(None, (message, _some([f"{_title(item)}: {item['message']}" for item in failed]))))


def _results(live: Doc, status: str) -> list[Doc]:
    results = dig(live, "status.operationState.syncResult.resources") or ()
    return [item for item in results if item.get("status") == status]


def _title(item: Doc) -> str:
    return f"{item.get('kind')} {item.get('name')}"


def _some(texts: list[str], separator: str = "; ") -> str:
    more = [f"and {len(texts) - _SHOWN_RESOURCES} more"] if len(texts) > _SHOWN_RESOURCES else []
    return separator.join([*texts[:_SHOWN_RESOURCES], *more])
