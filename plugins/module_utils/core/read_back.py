"""Waiting until a service's reads show a write, for resources with `lag_minutes`.

The write has been accepted, so a read that stays behind or fails is a warning and ends no run.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from .compare import compare
from .documents import Doc
from .errors import ServiceError, TimedOut
from .resource import Resource
from .waiting import in_polls

if TYPE_CHECKING:
    from .run import Run


def await_written(run: Run, resource: Resource, live: Doc, options: Collection[str]) -> Doc:
    """Return the first read that has the wanted values of these options, or `live` if none comes."""

    def probe() -> str | None:
        nonlocal live
        if (fresh := resource.reread(live)) is None:
            return "not visible"
        resource.pending(fresh)  # raises for one that has failed, and so will never have them
        if behind := [option for option in compare(resource, fresh).changes if option in options]:
            return f"old {', '.join(behind)}"
        live = fresh
        return None

    _wait(run, resource, f"the change to {resource}", probe)
    return live


def await_deleted(run: Run, resource: Resource, live: Doc) -> None:
    _wait(run, resource, f"the deletion of {resource}", lambda: deletion_state(resource, live))


def deletion_state(resource: Resource, live: Doc) -> str | None:
    """Read it anew, and return the state to show until it is gone."""
    fresh = resource.reread(live)
    return None if fresh is None else resource.leaving(fresh) or "still there"


def _wait(run: Run, resource: Resource, what: str, probe: Callable[[], str | None]) -> None:
    if run.planning or not resource.lag_minutes:
        return
    try:
        run.wait(what, "sent", probe, in_polls(resource.lag_minutes))
    except TimedOut:
        run.warn(f"After {resource.lag_minutes:g} minutes, reads do not show {what}. The next run checks it again.")
    except ServiceError as error:
        run.warn(f"Could not confirm {what}: {error}")
