"""The `search` and `order` parameters of list requests."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from typing import Any

from lark import Lark, LarkError, Tree

from .documents import Doc
from .errors import ApiError, require

Predicate = Callable[[Doc], bool]

_PARSER = Lark(
    r"""
    ?any_of: all_of (_OR all_of)*
    ?all_of: term (_AND term)*
    ?term: "(" any_of ")"
         | _NOT term -> negation
         | FIELD "=" VALUE -> among
         | FIELD _IN "(" VALUE ("," VALUE)* ")" -> among
         | FIELD ("!=" | "<>") VALUE -> differs
         | FIELD _LIKE VALUE -> like
         | FIELD (_ILIKE | "~=") VALUE -> ilike
    _OR.2: /or\b/i
    _AND.2: /and\b/i
    _NOT.2: /not\b/i
    _IN.2: /in\b/i
    _LIKE.2: /like\b/i
    _ILIKE.2: /ilike\b/i
    FIELD: /[a-z_][\w.]*/i
    VALUE: /'([^']|'')*'/
    %ignore /\s+/
    """,
    start="any_of",
    parser="lalr",
)
_BOOLEANS = {True: ("true", "t"), False: ("false", "f")}
_WILDCARDS = {"%": ".*", "_": "."}


def _spellings(value: Any, path: list[str]) -> Iterator[str]:
    """Every text that the field at `path` equals. A list on the way offers each of its items."""
    if isinstance(value, list):
        for item in value:
            yield from _spellings(item, path)
    elif path:
        if isinstance(value, dict):
            yield from _spellings(value.get(path[0]), path[1:])
    elif isinstance(value, bool):
        yield from _BOOLEANS[value]
    elif value is not None:
        yield str(value)


def _field_path(name: str, fields: Collection[str]) -> list[str]:
    path = name.split(".")
    require(name in fields or f"{path[0]}.*" in fields, f"'{name}' is not a field that can be searched or ordered")
    return path


@lru_cache(maxsize=256)
def _parse(search: str) -> Tree[Any]:
    try:
        return _PARSER.parse(search)
    except LarkError:
        raise ApiError(f"Failed to parse the search: {search}") from None


def _predicate(node: Tree[Any], fields: Collection[str]) -> Predicate:
    if node.data in ("any_of", "all_of", "negation"):
        parts = [_predicate(child, fields) for child in node.children]
        if node.data == "negation":
            return lambda item: not parts[0](item)
        combine = any if node.data == "any_of" else all
        return lambda item: combine(part(item) for part in parts)

    name, *quoted = map(str, node.children)
    path = _field_path(name, fields)
    values = {text[1:-1].replace("''", "'") for text in quoted}
    if node.data in ("among", "differs"):
        return lambda item: values.isdisjoint(_spellings(item, path)) == (node.data == "differs")
    expression = "".join(_WILDCARDS.get(part) or re.escape(part[-1]) for part in re.findall(r"\\?.", values.pop()))
    pattern = re.compile(expression, re.IGNORECASE if node.data == "ilike" else 0)
    return lambda item: any(map(pattern.fullmatch, _spellings(item, path)))


def matching(items: list[Doc], search: str, fields: Collection[str]) -> list[Doc]:
    return list(filter(_predicate(_parse(search), fields), items)) if search.strip() else items


def _sort_key(path: list[str], item: Doc) -> list[str]:
    return list(_spellings(item, path))


def ordered(items: list[Doc], order: str, fields: Collection[str]) -> list[Doc]:
    """Sort as text, which is why version 4.19.10 comes before 4.19.9."""
    for clause in reversed(order.split(",")):
        match = re.fullmatch(r"\s*([\w.]+)(?:\s+(asc|desc))?\s*", clause, re.IGNORECASE)
        if not match:
            raise ApiError(f"Failed to parse the order: {order}")
        key = partial(_sort_key, _field_path(match[1], fields))
        items = sorted(items, key=key, reverse=(match[2] or "").lower() == "desc")
    return items
