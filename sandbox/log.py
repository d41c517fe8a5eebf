"""The record of every request that reached the sandbox."""

import json
import re
import threading
from dataclasses import dataclass, field
from typing import Any, TextIO

REDACTED = "REDACTED"
_SECRET_KEY = re.compile(
    r"password|secret(?!_?(id|arn))|(?<!client)(?<!creation)(?<!next)token$|private_?key|plaintext|kubeconfig",
    re.IGNORECASE,
)
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


@dataclass
class Request:
    """One request. `status` is 0 until it is answered, and stays 0 when the connection is dropped."""

    service: str
    action: str
    method: str
    path: str
    query: dict[str, str] = field(default_factory=dict)
    body: Any = None
    status: int = 0
    write: bool = False

    def redacted(self) -> dict[str, Any]:
        """The request as JSON data that is safe to show or to keep."""
        return {name: _redact(value) for name, value in vars(self).items()}


def _redact(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: REDACTED if _is_secret(key, value) else _redact(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_redact(item) for item in value]
    if isinstance(value, bytes):
        return REDACTED
    if value is None or isinstance(value, bool | int | float):
        return value
    return _URL_CREDENTIALS.sub(f"{REDACTED}@", str(value))


def _is_secret(key: str, parent: dict[str, Any]) -> bool:
    if key == "Value":
        return parent.get("Type") == "SecureString"
    return not isinstance(parent[key], dict) and _SECRET_KEY.search(key) is not None


class RequestLog:
    """Requests in order of arrival: whole in memory, and redacted in `stream` as each one ends."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self._requests: list[Request] = []

    @property
    def requests(self) -> list[Request]:
        with self._lock:
            return list(self._requests)

    def writes(self) -> list[Request]:
        """The requests that asked for a change, whether or not they got it."""
        return [request for request in self.requests if request.write]

    def clear(self) -> None:
        with self._lock:
            self._requests.clear()

    def begin(self, request: Request) -> None:
        with self._lock:
            self._requests.append(request)

    def end(self, request: Request) -> None:
        if self._stream is not None:
            with self._lock:
                print(json.dumps(request.redacted()), file=self._stream, flush=True)
