"""CustomResourceDefinitions: the upstream ones where ROSETTE_SHARED has them, else ones that accept any field."""

import functools
import os
import time
from pathlib import Path
from typing import NamedTuple

import yaml

from .admin import Admin, ApiError, Doc

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


class Kind(NamedTuple):
    api_version: str
    kind: str
    plural: str
    namespaced: bool = True
    upstream: str = ""  # its file in $ROSETTE_SHARED/crds, without .yaml
    status: bool = True  # has the status subresource

    def path(self, namespace: str | None = None, name: str | None = None) -> str:
        root = f"/apis/{self.api_version}" if "/" in self.api_version else f"/api/{self.api_version}"
        return "/".join(filter(None, (root, namespace and f"namespaces/{namespace}", self.plural, name)))

    def new(self, name: str, metadata: Doc | None = None, **content: object) -> Doc:
        identity = {"apiVersion": self.api_version, "kind": self.kind}
        return {**identity, "metadata": {"name": name, **(metadata or {})}, **content}


def install(admin: Admin, *kinds: Kind) -> None:
    """Define the kinds, and return once they are served."""
    for kind in kinds:
        admin.apply(CRDS, _upstream(os.environ.get("ROSETTE_SHARED"), kind.upstream) or open_ended(kind))
    deadline = time.monotonic() + 60
    for kind in kinds:
        while not any(item["name"] == kind.plural for item in _served(admin, kind)) or not admin.get(kind.path()):
            if time.monotonic() > deadline:
                raise ApiError(f"{kind.kind} was defined, but is not served")
            time.sleep(0.02)


def _served(admin: Admin, kind: Kind) -> list[Doc]:
    return list((admin.get(f"/apis/{kind.api_version}") or {}).get("resources") or ())


@functools.cache
def _upstream(shared: str | None, name: str) -> Doc | None:
    if not (shared and name):
        return None
    text = (Path(shared) / "crds" / f"{name}.yaml").read_text(encoding="utf-8")
    definition: Doc = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    definition.pop("status", None)
    for version in definition["spec"]["versions"]:
        _drop_descriptions(version["schema"]["openAPIV3Schema"])
    return definition


def _drop_descriptions(schema: Doc) -> None:
    """They check nothing, and are most of the megabytes that the API server reads and stores several times over."""
    schema.pop("description", None)
    for part in (*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(part, dict):
            _drop_descriptions(part)


def open_ended(kind: Kind) -> Doc:
    group, version = kind.api_version.split("/")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    served = {"name": version, "served": True, "storage": True, "schema": schema}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.plural}.{group}"},
        "spec": {
            "group": group,
            "names": {"kind": kind.kind, "plural": kind.plural},
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "versions": [served | ({"subresources": {"status": {}}} if kind.status else {})],
        },
    }
