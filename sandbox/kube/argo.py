"""Stands in for the OpenShift GitOps operator and Argo CD. It reads no repository and deploys nothing."""

import re

from .admin import Doc
from .kinds import APPLICATION, ARGOCD, BINDING, CONFIG_MAP, PROJECT, SECRET, SUBSCRIPTION
from .settings import Settings
from .store import Store, decoded

NAMESPACE = "openshift-gitops"

_REFRESH = "argocd.argoproj.io/refresh"
_CONTROLLER = {"kind": "ServiceAccount", "name": f"{NAMESPACE}-argocd-application-controller", "namespace": NAMESPACE}
_SOURCES = ("source", "sources")
# What every repository holds, and what a shrunken revision no longer does.
_WEB = {"group": "apps", "version": "v1", "kind": "Deployment", "namespace": "web", "name": "web"}
_DROPPED = {"group": "", "version": "v1", "kind": "ConfigMap", "namespace": "web", "name": "old"}
_DEFAULT_INSTANCE = {
    "rbac": {"defaultPolicy": "", "policy": "g, system:cluster-admins, role:admin\n", "scopes": "[groups]"},
    "server": {"route": {"enabled": True}},
    "sso": {"provider": "dex", "dex": {"openShiftOAuth": True}},
}


def reconcile(store: Store, settings: Settings) -> None:
    if ARGOCD not in store.defined:
        store.define(ARGOCD, APPLICATION, PROJECT)
        return
    instance = store.add(ARGOCD, NAMESPACE, NAMESPACE, spec=_DEFAULT_INSTANCE)
    if "status" not in instance:
        store.add(
            CONFIG_MAP, "argocd-ssh-known-hosts-cm", NAMESPACE, data={"ssh_known_hosts": "github.com ssh-rsa A\n"}
        )
        store.add(CONFIG_MAP, "argocd-tls-certs-cm", NAMESPACE)
        store.add(PROJECT, "default", NAMESPACE, spec={"sourceRepos": ["*"]})
        store.set_status(ARGOCD, instance, phase="Pending")
        return
    store.set_status(ARGOCD, instance, phase="Available", host="argocd.apps.example.com")
    for application in store.all(APPLICATION, NAMESPACE):
        _refresh(store, application, settings)


def _refresh(store: Store, application: Doc, settings: Settings) -> None:
    spec, status = application["spec"], application.get("status", {})
    if "operation" in application:
        _operate(store, application, settings)
        return
    compared = {key: spec.get(key) for key in ("source", "sources", "destination")}
    last = status.get("sync", {}).get("comparedTo", {})
    asked = _REFRESH in application["metadata"].get("annotations", {})
    # As in Argo CD, a verdict stands until the spec changes or a refresh is asked for.
    if not asked and all(last.get(key) == value for key, value in compared.items()):
        if status["health"]["status"] == "Progressing":
            store.set_status(APPLICATION, application, health={"status": "Healthy"})
        return
    sources, policy = _sources(spec), spec.get("syncPolicy", {})
    error = next(filter(None, (_fetch_error(store, source["repoURL"], settings) for source in sources)), "")
    # autoSync in controller/appcontroller.go: a sync that failed is not tried again for the same sources.
    state = status.get("operationState", {})
    attempted = _sources(state.get("syncResult", {})) == sources
    applied = attempted and state["phase"] == "Succeeded"
    resources = _resources(spec, settings, applied=applied)
    degraded = any(item.get("health", {}).get("status") == "Degraded" for item in resources)
    in_sync = all(item["status"] == "Synced" for item in resources)
    verdict = {
        "sync": {"status": "Unknown" if error else "Synced" if in_sync else "OutOfSync", "comparedTo": compared},
        "health": {
            "status": "Healthy" if error else "Degraded" if degraded else "Progressing" if applied else "Missing"
        },
        "conditions": [{"type": "ComparisonError", "message": error}] if error else None,
        "resources": resources,
    }
    changes: Doc = {"metadata": {"annotations": {_REFRESH: None}}, "status": verdict}
    if not (error or attempted) and "automated" in policy and _controller_is_admin(store):
        sync = {"prune": policy["automated"].get("prune"), "syncOptions": policy.get("syncOptions")}
        changes["operation"] = {"initiatedBy": {"automated": True}, "sync": sync}
        verdict["operationState"] = None
    # A merge patch would keep the keys that the last source had.
    store.patch(APPLICATION, application, {"status": {"sync": {"status": "Unknown", "comparedTo": None}}})
    store.patch(APPLICATION, application, changes)


