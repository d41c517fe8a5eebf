"""A reason to refuse a run, as a value. Code decides by its path and code, and only people read its text."""

from __future__ import annotations

import enum
from collections.abc import Collection
from dataclasses import dataclass, replace

from .documents import Doc
from .quoting import HIDDEN, may_hold_secret

OptionPath = tuple[str, ...]


class Code(enum.StrEnum):
    INVALID = "invalid"  # the value cannot be used
    REQUIRED = "required"  # a value is missing
    UNKNOWN = "unknown"  # there is no such option
    NO_EFFECT = "no_effect"  # the value would be ignored
    BLOCKED = "blocked"  # no single value is to blame


@dataclass(frozen=True)
class Problem:
    path: OptionPath  # such as ("machine_pools", "gpu", "replicas"). Empty if it is about no option
    code: Code
    text: str

    def __str__(self) -> str:
        return f"{quoted(self.path)}: {self.text}" if self.path else self.text

    def under(self, *parents: str) -> Problem:
        """Return the same problem for an option that stands inside `parents`."""
        return replace(self, path=(*parents, *self.path))

    def blaming_none_of(self, unwritten: Collection[str]) -> Problem:
        """Return the problem without its option, if that value is the live cluster's and not the user's."""
        is_unwritten = self.path and self.path[0] in unwritten
        return blocked(f"Of what the cluster itself names: {self.text}") if is_unwritten else self

    @classmethod
    def from_json(cls, document: Doc) -> Problem:
        return cls(tuple(document["path"]), Code(document["code"]), document["text"])


@dataclass(frozen=True)
class Scope:
    """The place of a resource's options among those that the user wrote."""

    parents: OptionPath = ()
    prefix: str = ""

    def path(self, option: str) -> OptionPath:
        return (*self.parents, *f"{self.prefix}{option}".split("."))


def quoted(path: OptionPath) -> str:
    """Return an option's name as messages show it. The names of items in it are the user's own text."""
    return f"`{'.'.join(HIDDEN if may_hold_secret(part) else part for part in path)}`"


def invalid(option: str | OptionPath, text: str) -> Problem:
    return Problem(_path(option), Code.INVALID, text)


def required(option: str | OptionPath, text: str = "is required.") -> Problem:
    return Problem(_path(option), Code.REQUIRED, text)


def no_effect(option: str | OptionPath, text: str) -> Problem:
    return Problem(_path(option), Code.NO_EFFECT, text)


def blocked(text: str) -> Problem:
    return Problem((), Code.BLOCKED, text)


def _path(option: str | OptionPath) -> OptionPath:
    return tuple(option.split(".")) if isinstance(option, str) else option
