"""What stands before each simulated service: the log, the latency and the faults."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response

from .faults import Failure, Faults
from .log import Request, RequestLog
from .server import drop_connection

_GATEWAY_PAGE = "<html><head><title>502 Bad Gateway</title></head><body><h1>Bad Gateway</h1></body></html>"


@dataclass
class Exchange:
    """A request that a service has read but not yet acted on."""

    request: Request
    act: Callable[[], Response]
    refuse: Callable[[Failure], Response]
    failures: Mapping[str, Failure]  # This service's own "throttle", "deny", "500" and "503".


@dataclass
class Front:
    log: RequestLog
    faults: Faults
    latency_ms: float

    def before(self, read: Callable[[WSGIEnvironment], Exchange]) -> WSGIApplication:
        """The application that serves the service whose requests `read` understands."""

        def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            exchange = read(environ)
            self.log.begin(exchange.request)
            if self.latency_ms:  # even a sleep of no length lasts as long as the process's timer slack
                time.sleep(self.latency_ms / 1000)
            response = self._answer(exchange)
            exchange.request.status = 0 if response is None else response.status_code
            self.log.end(exchange.request)
            if response is None:
                drop_connection(environ)
                response = Response()
            return response(environ, start_response)

        return application

    def _answer(self, exchange: Exchange) -> Response | None:
        fault = self.faults.take(exchange.request)
        if isinstance(fault, Failure):
            return exchange.refuse(fault)
        if fault == "reset":
            return None
        if fault == "html":
            return Response(_GATEWAY_PAGE, 502, mimetype="text/html")
        if fault is not None and fault != "lost":
            return exchange.refuse(exchange.failures[fault])
        response = exchange.act()
        exchange.request.status = response.status_code
        self.faults.notify(exchange.request)
        return None if fault == "lost" else response
