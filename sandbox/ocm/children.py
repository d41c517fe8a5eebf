"""The list, read, create, edit and delete routes that most of a cluster's collections share."""

from collections.abc import Collection
from typing import ClassVar

from flask import Blueprint, Response

from .documents import CLUSTERS_API, Doc, merged, new_id, without
from .errors import find
from .shapes import Shape, check_mutable
from .state import Cluster
from .web import Created, Topology, body, cluster_for, listing, no_content

CLUSTER_URL = f"{CLUSTERS_API}/clusters/<cluster_id>"


class Children:
    """A subclass describes one collection and supplies its rules."""

    path: ClassVar[str]
    kind: ClassVar[str]
    shape: ClassVar[Shape]
    topology: ClassVar[Topology] = "hosted"
    mutable: ClassVar[Collection[str]] = ()
    repeatable: ClassVar[Collection[str]] = ("id",)
    write_only: ClassVar[Collection[str]] = ()

    def admit(self, cluster: Cluster, item: Doc, others: list[Doc]) -> Doc:
        """Check a new or edited item, and return it as it is to be stored."""
        return item

    def edited(self, cluster: Cluster, item: Doc, change: Doc) -> Doc:
        return merged(item, change)

    def check_removal(self, cluster: Cluster, item: Doc) -> None:
        """Raise if the item has to stay."""

    def cluster(self, cluster_id: str) -> Cluster:
        return cluster_for(cluster_id, self.topology)

    def view(self, cluster: Cluster, item: Doc) -> Doc:
        href = f"{cluster.href}/{self.path}/{item['id']}"
        return {"kind": self.kind, "href": href, **without(item, *self.write_only)}

    def items(self, cluster: Cluster) -> dict[str, Doc]:
        return cluster.children[self.path]

    def add(self, cluster: Cluster, item: Doc) -> Doc:
        items = self.items(cluster)
        stored = self.admit(cluster, {"id": new_id(), **item}, list(items.values()))
        items[stored["id"]] = stored
        return stored

    def list_all(self, cluster_id: str) -> Doc:
        cluster = self.cluster(cluster_id)
        return listing(self.kind, (self.view(cluster, item) for item in self.items(cluster).values()))

    def get(self, cluster_id: str, item_id: str) -> Doc:
        cluster = self.cluster(cluster_id)
        return self.view(cluster, find(self.items(cluster), item_id, self.kind))

    def create(self, cluster_id: str) -> Created:
        cluster = self.cluster(cluster_id)
        return self.view(cluster, self.add(cluster, body(self.shape))), 201

    def edit(self, cluster_id: str, item_id: str) -> Doc:
        cluster = self.cluster(cluster_id)
        items = self.items(cluster)
        item, change = find(items, item_id, self.kind), body(self.shape)
        check_mutable(change, item, self.mutable, self.repeatable)
        others = [other for other in items.values() if other is not item]
        items[item_id] = self.admit(cluster, self.edited(cluster, item, change), others)
        return self.view(cluster, items[item_id])

    def delete(self, cluster_id: str, item_id: str) -> Response:
        cluster = self.cluster(cluster_id)
        self.check_removal(cluster, find(self.items(cluster), item_id, self.kind))
        del self.items(cluster)[item_id]
        return no_content()

    def serve(self, routes: Blueprint) -> None:
        collection = f"{CLUSTER_URL}/{self.path}"
        member = f"{collection}/<item_id>"
        routes.get(collection, endpoint=f"list_{self.kind}")(self.list_all)
        routes.post(collection, endpoint=f"create_{self.kind}")(self.create)
        routes.get(member, endpoint=f"get_{self.kind}")(self.get)
        routes.patch(member, endpoint=f"edit_{self.kind}")(self.edit)
        routes.delete(member, endpoint=f"delete_{self.kind}")(self.delete)