def _operate(store: Store, application: Doc, settings: Settings) -> None:
    """Run a sync to its end, as if its retries were over too, and have the Application compared again."""
    spec, operation = application["spec"], application["operation"]
    revisions = {source.get("targetRevision") for source in _sources(spec)}
    failure = next((text for revision, text in settings.rejected_revisions.items() if revision in revisions), "")
    # The Application's own option counts from Argo CD 3.1 (controller/sync.go), which came with GitOps 1.18.
    skips = "SkipDryRunOnMissingResource=true" in operation["sync"].get("syncOptions", ()) and _minor(store) >= 18
    if revisions & settings.revisions_with_new_kinds and not skips:
        failure = "The Kubernetes API could not find example.com/Widget for requested resource web/web."
    results = [{**_WEB, "status": "SyncFailed" if failure else "Synced", "message": failure}]
    if revisions & settings.shrunken_revisions:
        results.append({**_DROPPED, "status": "Pruned" if operation["sync"].get("prune") else "PruneSkipped"})
    state = {
        "operation": operation,
        "startedAt": application["metadata"]["creationTimestamp"],
        "phase": "Failed" if failure else "Succeeded",
        "message": "one or more synchronization tasks are not valid" if failure else "successfully synced",
        "syncResult": {"revision": "0" * 40, "resources": results, **{key: spec.get(key) for key in _SOURCES}},
    }
    changes = {"metadata": {"annotations": {_REFRESH: "normal"}}, "status": {"operationState": state}}
    store.patch(APPLICATION, application, {**changes, "operation": None})


def _sources(holder: Doc) -> list[Doc]:
    return list(holder.get("sources") or ([holder["source"]] if "source" in holder else []))


def _resources(spec: Doc, settings: Settings, *, applied: bool) -> list[Doc]:
    revisions = {source.get("targetRevision") for source in _sources(spec)}
    web: Doc = {**_WEB, "status": "Synced" if applied else "OutOfSync"}
    if applied and revisions & settings.degraded_revisions:
        web["health"] = {"status": "Degraded"}
    pruned = applied and spec.get("syncPolicy", {}).get("automated", {}).get("prune")
    # CompareAppState in controller/state.go: what has left Git is out of sync for as long as it exists.
    dropped = {**_DROPPED, "status": "OutOfSync", "requiresPruning": True}
    return [web, dropped] if revisions & settings.shrunken_revisions and not pruned else [web]


def _minor(store: Store) -> int:
    """The installed operator's."""
    installed = " ".join(item.get("status", {}).get("installedCSV", "") for item in store.all(SUBSCRIPTION))
    found = re.search(r"gitops-operator\.v1\.(\d+)", installed)
    return int(found[1]) if found else 99


def _trust_error(store: Store, url: str, settings: Settings) -> str:
    host = next((host for host in settings.unknown_hosts if host in url), None)
    if host is None:
        return ""
    is_https = url.startswith("https://")
    given = store.get(CONFIG_MAP, "argocd-tls-certs-cm" if is_https else "argocd-ssh-known-hosts-cm", NAMESPACE) or {}
    if host in str(given.get("data")):
        settings.unknown_hosts[host] -= 1
        if settings.unknown_hosts[host] < 0:
            return ""
    return "x509: certificate signed by unknown authority" if is_https else "knownhosts: key is unknown"


def _fetch_error(store: Store, url: str, settings: Settings) -> str:
    failed = "Failed to load target state: failed to generate manifest: rpc error: code = Unknown desc = "
    if host := re.search(r"[\w.-]+\.invalid\b", url):
        return f"{failed}dial tcp: lookup {host[0]}: no such host"
    if distrust := _trust_error(store, url, settings):
        return failed + distrust
    if url not in settings.private_repositories:
        return ""
    for secret in store.all(SECRET, NAMESPACE):
        kind, data = secret["metadata"].get("labels", {}).get("argocd.argoproj.io/secret-type"), decoded(secret)
        applies = (kind == "repository" and data["url"] == url) or (
            kind == "repo-creds" and url.startswith(data["url"])
        )
        keys = (data.get(key, "").strip() for key in ("password", "sshPrivateKey", "githubAppPrivateKey"))
        if applies and settings.private_repositories[url].strip() in keys:
            return ""
    return f"{failed}authentication required"


def _controller_is_admin(store: Store) -> bool:
    admins = (item for item in store.all(BINDING) if item["roleRef"]["name"] == "cluster-admin")
    return any(_CONTROLLER in item.get("subjects", ()) for item in admins)
