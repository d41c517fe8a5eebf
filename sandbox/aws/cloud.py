"""The simulated AWS: one lock, one state, and the path of a request through the rules."""

import re
import threading
from functools import partial
from typing import Any
from wsgiref.types import WSGIEnvironment

from moto.core.exceptions import ServiceException
from werkzeug import Response

from ..faults import Failure
from ..front import Exchange
from ..log import Request
from . import backends
from .call import Call, MotoRefused, Refused, Reservations, State
from .clients import DirectClients
from .rules import rules_for
from .settings import Settings
from .snapshot import take_snapshot
from .wire import DEFAULT_ACCOUNT, DEFAULT_REGION, Http, Message, read_message

_READ = re.compile(r"Get|List|Describe|Head|AssumeRole|Simulate")
_ACCOUNT_NUMBER = re.compile(r"\d{12}")


class Aws:
    def __init__(self, reservations: Reservations = dict) -> None:
        # moto's stores are not thread-safe, and a rule's check must hold until the call has acted.
        self._lock = threading.RLock()
        self._state = State(reservations=reservations)
        self._clients = DirectClients(lambda http: self._act(read_message(http), direct=True))

    @property
    def settings(self) -> Settings:
        return self._state.settings

    def client(self, service: str, region: str = DEFAULT_REGION, account: str = DEFAULT_ACCOUNT) -> Any:
        return self._clients.get(service, region, account)

    def reset(self) -> None:
        with self._lock:
            backends.forget_everything()
            self._state = State(reservations=self._state.reservations)

    def snapshot(self) -> dict[str, list[str]]:
        with self._lock:
            self._state.finish_due_transitions()
            return take_snapshot()

    def warm_up(self) -> None:
        """Load the two largest service models, which the first real call would otherwise wait for."""
        self.client("ec2").describe_vpcs()
        self.client("iam").list_roles()

    def read_exchange(self, environ: WSGIEnvironment) -> Exchange:
        http = Http(environ)
        message = read_message(http)
        # A plan must never rely on EC2's DryRun, so the log counts it with the writes.
        write = not (_READ.match(message.action) or http.method in {"GET", "HEAD"}) or message.dry_run
        request = Request(
            message.service, message.action, http.method, http.path, http.args.to_dict(), message.params, write=write
        )
        return Exchange(request, partial(self._act, message, direct=False), message.error, message.failures())

    def _act(self, message: Message, direct: bool) -> Response:
        try:
            with self._lock:
                return self._begin(message, direct).proceed()
        except MotoRefused as refusal:
            return refusal.response
        except Refused as refusal:
            return message.error(refusal.failure)
        except ServiceException as refusal:  # From a store that a rule called.
            return message.error(Failure(400, refusal.code, refusal.message))
        except Exception as error:
            # No client retries a 501, so a gap in the simulation shows at once.
            text = f"The sandbox cannot simulate {message.service} {message.action}: {error!r}"
            return message.error(Failure(501, "NotImplemented", text))

    def _begin(self, message: Message, direct: bool) -> Call:
        if message.operation is None:
            raise Refused("InvalidAction", f"The sandbox cannot read this request: {message.params['Unreadable']}")
        if not backends.is_region(message.region):
            code = "AuthFailure" if message.service == "ec2" else "InvalidClientTokenId"
            raise Refused(code, f"The credentials are not valid in {message.region}", 403)
        account = self._account_of(message.access_key)
        backends.open_account(account, message.region)
        self._state.finish_due_transitions()
        return Call(message, account, self._state, rules_for(message.service, message.action), self.client, direct)

    def _account_of(self, access_key: str) -> str:
        if _ACCOUNT_NUMBER.fullmatch(access_key):
            return access_key
        return self._state.account_of_key.get(access_key, DEFAULT_ACCOUNT)
