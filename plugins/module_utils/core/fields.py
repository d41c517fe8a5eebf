"""The declaration of a resource's field, and the usual ways to compare one."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .impacts import Names, Rule
from .limits import Limit


def equal(wanted: Any, live: Any) -> bool:
    """Tell whether the values are equal or both empty. Services drop empty values or fill them in."""
    return bool(wanted == live or not (wanted or live))


def exact(wanted: Any, live: Any) -> bool:
    """Tell whether the values are strictly equal. This is for counts, where 0 is not "unset"."""
    return bool(wanted == live)


def same_items(wanted: Any, live: Any) -> bool:
    def items(values: Any) -> set[str]:
        return {json.dumps(value, sort_keys=True) for value in values or ()}

    return items(wanted) == items(live)


def contained(wanted: Any, live: Any) -> bool:
    """Tell whether `live` has every wanted item. What the service or another owner added is not drift."""
    if isinstance(wanted, Mapping):
        return all(key in (live or {}) and live[key] == value for key, value in wanted.items())
    return all(item in (live or ()) for item in wanted)


def ignored(wanted: Any, live: Any) -> bool:
    """Accept any live value. This is for a value that only the create call needs."""
    return True


def _unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Field:
    option: str
    path: str = ""  # dotted, in the API's document; the option's name if empty
    same: Callable[[Any, Any], bool] = equal  # (wanted, live), both as the option spells them
    default: Any = None  # applies at creation only
    usual: Any = None  # what the service fills in if it is not given
    fixed: bool = False  # create-only: a difference is refused
    warn_reason: str = ""  # with `fixed`: warn with this reason and go on
    later: bool = False  # the create call cannot carry it, so `update` does, straight after
    write_only: bool = False  # never read back: compared by fingerprint, and never shown
    redacted: bool = False  # with `write_only`: reads back as a placeholder while it is set
    secret: bool = False  # read back, but never shown
    impact: Names | Rule | None = None  # of an update; None only if there can be none, as with `fixed` or `ignored`
    limits: tuple[Limit, ...] = ()  # on a value that is about to be sent; one that is already live passes
    cautions: tuple[Limit, ...] = ()  # the same, as warnings
    encode: Callable[[Any], Any] = _unchanged  # option to API
    decode: Callable[[Any], Any] = _unchanged  # API to option; not called for a missing value

    @property
    def api_path(self) -> str:
        return self.path or self.option


@dataclass(frozen=True)
class Deferred:
    """A write-only value that is fetched only when it must be sent. `version` changes whenever it does."""

    version: str
    fetch: Callable[[], str]
