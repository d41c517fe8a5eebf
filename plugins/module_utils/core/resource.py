"""The base class of resources, with what the core needs to know of each kind."""

from __future__ import annotations

import enum
from collections.abc import Callable, Collection, Iterable
from types import MappingProxyType
from typing import Protocol

from .documents import UNKNOWN, Doc, Options, dig, given, is_unknown, merged, place
from .fields import Deferred, Field, contained
from .impacts import Edit, Impacts, Names, in_order
from .plan import edit_lines
from .problems import OptionPath, Problem, Scope, invalid, quoted


class IfForeign(enum.Enum):
    """The policy for an existing resource that lacks our mark."""

    REFUSE = "refuse"  # we chose its name: a clash, refused
    REUSE = "reuse"  # the user chose its name: borrowed if it exists, else made
    REQUIRE = "require"  # the user gave it: it must exist, and is only checked


class Memory(Protocol):
    """A store for what cannot be read back from a service. `owner` names one resource."""

    def is_current(self, owner: str, option: str, value: object) -> bool: ...
    def remember(self, owner: str, values: Options) -> None: ...
    def forget(self, owner: str) -> None: ...
    def added(self, kind: str) -> list[str]: ...
    def note(self, kind: str, name: str, *, added: bool) -> None: ...
    def noted_id(self, kind: str, name: str) -> str | None: ...
    def note_id(self, kind: str, name: str, part_id: str | None) -> None: ...


