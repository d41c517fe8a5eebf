"""One row of the doctor's table."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.core.errors import Failure, MissingLibrary, ServiceError

OK, WARNING, FAILURE = STATUSES = "ok", "warning", "failure"

SEND_REPORT = "This is a fault of the collection. Attach doctor.md to a bug report."
_SOURCE = Path(__file__).parents[2]


@dataclass
class Check:
    status: str
    text: str
    remedy: str = ""
    identity: str = ""  # who or what this is about, which only the console shows
    is_anonymous: bool = False  # `text` is all our own words
    topic: str = ""


def ok(text: str, identity: str = "") -> Check:
    return Check(OK, text, identity=identity)


def warning(text: str, remedy: str) -> Check:
    return Check(WARNING, text, remedy)


def failure(text: str, remedy: str) -> Check:
    return Check(FAILURE, text, remedy)


def not_checked(reason: object, remedy: str) -> Check:
    return warning(f"Not checked: {reason}", remedy)


def run_checks(topic: str, find: Callable[[], Iterable[Check]]) -> list[Check]:
    """Return the checks of one topic. One that cannot be made is a warning, and never stops the others."""
    found: list[Check] = []
    try:
        found.extend(find())
    except MissingLibrary as missing:
        found.append(failure(f"{missing}.", f"Install it beside ansible-core: pip install {missing.library}"))
    except Failure as error:
        is_denied = isinstance(error, ServiceError) and error.denied
        remedy = "Allow that read. For AWS, attach today's policies/read-only.json." if is_denied else "Run again."
        found.append(not_checked(error, remedy))
    except Exception as error:  # an answer that nobody foresaw is what this playbook is there to find
        found.append(failure(f"The check stopped on {type(error).__name__} at {_place(error)}: {error}", SEND_REPORT))
    for check in found:
        check.topic = check.topic or topic
    return found


def _place(error: Exception) -> str:
    """Return the last file and line of the collection that the error came through."""
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if _SOURCE in Path(frame.filename).parents]
    return f"{Path(ours[-1].filename).name}:{ours[-1].lineno}"
