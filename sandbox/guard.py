"""The proxy that refuses every address but the sandbox's own, so that a rehearsal cannot reach a real account."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from .messages import prefixed
from .server import LOOPBACK, own_ports, readable

_logger = logging.getLogger(__name__)

EXPLANATION = (
    "The sandbox refuses every address but its own. "
    "Remove real URLs and endpoints from the inventory to rehearse it, or run it outside the sandbox"
)


class Refusal(BaseHTTPRequestHandler):
    rbufsize = 0  # What follows the headers stays in the socket, for `_relay`.

    def refuse(self) -> None:
        if (port := self._own_port()) is not None:
            self._relay(port)
            return
        # Closing a socket with unread data resets it, and the client would lose the explanation.
        self.connection.recv(int(self.headers.get("Content-Length", 0)), socket.MSG_WAITALL)
        # botocore reports only that the proxy failed, so the user is told here as well.
        host = self.path if self.command == "CONNECT" else self.headers.get("Host")
        _logger.warning(prefixed("refused a connection to %s. %s."), host, EXPLANATION)
        # Of a refused CONNECT, clients show only the status line.
        self.send_error(403, EXPLANATION)

    do_CONNECT = do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = refuse

    def _own_port(self) -> int | None:
        """Some clients cannot exempt a single port from a proxy, and so come here for the sandbox itself."""
        with suppress(ValueError):
            address = urlsplit(f"//{self.path}" if self.command == "CONNECT" else self.path)
            if address.hostname == LOOPBACK and address.port in own_ports:
                return address.port
        return None

    def _relay(self, port: int) -> None:
        with suppress(OSError), socket.create_connection((LOOPBACK, port)) as server:
            if self.command == "CONNECT":
                self.send_response(200)
                self.end_headers()
            else:
                target = urlsplit(self.path)._replace(scheme="", netloc="").geturl() or "/"
                # The client's next request may be for another address, so this connection takes only one.
                headers = [f"{name}: {value}" for name, value in self.headers.items() if name.lower() != "connection"]
                lines = [f"{self.command} {target} HTTP/1.1", *headers, "Connection: close", "", ""]
                server.sendall("\r\n".join(lines).encode("latin-1"))
            peers = {server: self.connection, self.connection: server}
            while data := (ready := readable(*peers)[0]).recv(65536):
                peers[ready].sendall(data)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log off the terminal."""


@contextmanager
def refusing_proxy() -> Iterator[str]:
    """Listen until the block ends, and yield the proxy's URL."""
    with ThreadingHTTPServer((LOOPBACK, 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}"
        finally:
            server.shutdown()
