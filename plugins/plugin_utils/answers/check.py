"""The comparison of an answer of OCM with what we read from it."""

from __future__ import annotations

from .kinds import SHAPES
from .shape import NUMBER, OBJECT, Deviation, Shape, json_type

_LIST = Shape("list", "", {"items[]": OBJECT, "total": NUMBER})


def shapes_at(path: str) -> list[Shape]:
    """List the kinds of answer that a path, from /api/ on and without its query, may give."""
    return [shape for shape in SHAPES if shape.covers(path)]


def deviations(method: str, path: str, answer: object) -> list[Deviation]:
    """List how a successful answer differs from what we read. There are none for a path whose answer we do not read."""
    shapes = shapes_at(path)
    if not shapes or method == "DELETE" or (method != "GET" and not answer):  # a dry run answers with no body
        return []
    kind = " or ".join(shape.kind for shape in shapes)
    if not isinstance(answer, dict):
        return [Deviation(kind, "the answer", f"has the type {json_type(answer)}, not object")]
    found, documents = set(), [answer]
    if shapes[0].is_list(method, path):
        found = {Deviation(kind, item.path, item.wrong) for item in _LIST.deviations(answer)}
        items = answer.get("items")  # OCM omits an empty one
        documents = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
        if items is None and answer.get("size", answer.get("total")) != 0:
            found.add(Deviation(kind, "items", "is missing"))
    for document in documents:
        found.update(item for shape in shapes if shape.only(document) for item in shape.deviations(document))
    return sorted(found)
