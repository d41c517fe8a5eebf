"""Limits on one value, which an option or a field can declare."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .documents import is_unknown
from .quoting import shown

# Takes a value that was given, and says what is wrong with it.
Limit = Callable[[Any], Iterable[str]]


def each(limit: Limit) -> Limit:
    """Apply a limit to a value, or to each item of a list. What a plan does not know yet has no shape."""

    def check(value: Any) -> Iterator[str]:
        for item in value if isinstance(value, list) else [value]:
            if not is_unknown(item):
                yield from limit(item)

    return check


def must(holds: Callable[[Any], object], text: str) -> Limit:
    """Demand something of the whole value, without quoting it."""
    return lambda value: () if holds(value) else (text,)


def between(low: float, high: float | None = None) -> Limit:
    wanted = f"at least {low}" if high is None else f"from {low} to {high}"
    return lambda value: (
        () if low <= value and (high is None or value <= high) else (f"must be {wanted}, not {value}.",)
    )


def matches(pattern: str, wanted: str) -> Limit:
    return each(lambda text: () if not text or re.fullmatch(pattern, text) else (f"{shown(text)} must be {wanted}.",))


def at_most(count: int, text: str) -> Limit:
    return must(lambda value: len(value) <= count, text)