class Resource:
    """One thing in one service. A subclass declares its fields and makes the API calls; `Run` decides which."""

    kind = ""
    fields: tuple[Field, ...] = ()
    impacts: Impacts | None = None  # every kind declares them
    summary_options: tuple[str, ...] = ()  # the fields that a plan shows of one that is created or deleted
    computed: tuple[str, ...] = ("id",)  # paths that only the service can fill in
    if_foreign: IfForeign = IfForeign.REFUSE
    memory: Memory | None = None
    tracked = False  # it can carry no mark, so `memory` notes that we added it
    minutes: float = 10  # how long `pending`, and a deletion that lingers, may last
    lag_minutes: float = 0  # how long reads may lag behind a write, if that is to be waited out: see read_back.py
    waits = True
    settles_first = False  # it takes no update while `pending`
    lingers = False  # it stays visible for a while after `delete`
    came_with_cluster = False  # as in `Change`
    name_option = ""  # the option that chooses another name
    agreed_fields: tuple[str, ...] = ()  # those that all the clusters which share it must want alike
    serves_one = False  # no two clusters can use it
    scope = Scope()
    # The settings as the inventory has them, if the record is to follow them. See settings.py.
    declared: Options | None = None
    # What `prune_settings` puts back. A setting that guards data, privacy or access is never among these.
    defaults: Options = MappingProxyType({})
    usual: Options = MappingProxyType({})  # what another setting is if nobody has set it, where its field does not say
    # These fill in `wanted` for options that were not given, just before an update or a creation is worked out.
    on_found: Callable[[Doc], None] | None = None
    on_create: Callable[[], None] | None = None

    def __init__(self, name: str, wanted: Options | None = None) -> None:
        self.name = name
        self.wanted = given(wanted or {})
        self.keep_reason: Callable[[Doc], str] = lambda _live: ""  # why a run must not remove it

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def shared_id(self) -> str:
        """Return what identifies it among all clusters, or empty text if no other cluster's plan can meet it."""
        return ""

    def shared_values(self, values: Doc) -> Doc:
        """Return those of the values of its creation that a run writes even if another cluster has made it."""
        return {}

    def read(self) -> Doc | None:
        """Return the live document, or None if there is none. It may come from a list that was read for several."""
        raise NotImplementedError

    def reread(self, live: Doc | None) -> Doc | None:
        """Return the live document as `read` does, but never from a cache."""
        return self.read()

    def create(self, values: Doc) -> Doc:
        raise NotImplementedError

    def update(self, live: Doc, changes: Doc) -> Doc | None:
        """Send `changes`. May return the new document."""
        raise NotImplementedError

    def delete(self, live: Doc) -> None:
        raise NotImplementedError

    def pending(self, live: Doc) -> str | None:
        """Return the state to show while it is not ready, or None. Raise if it never will be ready."""
        return None

    def leaving(self, live: Doc) -> str | None:
        """Return the state to show if it is already being deleted."""
        return None

    def owns(self, live: Doc) -> bool:
        return True

    def is_claimed(self, live: Doc) -> bool:
        """Tell whether other code made it and the playbook `claim` has made it ours, though the user gives it."""
        return False

    def keep_as_found(self, live: Doc) -> list[str]:
        """Take out of `wanted` what a claimed resource is to keep as it was, and return those options."""
        return []

    def absence(self) -> str:
        """Say that a resource which the user gave is not there."""
        return f"{self} does not exist."

    def missing(self, live: Doc) -> Iterable[str]:
        """List what the owner of a borrowed resource must add."""
        return ()

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        """Say why this creation (`live` is None) or update is known to fail."""
        return ()

    def cautions(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        """Say why this creation or update may fail, where no source shows that it will. These are warnings."""
        return ()

    def removal_problems(self, live: Doc) -> Iterable[Problem]:
        """Say why the deletion is known to fail."""
        return ()

    def bound_options(self, live: Doc, changes: Doc) -> Iterable[str]:
        """List the options that say what this update does although it does not set them. An approval compares them."""
        return ()

    def shown(self, option: str, value: object) -> object:
        """Return a value as a plan may show it, for a field that is not secret as a whole."""
        return value

    def impacts_of(self, action: str, live: Doc | None, before: Doc, after: Doc) -> list[str]:
        """List what a change does to a running cluster."""
        if action != "update":
            return in_order(getattr(self.impacts or Impacts(), action))

        def of_field(field: Field) -> Names:
            if callable(field.impact):
                return field.impact(Edit(before.get(field.option), after[field.option], live or {}, self))
            return field.impact or ()

        return in_order(*(of_field(field) for field in self.fields if field.option in after))

    def summarise(self, live: Doc | None, values: Doc) -> str:
        """Say what matters of one that is created (`live` is None) or deleted. Secrets in `values` are masked."""
        found = (values.get(option) for option in self.summary_options)
        items = (item for value in found for item in (value if isinstance(value, list) else [value]))
        return ", ".join(str(item) for item in items if item and not is_unknown(item))

    def details(self, live: Doc, before: Doc, after: Doc) -> list[str]:
        """Return the lines that show an update. Secrets in the values are masked."""
        results = dict(after)
        for option in (field.option for field in self.fields if field.same is contained and field.option in after):
            old, new = before.get(option), after[option]  # what else is there stays
            if old and isinstance(new, dict | list):
                results[option] = {**old, **new} if isinstance(new, dict) else [*old, *(x for x in new if x not in old)]
        return edit_lines(before, results)

    def option_path(self, option: str) -> OptionPath:
        """Return where the user wrote the option."""
        return self.scope.path(option)

    def variable(self, option: str) -> str:
        """Return the option's name for a message."""
        return quoted(self.option_path(option))

    def invalid(self, option: str, text: str) -> Problem:
        """Return a problem with one of this resource's options."""
        return invalid(self.option_path(option), text)

    @property
    def settings_owner(self) -> str:
        """Return the name under which the record holds its settings."""
        return str(self)

    def live_settings(self, live: Doc, dropped: Collection[str]) -> Doc:
        """Return the live values of the dropped settings, less those whose place a declared one is taking."""
        return self.values(live)

    def revert(self, names: Collection[str]) -> None:
        """Add the defaults of these settings to what is wanted."""
        self.wanted |= {name: self.defaults[name] for name in names}

    def remedy(self) -> str:
        """Say what to do about an edit to a create-only field, other than undoing it."""
        return f"delete the {self.kind} and create it again"

    def values(self, live: Doc) -> Doc:
        """Convert an API document to option values."""
        found = ((field, dig(live, field.api_path)) for field in self.fields)
        return {field.option: None if value is None else field.decode(value) for field, value in found}

    def body(self, values: Options) -> Doc:
        """Convert option values to an API document."""
        document: Doc = {}
        for field in self.fields:
            value = values.get(field.option)
            if value is not None:
                place(document, field.api_path, field.encode(value.fetch() if isinstance(value, Deferred) else value))
        return document

    def predict(self, live: Doc | None, changes: Options) -> Doc:
        """Return the document as it would be after a write."""
        hidden = {field.option for field in self.fields if field.write_only}
        document = self.body({option: value for option, value in changes.items() if option not in hidden})
        if live is not None:
            return merged(live, document)
        for path in self.computed:
            if dig(document, path) is None:
                place(document, path, UNKNOWN)
        return document
