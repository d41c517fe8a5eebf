"""The read, compare, apply routine.

Code that builds something calls `ensure` and `remove` in the order that the service needs. It runs twice: once as a
plan, which writes nothing and collects every problem, and then for real, reading afresh.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from typing import TypeVar

from .compare import compare, creation_values, fingerprinted, limit_problems, limit_warnings, masked
from .documents import MASK, UNKNOWN, Doc, dig, given, merged, place
from .errors import CredentialsError, Failure, Refused, ServiceError, Uncertain
from .intents import USE, Intent
from .parallel import each
from .permit import Permit
from .plan import Change, Outcome
from .problems import Problem, blocked
from .read_back import await_deleted, await_written, deletion_state
from .resource import IfForeign, Resource
from .settings import AppliedSettings
from .waiting import Progress, poll_seconds, wait_for

T = TypeVar("T")

_ATTEMPTS = 8  # at a write whose outcome is unclear
_LOOKS = 12  # for what such a write may have made, since searches lag behind writes
_AS_FOUND = "The value of {} stays as the claim found it, until the inventory or the resource changes."


def _nothing(*_: object) -> None:
    return None


class Run:
    def __init__(
        self,
        *,
        planning: bool,
        prune: bool = False,
        progress: Progress = _nothing,
        guard: Callable[[], None] = _nothing,
    ) -> None:
        self.planning = planning
        self.prune = prune
        self.progress = progress
        self.guard = guard  # raises if this run may no longer write
        self.permit = Permit()
        self.settings = AppliedSettings()
        # Prunes the tags of one of ours, given its document and whether it is being ensured. Returns the new document.
        self.review_tags: Callable[[Resource, Doc | None, bool], Doc | None] = lambda _resource, live, _ensured: live
        self.whole: Doc | None = None  # see `as_part_of`
        self.restoring = False  # make and complete what is missing, and leave the rest as it is
        self.tolerant = False  # what is borrowed already serves a cluster, so what it lacks is only a warning
        self.unwritten: Collection[str] = ()  # options that hold an adopted cluster's values, and not the user's
        self.kept_by_plan: dict[str, str] = {}  # with the reason; it stays although its user may have gone since
        self.made_earlier: list[Change] = []  # what the plans of earlier steps create
        self.outcome = Outcome()
        self.managed: list[tuple[Resource, Doc]] = []  # what it found to be ours, for the audit

    def refuse(self, *problems: Problem) -> None:
        """Report problems. A plan goes on, so that all are reported at once. A real run stops."""
        problems = tuple(problem.blaming_none_of(self.unwritten) for problem in problems)
        if problems and not self.planning:
            raise Failure("\n".join(map(str, problems)))
        self.outcome.problems.extend(problems)

    def report_missing(self, *missing: Problem) -> None:
        """Report what the owner of something borrowed must add: as warnings if `tolerant`, or else as problems."""
        if self.tolerant:
            self.warn(*(str(problem.blaming_none_of(self.unwritten)) for problem in missing))
        else:
            self.refuse(*missing)

    def note(self, change: Change) -> None:
        """List a change. A real run calls this before it makes the change, and stops if it may not."""
        change.part_of = change.part_of or self.whole
        self.permit.rate(change)
        if not self.planning and (problems := self.permit.problems([change])):
            raise Refused(problems, subject="The run stops before a change that its plan did not show")
        self.outcome.changes.append(change)

    @contextlib.contextmanager
    def as_part_of(self, whole: Change) -> Iterator[None]:
        """Make changes that a plan may not see, and that are approved if `whole` is."""
        earlier, self.whole = self.whole, {**asdict(whole), "part_of": self.whole}
        try:
            yield
        finally:
            self.whole = earlier

    def warn(self, *warnings: str) -> None:
        self.outcome.warnings.extend(warnings)

    def read(self, resource: Resource) -> Doc | None:
        """Read the resource. A plan also finds what an earlier step would have made by now."""
        if (live := resource.read()) is not None:
            return live
        made = (item for item in self.made_earlier if (item.kind, item.name) == (resource.kind, resource.name))
        return next((_Predicted(resource.predict(None, change.after)) for change in made), None)

    def ensure(self, resource: Resource) -> Doc:
        """Make the resource match what is wanted, and return its document: in a plan, the predicted one."""
        live = self.read(resource)
        if live is None and resource.if_foreign is IfForeign.REQUIRE:
            self.refuse(resource.invalid(resource.name_option, resource.absence()))
            return resource.predict(None, {})
        is_borrowed = live is not None and not self.manages(resource, live)
        if (is_borrowed or resource.serves_one) and not self.restoring:
            self._note_intent(USE, resource, {})
        if live is not None and is_borrowed:
            self._borrow(resource, live)
            return live
        if live is not None and (state := resource.leaving(live)):
            self._await_gone(resource, live, state)
            live = None
        if live is not None and resource.on_found:
            resource.on_found(live)
        if live is not None and resource.is_claimed(live):
            self.outcome.notes += [_AS_FOUND.format(option) for option in resource.keep_as_found(live)]
        if live is None and resource.on_create:
            resource.on_create()
        self.settings.review(resource, live)
        live = self.review_tags(resource, live, True)
        live = self._create(resource) if live is None else self._update(resource, live)
        return self.settle(resource, live) if resource.waits else live

    def remove(self, resource: Resource) -> None:
        """Delete the resource if it exists, is ours, and has no other user."""
        live = self.read(resource)
        if live is None or not self.manages(resource, live):
            return
        if resource.leaving(live) is None:
            if self.keeps(resource, live):
                self._review_left(resource, live)
                return
            self.refuse(*resource.removal_problems(live))
            self._record("delete", resource, live, before=given(resource.values(live)) or {"name": resource.name})
            if self.planning:
                return
            self._persist(
                resource, live, lambda now: None if now is None or resource.leaving(now) else resource.delete(now)
            )
        if resource.lingers and resource.waits:
            self._await_gone(resource, live, resource.leaving(live) or "deleting")
        else:
            await_deleted(self, resource, live)
        if resource.declared is None:  # or else another has taken its place, with its settings
            self.settings.forget(resource.settings_owner)
        if resource.memory is not None and not self.planning:
            resource.memory.forget(str(resource))
            if resource.tracked:
                resource.memory.note(resource.kind, resource.name, added=False)

    def declare(self, resource: Resource, wanted: bool | None) -> Doc | None:
        """Ensure or remove a feature, as `wanted` says. With None it stays as it is, unless the run prunes."""
        if wanted:
            return self.ensure(resource)
        if wanted is False or (self.prune and _is_prunable(resource)):
            self.remove(resource)
        elif (live := resource.read()) is not None and self.manages(resource, live):
            self.outcome.leave_undeclared(resource)
            self._review_left(resource, live)
        return None

    def _review_left(self, resource: Resource, live: Doc) -> None:
        """Prune the tags of one that is otherwise left as it is."""
        if resource.leaving(live) is None:
            self.review_tags(resource, live, False)

    def keeps(self, resource: Resource, live: Doc) -> bool:
        return self.is_kept(str(resource), lambda: resource.keep_reason(live))

    def is_kept(self, what: str, find_reason: Callable[[], str]) -> bool:
        """Tell whether something has another user, and if so list it as kept."""
        reason = self.kept_by_plan.get(what) or find_reason()
        if reason and [what, reason] not in self.outcome.in_use:
            self.outcome.in_use.append([what, reason])
            self.outcome.kept.append(f"{what}, {reason}")
        return bool(reason)

    def retire(self, resource: Resource, *, destroy_data: bool) -> None:
        """Remove a resource that holds data, but only with `destroy_data`."""
        live = resource.read()
        if live is None or not self.manages(resource, live):
            return
        if destroy_data:
            self.remove(resource)
        else:
            self.outcome.kept.append(str(resource))
            self._review_left(resource, live)

    def ensure_all(self, resources: Iterable[Resource]) -> list[Doc]:
        return self.for_all(self.ensure, resources)

    def remove_all(self, resources: Iterable[Resource]) -> None:
        self.for_all(self.remove, resources)

    def for_all(self, action: Callable[[Resource], T], resources: Iterable[Resource]) -> list[T]:
        """Act on independent resources side by side. The plan still lists them in the order given."""
        work, start = list(resources), len(self.outcome.changes)
        results = each(action, work)
        position = {(resource.kind, resource.name): index for index, resource in enumerate(work)}
        self.outcome.changes[start:] = sorted(self.outcome.changes[start:], key=lambda c: position[c.kind, c.name])
        return results

    def wait(self, what: str, state: str | None, probe: Callable[[], str | None], minutes: float) -> None:
        """Wait until `probe` returns None, unless `state`, the one last seen, is None. A plan only notes it."""
        if state is None:
            return
        if self.planning:
            self.outcome.waits.append(f"{what}: {state}")
            return

        def guarded() -> str | None:
            self.guard()
            return probe()

        try:
            wait_for(what, guarded, minutes, self.progress)
        except CredentialsError as error:
            error.note_interruption()
            raise

    def settle(self, resource: Resource, live: Doc) -> Doc:
        """Wait until the resource is ready, and return its latest document."""
        if isinstance(live, _Predicted):
            return live

        def probe() -> str | None:
            nonlocal live
            fresh = resource.reread(live)
            if fresh is None:
                return "not visible"
            live = fresh
            state = resource.pending(live)
            if going := resource.leaving(live):
                raise Failure(f"{resource} is {going}, although this run needs it. Run the same command again.")
            return state

        self.wait(str(resource), state := resource.pending(live), probe, resource.minutes)
        if self.planning and state:  # the service fills these in while a real run waits
            unknown: Doc = {}
            for path in (path for path in resource.computed if dig(live, path) is None):
                place(unknown, path, UNKNOWN)
            return merged(live, unknown)
        return live

    def manages(self, resource: Resource, live: Doc) -> bool:
        if is_ours := resource.is_claimed(live) or (
            resource.if_foreign is not IfForeign.REQUIRE and resource.owns(live)
        ):
            self.managed.append((resource, live))
        return is_ours

    def has_claimed(self, resource: Resource, live: Doc | None) -> bool:
        """Tell whether the resource exists and is claimed, so that what belongs to it may be too."""
        return live is not None and resource.is_claimed(live)

    def _borrow(self, resource: Resource, live: Doc) -> None:
        if self.restoring:
            return
        if resource.if_foreign is IfForeign.REFUSE:
            other = f"set {resource.variable(resource.name_option)}" if resource.name_option else "rename the cluster"
            self.refuse(
                blocked(
                    f"{resource} exists and was not made for this cluster. If it was and has lost its rosette: tags, "
                    f"restore them. Is it another's? Remove it, or {other}."
                )
            )
        else:
            problem = partial(resource.invalid, resource.name_option) if resource.name_option else blocked
            texts = (f"{resource} is borrowed, so it is not changed. {item}" for item in resource.missing(live))
            self.report_missing(*map(problem, texts))

    def _check(self, resource: Resource, live: Doc | None, values: Doc) -> list[Problem]:
        """Warn of what may go wrong with the values that are about to be sent, and return what will."""
        self.warn(*limit_warnings(resource, values), *map(str, resource.cautions(live, values)))
        return [*limit_problems(resource, values), *resource.problems(live, values)]

    def _create(self, resource: Resource) -> Doc:
        values = creation_values(resource)
        self.refuse(*self._check(resource, None, values))
        predicted = resource.predict(None, values)
        self._record("create", resource, None, after=values or {"name": resource.name})
        if self.planning:
            return _Predicted(predicted)
        if resource.memory is not None and resource.tracked:
            resource.memory.note(resource.kind, resource.name, added=True)
        later = {item.option: values[item.option] for item in resource.fields if item.later and item.option in values}
        first = {option: value for option, value in values.items() if option not in later}
        tries = 0

        def create(found: Doc | None) -> Doc:
            nonlocal tries
            if found is None:
                tries += 1
                return resource.create(first)
            if not resource.owns(found):
                raise Failure(f"{resource} was made by someone else while this run was creating it.")
            return found

        try:
            live = self._persist(resource, None, create)
        except ServiceError as error:
            self._disown(resource, is_refused=tries == 1 and not isinstance(error, Uncertain))
            raise
        if resource.memory is not None and resource.tracked and live.get("id") not in (None, resource.name):
            resource.memory.note_id(resource.kind, resource.name, live["id"])
        self._remember(resource, first)
        return await_written(self, resource, self._send(resource, live, later) if later else live, values)

    @staticmethod
    def _disown(resource: Resource, *, is_refused: bool) -> None:
        """Take a failed creation off the record, so that what someone else makes under its name is not ours."""
        if resource.memory is not None and resource.tracked:
            with contextlib.suppress(Failure):  # the creation's own error is the one to report
                if is_refused or resource.reread(None) is None:
                    resource.memory.note(resource.kind, resource.name, added=False)

    def _update(self, resource: Resource, live: Doc) -> Doc:
        difference = compare(resource, live)
        changes = difference.changes
        if self.restoring:
            changes = {
                item.option: changes[item.option] for item in resource.fields if item.later and item.option in changes
            }
        else:
            self.warn(*difference.warnings)
            if difference.fixed:
                before = {option: difference.live[option] for option in difference.fixed}
                self.outcome.blocked.append(Change("update", resource.kind, resource.name, before, difference.fixed))
            self.refuse(*difference.problems, *(self._check(resource, live, changes) if changes else ()))
        if not changes:
            return live
        self._record("update", resource, live, {option: difference.live.get(option) for option in changes}, changes)
        if self.planning:
            return resource.predict(live, changes)
        return await_written(self, resource, self._send(resource, live, changes), changes)

    def _send(self, resource: Resource, live: Doc, changes: Doc) -> Doc:
        if resource.settles_first:
            live = self.settle(resource, live)

        def update(now: Doc | None) -> Doc:
            if now is None:
                raise Failure(f"{resource} vanished while it was being changed. Run the same command again.")
            left = changes if now is live else {k: v for k, v in compare(resource, now).changes.items() if k in changes}
            return (resource.update(now, left) or resource.predict(now, left)) if left else now

        updated = self._persist(resource, live, update)
        self._remember(resource, changes)
        return updated

    def _persist(self, resource: Resource, live: Doc | None, write: Callable[[Doc | None], T]) -> T:
        """Write, and after an unclear outcome go on from what is there now, so that nothing is made twice."""
        attempts = 0
        while True:
            self.guard()
            try:
                return write(live)
            except ServiceError as error:
                attempts += 1
                if not isinstance(error, Uncertain) or attempts == _ATTEMPTS:
                    # The call alone may not tell: what it would create has no id yet.
                    error.args = (f"{resource}: {error}",) if error.denied else error.args
                    raise
            for _look in range(_LOOKS if live is None else 1):
                time.sleep(poll_seconds())
                if (live := resource.reread(live)) is not None:
                    break

    def _await_gone(self, resource: Resource, live: Doc, state: str) -> None:
        self.wait(f"the deletion of {resource}", state, lambda: deletion_state(resource, live), resource.minutes)

    def _record(
        self, action: str, resource: Resource, live: Doc | None, before: Doc | None = None, after: Doc | None = None
    ) -> None:
        old = masked(resource, before or {})
        new = masked(resource, after or {}, f"{MASK} (new)" if action == "update" else MASK)
        impacts = resource.impacts_of(action, live, before or {}, after or {})
        change = Change(action, resource.kind, resource.name, old, new, impacts)
        change.came_with_cluster = resource.came_with_cluster
        if action == "update":
            change.details = resource.details(live or {}, old, new)
            change.bound = [option for option in resource.bound_options(live or {}, new) if option not in new]
            has = resource.values(live or {}) if change.bound else {}
            change.before = {**old, **given({option: has[option] for option in change.bound})}
        else:
            change.summary = resource.summarise(live, old or new)
        self.note(change)
        self._note_intent(action, resource, new)

    def _note_intent(self, action: str, resource: Resource, values: Doc) -> None:
        if not (self.planning and (key := resource.shared_id)):
            return
        is_new = action == "create"
        intent = Intent(
            key, action, resource.kind, resource.name, values, resource.shared_values(values) if is_new else values
        )
        intent.agreed = list(resource.agreed_fields) if is_new else []
        intent.is_shareable = not resource.serves_one and resource.if_foreign is not IfForeign.REFUSE
        self.outcome.intents.append(intent)

    @staticmethod
    def _remember(resource: Resource, sent: Doc) -> None:
        if resource.memory is not None and (values := fingerprinted(resource, sent)):
            resource.memory.remember(str(resource), values)


def _is_prunable(resource: Resource) -> bool:
    """Tell whether it can carry our mark, or else is the very one that the record says we added."""
    if (memory := resource.memory) is None or not resource.tracked:
        return True
    if resource.name not in memory.added(resource.kind):
        return False
    noted = memory.noted_id(resource.kind, resource.name)
    return noted is None or dig(resource.read(), "id") in (None, noted)


class _Predicted(Doc):
    """The document of something that a plan would create, and so cannot wait for."""
