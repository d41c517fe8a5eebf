"""What every route needs: the state, the request's parts and list replies."""

import zlib
from collections.abc import Callable, Collection, Iterable
from typing import Literal

from flask import Response, g, request

from . import search
from .documents import Doc
from .errors import find, require
from .shapes import Shape
from .state import Cluster, World

LARGEST_PAGE = 100

Created = tuple[Doc, int]
Topology = Literal["hosted", "classic", "any"]


def world() -> World:
    state: World = g.world
    return state


def body(shape: Shape) -> Doc:
    return shape.check(request.get_json(), partial=request.method == "PATCH")


def flag(name: str) -> bool:
    return request.args.get(name, "").lower() == "true"


def integer(name: str, default: int) -> int:
    text = request.args.get(name, str(default))
    require(text.removeprefix("-").isdecimal(), f"Parameter '{name}' must be an integer")
    return int(text)


def no_content() -> Response:
    return Response(status=204)


def cluster_for(cluster_id: str, topology: Topology = "any", *, any_state: bool = False) -> Cluster:
    """The cluster of this request, which must be ready if the request writes."""
    cluster = find(world().clusters, cluster_id, "Cluster")
    actual = "hosted" if cluster.hosted else "classic"
    require(topology in ("any", actual), f"This operation is not supported on {actual} clusters")
    if request.method != "GET" and not any_state:
        require(cluster.state == "ready", f"Cluster '{cluster_id}' is not ready: it is in state '{cluster.state}'")
    return cluster


def settled_cluster(cluster_id: str, topology: Topology = "any") -> Cluster:
    """As `cluster_for`, for the writes that OCM may forbid just after a cluster becomes ready."""
    cluster = cluster_for(cluster_id, topology)
    if request.method != "GET" and cluster.writes_forbidden < world().settings.forbidden_after_ready:
        cluster.writes_forbidden += 1
        require(False, "Forbidden access to update the resource", 403)
    return cluster


def listing(kind: str, items: Iterable[Doc], fields: Collection[str] = (), view: Callable[[Doc], Doc] = dict) -> Doc:
    """One page. A collection with no searchable `fields` ignores `search` and `order`."""
    found = list(items)
    if fields:
        found = search.matching(found, request.args.get("search", ""), fields)
        # OCM promises no order unless asked, so offer none that a client could come to rely on.
        found.sort(key=lambda item: zlib.crc32(str(item.get("id")).encode()))
        if order := request.args.get("order") or request.args.get("orderBy"):
            found = search.ordered(found, order, fields)
    page, size = integer("page", 1), integer("size", LARGEST_PAGE)
    require(page >= 1, "Parameter 'page' starts at 1")
    size = len(found) if size < 0 else min(size, LARGEST_PAGE)
    shown = [view(item) for item in found[(page - 1) * size : page * size]]
    return {"kind": f"{kind}List", "page": page, "size": len(shown), "total": len(found), "items": shown}
