"""botocore's event handlers, which see every call and every request."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from ..core.client_settings import ClientSettings
from ..core.documents import Doc, dig
from .errors import call_name, iam_action

_READS = ("Describe", "Get", "Head", "List", "Simulate")
_SENT = "rosette_sent"


def check_calls(events: Any, settings: ClientSettings, on_call: Callable[[str, Doc], None] | None) -> None:
    """Before each call is built, refuse it unless it may be sent, and tell `on_call` its action and parameters."""

    def check(model: Any, params: Doc, **_: Any) -> None:
        action = iam_action(call_name(model.service_model, model.name))
        if not model.name.startswith(_READS):
            settings.allow_write(action)
        if on_call:
            on_call(action, params)

    events.register_first("before-parameter-build", check)


def trace_requests(events: Any, settings: ClientSettings) -> None:
    """Trace each attempt at each call."""

    def sent(request: Any, **_: Any) -> None:
        request.context[_SENT] = time.monotonic()

    def answered(event_name: str, response_dict: Doc | None, parsed_response: Any, context: Doc, **_: Any) -> None:
        _event, service, action = event_name.split(".")
        status, seconds = dig(response_dict, "status_code") or 0, time.monotonic() - context[_SENT]
        settings.trace(service, action, status, seconds, dig(parsed_response, "ResponseMetadata.RequestId"))

    if settings.trace_file:
        events.register("request-created", sent)
        events.register("response-received", answered)
