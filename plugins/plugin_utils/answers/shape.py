"""How the shape of one kind of OCM answer is declared, and how an answer is held to it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from ...module_utils.core.documents import Doc
from ...module_utils.core.fields import Field
from ...module_utils.options.option import Option

_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
_OF_OPTIONS = {kind.__name__: name for kind, name in _JSON_TYPES.items()}


@dataclass(frozen=True)
class Read:
    """One field that we read."""

    type: str | None  # JSON's name for it, or None for any
    needed: bool = False  # wherever the object that holds it is there
    choices: tuple[str, ...] = ()  # the values that we know what to do with
    is_time: bool = False


TEXT, NUMBER, SWITCH, OBJECT, LIST = map(Read, ("string", "number", "boolean", "object", "array"))
TIME = Read("string", is_time=True)

# By dotted path. `[]` after a name stands for each item of that array.
Reads = Mapping[str, Read]


@dataclass(frozen=True, order=True)
class Deviation:
    """One way in which an answer is not as we read it. It holds nothing from the answer."""

    kind: str
    path: str
    wrong: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.path} {self.wrong}"


def needed(read: Read) -> Read:
    return replace(read, needed=True)


def one_of(*choices: str) -> Read:
    return Read("string", choices=choices)


def of_fields(fields: Iterable[Field], options: Mapping[str, Option]) -> dict[str, Read]:
    """Return what a resource's fields read. One that is sent as the user wrote it has the type of its option."""
    reads = {}
    for field in fields:
        is_plain = field.encode is Field.encode and field.decode is Field.decode
        option = _option(options, field.option) if is_plain else None
        reads[field.api_path] = Read(_OF_OPTIONS.get(option.type) if option else None)
    return reads


def _option(options: Mapping[str, Option], name: str) -> Option | None:
    first, _dot, rest = name.partition(".")
    option = options.get(first)
    return _option(option.options or {}, rest) if option and rest else option


class Shape:
    """One kind of answer. `route` is its path below the API's root, with `*` for an id.

    A collection's route also covers each member. `only` tells apart kinds that share a route.
    """

    def __init__(
        self, kind: str, route: str, *reads: Reads, single: bool = False, only: Callable[[Doc], bool] = lambda _: True
    ) -> None:
        self.kind, self.route, self.single, self.only = kind, route, single, only
        self.reads = _with_parents({path: read for table in reads for path, read in table.items()})
        self._pattern = re.compile(rf"/api/\w+/v1{route.replace('*', '[^/]+')}{'()' if single else '(/[^/]+)?'}")

    def covers(self, path: str) -> bool:
        return bool(self._pattern.fullmatch(path))

    def is_list(self, method: str, path: str) -> bool:
        found = self._pattern.fullmatch(path)
        return bool(found and not found[1] and not self.single and method == "GET")

    def deviations(self, document: Doc) -> Iterator[Deviation]:
        for path, read in self.reads.items():
            for value in _values(document, path):
                if wrong := _wrong(read, value):
                    yield Deviation(self.kind, path, wrong)


def _with_parents(reads: Reads) -> dict[str, Read]:
    """Add the objects and arrays that the paths lead through."""
    parents = {
        path[: step.start()]: OBJECT if step[0] == "." else LIST
        for path in reads
        for step in re.finditer(r"\.|\[]", path)
    }
    whole = {path: replace(read, type=parents.get(path, read).type) for path, read in reads.items()}
    return {**parents, **whole}


def _values(document: Doc, path: str) -> list[Any]:
    """List what is at a path, with None for each parent that is there and lacks it."""
    found: list[Any] = [document]
    for step in re.findall(r"\[]|[^.\[]+", path):
        if step == "[]":
            found = [item for parent in found if isinstance(parent, list) for item in parent]
        else:
            found = [parent.get(step) for parent in found if isinstance(parent, dict)]
    return found


def json_type(value: object) -> str:
    return next((name for kind, name in _JSON_TYPES.items() if isinstance(value, kind)), "null")


def _wrong(read: Read, value: Any) -> str:
    if value is None:
        return "is missing" if read.needed else ""
    if read.type not in (None, json_type(value)):
        return f"has the type {json_type(value)}, not {read.type}"
    if read.choices and value and value not in read.choices:
        return f"is none of {', '.join(read.choices)}"
    return "is not a time with its zone" if read.is_time and value and not _is_time(value) else ""


def _is_time(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).tzinfo is not None
    except ValueError:
        return False
