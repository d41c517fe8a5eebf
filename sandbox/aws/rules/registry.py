"""Which rules apply to which operation, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import IntEnum

from ..call import Rule


class Stage(IntEnum):
    PREPARE = 1
    REPLAY = 2  # A repeated request gets its first answer, whatever has happened since.
    HIDE = 3
    CHECK = 4
    ACT = 5


_EVERY_ACTION = "*"
_rules: defaultdict[tuple[str, str], list[tuple[Stage, Rule]]] = defaultdict(list)


def rule(service: str, *actions: str, stage: Stage = Stage.ACT) -> Callable[[Rule], Rule]:
    """Apply the function to these operations, or to all of the service's when none is named."""

    def register(function: Rule) -> Rule:
        for action in actions or (_EVERY_ACTION,):
            _rules[service, action].append((stage, function))
        return function

    return register


def check(service: str, *actions: str) -> Callable[[Rule], Rule]:
    """Register a rule that only refuses."""
    return rule(service, *actions, stage=Stage.CHECK)


def rules_for(service: str, action: str) -> Iterator[Rule]:
    found = _rules.get((service, _EVERY_ACTION), []) + _rules.get((service, action), [])
    return (function for _, function in sorted(found, key=lambda entry: entry[0]))
