"""One cluster's objects, as the stand-ins use them."""

import base64
from datetime import UTC, datetime
from typing import Any

from . import crds
from .admin import Admin, Doc
from .crds import Kind
from .kinds import NAMESPACE


class Store:
    """Writes only what differs, and counts its writes, so that a round can tell when all is at rest."""

    def __init__(self, admin: Admin) -> None:
        self.admin = admin
        self.writes = 0
        self.defined: set[Kind] = set()

    def define(self, *kinds: Kind) -> None:
        if new := [kind for kind in kinds if kind not in self.defined]:
            crds.install(self.admin, *new)
            self.defined.update(new)
            self.writes += 1

    def get(self, kind: Kind, name: str, namespace: str | None = None) -> Doc | None:
        return self.admin.get(kind.path(namespace, name))

    def all(self, kind: Kind, namespace: str | None = None) -> list[Doc]:
        return self.admin.items(kind.path(namespace))

    def add(self, kind: Kind, name: str, namespace: str | None = None, metadata: Doc | None = None, **body: Any) -> Doc:
        """Create it unless it exists, and its namespace too."""
        if found := self.get(kind, name, namespace):
            return found
        if namespace:
            self.add(NAMESPACE, namespace)
        self.writes += 1
        return self.admin.apply(kind.path(namespace), kind.new(name, metadata, **body))

    def patch(self, kind: Kind, item: Doc, changes: Doc) -> None:
        self.writes += 1
        self.admin.patch(_path(kind, item), changes)

    def set_status(self, kind: Kind, item: Doc, **status: Any) -> None:
        if any(item.get("status", {}).get(key) != value for key, value in status.items()):
            self.writes += 1
            self.admin.patch(_path(kind, item) + ("/status" if kind.status else ""), {"status": status})

    def delete(self, kind: Kind, item: Doc) -> None:
        self.writes += 1
        self.admin.delete(_path(kind, item))


def _path(kind: Kind, item: Doc) -> str:
    return kind.path(item["metadata"].get("namespace"), item["metadata"]["name"])


def conditions(*kinds: str, message: str = "") -> list[Doc]:
    """True conditions. Their time is fixed, so that setting them again is no change."""
    since = datetime(2026, 1, 1, tzinfo=UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return [
        {"type": kind, "status": "True", "reason": kind, "message": message, "lastTransitionTime": since}
        for kind in kinds
    ]


def decoded(secret: Doc | None) -> dict[str, str]:
    return {key: base64.b64decode(value).decode() for key, value in (secret or {}).get("data", {}).items()}
