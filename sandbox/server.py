"""A threaded WSGI server on a loopback port, with keep-alive and a way to drop a connection."""

import selectors
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter

LOOPBACK = "127.0.0.1"
_SOCKET = "sandbox.socket"
# Injected latency holds a thread, so there must be enough for several hosts' parallel reads.
_THREADS = 48

own_ports: set[int] = set()  # those that this process serves now


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        environ = super().get_environ()  # type: ignore[no-untyped-call]
        # moto reads the undecoded path from RAW_URI.
        return environ | {_SOCKET: self.req.conn.socket, "RAW_URI": environ["REQUEST_URI"]}


class _Server(wsgi.Server):
    keep_alive_conn_limit = 500
    expiration_interval = 0.05  # Also how long stopping takes.

    def error_log(self, msg: str = "", level: int = 20, traceback: bool = False) -> None:
        # A client that distrusts our certificate hangs up, and reports that itself.
        if traceback or "TLS" not in msg:
            super().error_log(msg, level, traceback)


@contextmanager
def serve(app: WSGIApplication, port: int = 0, threads: int = _THREADS, pem: Path | None = None) -> Iterator[str]:
    """Serve `app` until the block ends, and yield its URL. Port 0 takes a free one. `pem` is a certificate and key."""
    server = _Server((LOOPBACK, port), app, numthreads=threads, request_queue_size=128, timeout=300)
    server.gateway = _Gateway
    if pem:
        server.ssl_adapter = BuiltinSSLAdapter(str(pem), str(pem))
    server.prepare()
    thread = threading.Thread(target=server.serve, daemon=True)
    thread.start()
    own_ports.add(port := int(server.bind_addr[1]))
    try:
        yield f"{'https' if pem else 'http'}://{LOOPBACK}:{port}"
    finally:
        own_ports.discard(port)
        server.stop()
        thread.join()


def drop_connection(environ: WSGIEnvironment) -> None:
    """Hang up on the client of this request, so that whatever is answered never arrives."""
    with suppress(OSError):  # The client may have gone first.
        environ[_SOCKET].shutdown(socket.SHUT_RDWR)


def readable(*sockets: socket.socket) -> list[socket.socket]:
    """Wait until some of the sockets have data. `select.select` would fail in a process with over 1,024 open files."""
    with selectors.DefaultSelector() as selector:
        for item in sockets:
            selector.register(item, selectors.EVENT_READ, item)
        return [key.data for key, _events in selector.select()]
