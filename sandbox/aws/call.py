"""One AWS call on its way through the rules to moto."""

import io
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from moto.utilities.utils import get_partition
from werkzeug import Response

from ..faults import Failure
from . import backends
from .settings import Settings
from .wire import Http, Message, ask_moto

# A rule raises Refused, or returns the answer: a Response, or the operation's output as a dictionary.
# Returning None passes the call on, and so does `call.proceed()` when the rule has work to do afterwards.
Rule = Callable[["Call"], Response | dict[str, Any] | None]
# Returns each capacity reservation's zone and instance type, by its id.
Reservations = Callable[[], dict[str, tuple[str, str]]]


class Refused(Exception):
    """The service's answer is this error."""

    def __init__(self, code: str, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.failure = Failure(status, code, message)


@dataclass
class State:
    """What the rules remember beside moto's stores."""

    settings: Settings = field(default_factory=Settings)
    reservations: Reservations = dict
    transitions: list[tuple[float, Callable[[], None]]] = field(default_factory=list)
    created_at: dict[tuple[str, str], float] = field(default_factory=dict)
    first_answers: dict[tuple[str, ...], tuple[Any, bytes]] = field(default_factory=dict)
    account_of_key: dict[str, str] = field(default_factory=dict)
    accounts_with_elb_role: set[tuple[str, str]] = field(default_factory=set)

    def finish_due_transitions(self) -> None:
        while self.transitions and time.monotonic() - self.transitions[0][0] >= self.settings.pending_seconds:
            self.transitions.pop(0)[1]()


@dataclass
class Call:
    message: Message
    account: str
    state: State
    rules: Iterator[Rule]
    clients: Callable[[str, str, str], Any]
    direct: bool  # From `Sandbox.client`, for which nothing is pending or late.

    @property
    def params(self) -> Any:
        return self.message.params

    @property
    def action(self) -> str:
        return self.message.action

    @property
    def region(self) -> str:
        return self.message.region

    @property
    def partition(self) -> str:
        return get_partition(self.region)

    @property
    def ec2(self) -> Any:
        return self.backend("ec2")

    def backend(self, service: str) -> Any:
        return backends.backend(service, self.account, self.region)

    def client(self, service: str) -> Any:
        return self.clients(service, self.region, self.account)

    def filters(self) -> dict[str, list[str]]:
        given = self.params.get("Filters") or self.params.get("Filter") or []
        return {item["Name"]: item.get("Values", []) for item in given}

    def later(self, finish: Callable[[], None]) -> None:
        """End a pending or deleting state once `pending_seconds` have passed."""
        if self.direct:
            finish()
        else:
            self.state.transitions.append((time.monotonic(), finish))

    def replace_body(self, body: bytes) -> None:
        changes = {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        self.message.http = Http(self.message.http.environ | changes)

    def proceed(self) -> Response:
        """Run the remaining rules, then moto. Returns only on success."""
        for rule in self.rules:
            answer = rule(self)
            if answer is not None:
                return answer if isinstance(answer, Response) else self.message.answer(answer)
        self.message.http.environ["HTTP_X_MOTO_ACCOUNT_ID"] = self.account
        response = ask_moto(self.message.service, self.message.http)
        if response.status_code >= 300:
            raise MotoRefused(response)
        return response

    def result(self) -> Any:
        """Proceed, and return the output as boto3 would."""
        return self.message.parse_answer(self.proceed())


class MotoRefused(Exception):
    """moto answered with an error, so no rule has anything left to do."""

    def __init__(self, response: Response) -> None:
        super().__init__(response.status)
        self.response = response
