"""Failures injected on order."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from .log import Request

Kind = Literal["throttle", "500", "503", "reset", "html", "lost", "deny"]
Predicate = Callable[[Request], object]


class Failure(NamedTuple):
    """An error answer, which each service words in its own format."""

    status: int
    code: str
    message: str


@dataclass
class _Fault:
    effect: Kind | Failure
    when: Predicate | None
    times: int | None


class Faults:
    """Faults waiting for a request. The oldest one that matches applies; `times=None` never runs out."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._faults: list[_Fault] = []
        self._callbacks: list[tuple[Predicate, Callable[[], object]]] = []

    def add(self, kind: Kind, when: Predicate | None = None, times: int | None = 1) -> None:
        if kind not in get_args(Kind):
            raise ValueError(f"Unknown fault {kind!r}. Choose from: {', '.join(get_args(Kind))}.")
        with self._lock:
            self._faults.append(_Fault(kind, when, times))

    def add_error(
        self, status: int, code: str, message: str, when: Predicate | None = None, times: int | None = 1
    ) -> None:
        with self._lock:
            self._faults.append(_Fault(Failure(status, code, message), when, times))

    def after(self, when: Predicate, callback: Callable[[], object]) -> None:
        """Call `callback()` whenever a matching request has been acted on, before its answer is sent."""
        with self._lock:
            self._callbacks.append((when, callback))

    def clear(self) -> None:
        with self._lock:
            self._faults.clear()
            self._callbacks.clear()

    def take(self, request: Request) -> Kind | Failure | None:
        """Use up the fault that this request meets, if any."""
        with self._lock:
            for fault in self._faults:
                if fault.times != 0 and (fault.when is None or fault.when(request)):
                    if fault.times is not None:
                        fault.times -= 1
                    return fault.effect
        return None

    def notify(self, request: Request) -> None:
        with self._lock:
            due = [callback for when, callback in self._callbacks if when(request)]
        for callback in due:
            callback()
