"""The note in the record that a build has begun and not ended, by which a later run knows that it only finishes it."""

from __future__ import annotations

import contextlib
import secrets
import time
from typing import Any

from ...module_utils.aws.memory import fingerprint
from ...module_utils.core.documents import Doc, given
from ...module_utils.core.errors import Failure, ServiceError
from ...module_utils.options.tables.connection import CLIENTS, LOGIN
from ..variables.playbook_tables import COST, DESTROY, PLAN, RUN
from .procedure import StepContext

CONCERN = "build"

_SECONDS = 7 * 24 * 3600
_STEERING = {*LOGIN, *CLIENTS, *PLAN, *COST, *DESTROY, *RUN.pick("hosts", "lock_seconds"), "_defaulted"}


def begin(context: StepContext[Any]) -> None:
    salt = secrets.token_hex(16)
    inventory = fingerprint(salt, CONCERN, _settings(context))
    context.record.put(CONCERN, {"salt": salt, "inventory": inventory, "expires": int(time.time()) + _SECONDS})


def end(context: StepContext[Any]) -> None:
    try:
        context.record.put(CONCERN, {})
    except ServiceError as error:
        if not error.denied:  # a reader may leave it to the next writer
            raise


def read(context: StepContext[Any]) -> Doc:
    """Return the mark, if the plan has read the record."""
    with contextlib.suppress(Failure):  # a step has reported that it cannot be read
        return record.get(CONCERN) if (record := context.cache.peek("record")) else {}
    return {}


def is_unfinished(context: StepContext[Any]) -> bool:
    """Tell whether a build of this very inventory is unfinished. A cluster may be in use although its build failed."""
    mark = read(context)
    is_recent = mark.get("expires", 0) > time.time()
    return is_recent and mark.get("inventory") == fingerprint(mark.get("salt", ""), CONCERN, _settings(context))


def _settings(context: StepContext[Any]) -> Doc:
    options = given(context.variables).items()
    return {name: repr(value) for name, value in options if name not in _STEERING and not name.endswith("_timeout")}
