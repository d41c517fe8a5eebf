"""The proxy that refuses everything, so that a rehearsal cannot reach a real account."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .server import LOOPBACK

_logger = logging.getLogger(__name__)

EXPLANATION = (
    "The sandbox refuses every address but its own. "
    "Remove real URLs and endpoints from the inventory to rehearse it, or run it outside the sandbox"
)


class Refusal(BaseHTTPRequestHandler):
    def refuse(self) -> None:
        # Closing a socket with unread data resets it, and the client would lose the explanation.
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # botocore reports only that the proxy failed, so the user is told here as well.
        host = self.path if self.command == "CONNECT" else self.headers.get("Host")
        _logger.warning("sandbox: refused a connection to %s. %s.", host, EXPLANATION)
        # Of a refused CONNECT, clients show only the status line.
        self.send_error(403, EXPLANATION)

    do_CONNECT = do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = refuse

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
