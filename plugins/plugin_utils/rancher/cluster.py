"""What Rancher's steps share: the cluster's client, and helpers for namespaces and Secrets."""

from __future__ import annotations

import base64

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import Postponed
from ...module_utils.kube.client import Kube
from ...module_utils.kube.objects import KubeObject, manifest
from ..rke2 import kubeconfig
from ..rke2.context import RancherContext
from ..rke2.nodes import ABSENT, UNREACHABLE

NAMESPACE = "cattle-system"


def open_cluster(context: RancherContext) -> Kube | None:
    """Return the cluster's client, or None in a plan for a cluster that is not built yet."""
    api = context.upstream["rke2_ready"]["api"]
    if api == UNREACHABLE:
        raise Postponed("the cluster's API could not be asked")
    return (
        None
        if api == ABSENT
        else context.cache.get("kube", lambda: kubeconfig.connect(context, kubeconfig.current(context)))
    )


def ensure_namespace(context: RancherContext, kube: Kube | None, name: str) -> None:
    context.run.ensure(KubeObject(kube, manifest("v1", "Namespace", name), shared=True))


def secret_text(secret: Doc | None, key: str) -> str:
    return base64.b64decode((dig(secret, "data") or {}).get(key, "")).decode()
