"""Stands in for the OpenShift GitOps operator and Argo CD. It reads no repository and deploys nothing."""

import re

from sandbox.kube.admin import Doc
from sandbox.kube.kinds import APPLICATION, ARGOCD, BINDING, CONFIG_MAP, PROJECT, SECRET
from sandbox.kube.settings import Settings
from sandbox.kube.store import Store, decoded

NAMESPACE = "openshift-gitops"

_REFRESH = "argocd.argoproj.io/refresh"
_CONTROLLER = {"kind": "ServiceAccount", "name": f"{NAMESPACE}-argocd-application-controller", "namespace": NAMESPACE}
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
    compared = {key: spec.get(key) for key in ("source", "sources", "destination")}
    last = status.get("sync", {}).get("comparedTo", {})
    asked = _REFRESH in application["metadata"].get("annotations", {})
    # As in Argo CD, a verdict stands until the spec changes or a refresh is asked for.
    if not asked and all(last.get(key) == value for key, value in compared.items()):
        if status["health"]["status"] == "Progressing":
            store.set_status(APPLICATION, application, health={"status": "Healthy"})
        return
    sources = spec.get("sources") or [spec["source"]]
    error = next(filter(None, (_fetch_error(store, source["repoURL"], settings) for source in sources)), "")
    may_sync = "automated" in spec.get("syncPolicy", {}) and _controller_is_admin(store)
    degraded = any(source.get("targetRevision") in settings.degraded_revisions for source in sources)
    verdict = {
        "sync": {"status": "Unknown" if error else "Synced" if may_sync else "OutOfSync", "comparedTo": compared},
        "health": {"status": "Healthy" if error else "Degraded" if degraded else "Progressing"},
        "conditions": [{"type": "ComparisonError", "message": error}] if error else None,
        "resources": [{"kind": "Deployment", "name": "web", "health": {"status": "Degraded"}}] if degraded else None,
    }
    # A merge patch would keep the keys that the last source had.
    store.patch(APPLICATION, application, {"status": {"sync": {"status": "Unknown", "comparedTo": None}}})
    store.patch(APPLICATION, application, {"metadata": {"annotations": {_REFRESH: None}}, "status": verdict})


def _fetch_error(store: Store, url: str, settings: Settings) -> str:
    failed = "Failed to load target state: failed to generate manifest: rpc error: code = Unknown desc = "
    if host := re.search(r"[\w.-]+\.invalid\b", url):
        return f"{failed}dial tcp: lookup {host[0]}: no such host"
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
