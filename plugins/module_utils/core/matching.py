"""Whether a value of a fresh plan is the one that an approved plan holds. Both are JSON."""

from __future__ import annotations

import re
from typing import Any

from .documents import MASK, UNKNOWN

_ANY_MASK = re.compile(rf"{re.escape(MASK)}( \(new\))?")
_MARK = "rosette:"  # our own tags


def matches(approved: Any, value: Any) -> bool:
    """Tell whether the values are the same. What was not known matches anything, and a mask only a mask."""
    if approved == UNKNOWN or (_is_empty(approved) and _is_empty(value)):
        return True
    if isinstance(approved, str) and isinstance(value, str):
        approved, value = (_ANY_MASK.sub(MASK, text) for text in (approved, value))
        return bool(re.fullmatch(".*".join(map(re.escape, approved.split(UNKNOWN))), value, re.DOTALL))
    if isinstance(approved, int | float) and isinstance(value, str):
        return _is_spelt(approved, value)
    if isinstance(approved, tuple):  # a map's entry
        return isinstance(value, tuple) and all(map(matches, approved, value))
    if not (_is_collection(approved) and type(approved) is type(value)):
        return bool(approved == value)
    ours, theirs = _items(approved), _items(value)
    # A list's order counts, unless ids that were not known may decide it.
    if isinstance(approved, list) and UNKNOWN not in repr(approved):
        return len(ours) == len(theirs) and all(map(matches, ours, theirs))
    return _all_among(theirs, ours) and all(any(matches(item, other) for other in theirs) for item in ours)


def is_part(approved: Any, value: Any) -> bool:
    """Tell whether the value is the approved one, or what there is of that while it is half made or half removed."""
    if not value or matches(approved, value):
        return True
    if isinstance(approved, dict) and isinstance(value, dict):
        ours = _items(approved)
        return all(any(matches(key, name) and is_part(old, new) for key, old in ours) for name, new in _items(value))
    return isinstance(approved, list) and isinstance(value, list) and _all_among(value, approved)


def is_between(before: Any, after: Any, value: Any) -> bool:
    """Tell whether the value is at either end of an approved update. A list or map may have got half-way."""
    if matches(before, value) or matches(after, value):
        return True
    if not all(_is_collection(item) or _is_empty(item) for item in (before, after, value)):
        return False
    old, new, now = _items(before), _items(after), _items(value)
    staying = [item for item in old if item in new]
    return _all_among(now, [*old, *new]) and all(any(matches(item, other) for other in now) for item in staying)


def _is_spelt(approved: float, text: str) -> bool:
    """Tell whether the text spells this number or boolean. Ansible may read an AWX artifact's "4.20" as 4.2."""
    if isinstance(approved, bool):
        return text.lower() == str(approved).lower()
    return bool(re.fullmatch(r"\d+(\.\d+)?", text)) and float(text) == approved


def _all_among(items: list[Any], approved: list[Any]) -> bool:
    return all(item in approved or any(matches(other, item) for other in approved) for item in items)


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [(key, item) for key, item in value.items() if not str(key).startswith(_MARK)]
    return list(value or ())


def _is_collection(value: Any) -> bool:
    return isinstance(value, dict | list)


def _is_empty(value: Any) -> bool:
    return value in (None, "", [], {})
