"""The root Application."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..core.documents import MASK, Doc, Options, dig, merged
from ..core.problems import Problem, invalid
from ..core.quoting import shown
from ..kube.client import Kube
from ..kube.objects import KubeObject, covers, manifest
from .applier import KubeApplier
from .argocd import APPLICATION, NAMESPACE

_SECRET_SETTING = re.compile(r"(password|secret|token|(api|access|private|secret)_?key)['\":=]", re.IGNORECASE)
_TOOLS = ("helm", "plugin", "kustomize", "directory")
_REF = re.compile(r"[\w-]*", re.ASCII)
# The pauses are 20 s, 40 s and then a minute: 14 minutes in all, so that a sync gives up before our wait does.
_RETRY = {"limit": 15, "backoff": {"duration": "10s", "factor": 2, "maxDuration": "1m"}}
_EARLIER_RETRY = {"limit": 10, "backoff": {"duration": "10s", "factor": 2, "maxDuration": "3m"}}


class _Application(KubeObject):
    """An Application, of which no plan shows a tool's settings that name a secret."""

    name_option = "gitops_application_name"

    def __init__(self, kube: Kube | None, document: Doc) -> None:
        super().__init__(kube, document)
        self.fields = tuple(replace(item, same=_same_spec) if item.option == "spec" else item for item in self.fields)

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        # argo-cd, validateSourcePermissions and GetRefSources in util/argo/argo.go
        several = dig(changes, "spec.sources") or []
        for source in filter(None, (dig(changes, "spec.source"), *several)):
            if not (source.get("path") or source.get("chart") or (several and source.get("ref"))):
                text = "needs a path or a chart, or beside other sources a ref. The repository's root is path: ."
                yield invalid("gitops_sources", f"the source {shown(source.get('repoURL'))} {text}")
            if several and not _REF.fullmatch(ref := str(source.get("ref") or "")):
                yield invalid("gitops_sources", f"the ref {shown(ref)} may have only letters, digits, _ and -.")

    def shown(self, option: str, value: object) -> object:
        return without_secret_settings(value)


def without_secret_settings(value: object) -> object:
    """Mask the settings of Helm or another tool in an Application's sources, if any of them names a secret."""
    if isinstance(value, list):
        return list(map(without_secret_settings, value))
    if not isinstance(value, dict):
        return value
    return {
        key: MASK if key in _TOOLS and _SECRET_SETTING.search(str(item)) else without_secret_settings(item)
        for key, item in value.items()
    }


def apply(applier: KubeApplier, root: Options) -> None:
    """Ensure the root Application. It has no finalizer, so deleting it never deletes what it manages."""
    sources = root["sources"]
    spec = {
        "project": "default",
        **({"source": sources[0]} if len(sources) == 1 else {"sources": sources}),
        "destination": {"server": "https://kubernetes.default.svc", "namespace": NAMESPACE},
        "syncPolicy": {
            "automated": {"selfHeal": True, "prune": root["prune"]},
            "syncOptions": ["CreateNamespace=true", "SkipDryRunOnMissingResource=true"],
            "retry": _RETRY,
        },
    }
    applier.ensure(_Application(applier.kube, manifest(*APPLICATION, root["name"], NAMESPACE, spec=spec)))


def _same_spec(wanted: Doc, live: Any) -> bool:
    """Compare as usual, but let the retries that an earlier release set stay until the next edit."""
    is_earlier = dig(live, "syncPolicy.retry") == _EARLIER_RETRY
    return covers(merged(wanted, {"syncPolicy": {"retry": _EARLIER_RETRY}}) if is_earlier else wanted, live)
