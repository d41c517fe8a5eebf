"""The comparison of wanted and live values. `changed`, the diff, check mode and the refusals all come from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from .documents import MASK, UNKNOWN, Doc, Options, is_unknown
from .fields import Deferred, Field
from .limits import Limit
from .plan import show
from .problems import Problem
from .resource import Resource


@dataclass
class Difference:
    live: Doc  # every field's live value
    changes: Doc = field(default_factory=dict)  # what can be changed in place
    fixed: Doc = field(default_factory=dict)  # what cannot
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def creation_values(resource: Resource) -> Doc:
    values = {item.option: resource.wanted.get(item.option, item.default) for item in resource.fields}
    return {option: value for option, value in values.items() if value is not None}


def compare(resource: Resource, live: Doc) -> Difference:
    difference = Difference(resource.values(live))
    for item in resource.fields:
        wanted, actual = resource.wanted.get(item.option), difference.live.get(item.option)
        if wanted is None or _same(resource, item, wanted, actual):
            continue
        if not item.fixed:
            difference.changes[item.option] = wanted
            continue
        has = "was made without it, and cannot take" if actual is None else f"has {show(actual)}, not"
        sides = f"{resource} {has} {show(wanted)}"
        if item.warn_reason:
            difference.warnings.append(f"{resource.variable(item.option)}: {sides}. {item.warn_reason}")
        else:
            difference.fixed[item.option] = wanted
            text = f"{sides}. It is fixed at creation: restore the value, or {resource.remedy()}."
            if is_unknown(wanted):
                text = (
                    f"{resource} has {show(actual)}, which is fixed at creation, and this run would make a new one in "
                    "its place. If ours has lost its rosette: tags, restore them. Otherwise undo the edit that asks "
                    "for a new one."
                )
            difference.problems.append(resource.invalid(item.option, text))
    return difference


def limit_problems(resource: Resource, values: Options) -> list[Problem]:
    """List the limits that the values of a creation or an update break."""
    return [resource.invalid(option, text) for option, text in _broken(resource, values, lambda item: item.limits)]


def limit_warnings(resource: Resource, values: Options) -> list[str]:
    broken = _broken(resource, values, lambda item: item.cautions)
    return [f"{resource.variable(option)}: {text}" for option, text in broken]


def _broken(
    resource: Resource, values: Options, limits_of: Callable[[Field], Iterable[Limit]]
) -> Iterator[tuple[str, str]]:
    for item in resource.fields:
        value = values.get(item.option)
        if value not in (None, "") and value != UNKNOWN and not isinstance(value, Deferred):
            yield from ((item.option, text) for limit in limits_of(item) for text in limit(value))


def fingerprinted(resource: Resource, values: Options) -> Doc:
    """Return what to fingerprint for each write-only value among `values`."""
    options = [item.option for item in resource.fields if item.write_only and item.option in values]
    return {option: _identity(values[option]) for option in options}


def masked(resource: Resource, values: Options, mask: str = MASK) -> Doc:
    hidden = {item.option for item in resource.fields if item.write_only or item.secret}
    return {
        option: mask if option in hidden and value else resource.shown(option, value)
        for option, value in values.items()
    }


def _same(resource: Resource, item: Field, wanted: object, actual: object) -> bool:
    if not item.write_only:
        return item.same(wanted, actual)
    if item.redacted and not (wanted and actual):
        return not wanted and not actual
    return resource.memory is not None and resource.memory.is_current(str(resource), item.option, _identity(wanted))


def _identity(value: object) -> object:
    return value.version if isinstance(value, Deferred) else value
