"""Finds where two documents differ, and which of those differences no row of a table explains."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any
from unittest.mock import ANY

NOTHING = "(nothing)"


@dataclass(frozen=True)
class Difference:
    capture: str
    where: str
    theirs: Any
    ours: Any


@dataclass(frozen=True)
class Row:
    """`captures` and `where` hold shell patterns, with | between them. A value that is a tuple lists several."""

    captures: str
    where: str
    theirs: Any
    ours: Any
    why: str

    def explains(self, found):
        return (
            _matches(found.capture, self.captures)
            and _matches(found.where, self.where)
            and _is(found.theirs, self.theirs)
            and _is(found.ours, self.ours)
        )


def _matches(text, patterns):
    return any(fnmatchcase(text, pattern) for pattern in patterns.split("|"))


def _is(value, allowed):
    if allowed is ANY:
        return value != NOTHING
    return repr(value) in map(repr, allowed if isinstance(allowed, tuple) else [allowed])


def _leaves(value, path=""):
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        value = dict(enumerate(value))
    if not (isinstance(value, dict) and value):
        return {path: value}
    below = (_leaves(item, f"{path}.{key}" if path else key) for key, item in value.items())
    return {where: leaf for leaves in below for where, leaf in leaves.items()}


def differences(capture, theirs, ours):
    theirs, ours = _leaves(theirs), _leaves(ours)
    pairs = {where: (theirs.get(where, NOTHING), ours.get(where, NOTHING)) for where in sorted({*theirs, *ours} - {""})}
    return [Difference(capture, where, *pair) for where, pair in pairs.items() if repr(pair[0]) != repr(pair[1])]


def assert_explained(found, table):
    lines = [
        f"{item.capture}: {item.where}: the CLI has {item.theirs!r}, we have {item.ours!r}"
        for item in found
        if not any(row.explains(item) for row in table)
    ]
    lines += [f"No longer a difference: {row}" for row in table if not any(map(row.explains, found))]
    assert not lines, "\n".join(lines)
