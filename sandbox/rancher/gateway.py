"""The two ways out of a sandboxed command: an HTTPS proxy and ssh's ProxyCommand. Both end on loopback."""

import socket
import socketserver
import ssl
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ..guard import Refusal
from ..server import LOOPBACK, readable


class Route(NamedTuple):
    context: ssl.SSLContext  # what the caller shakes hands with
    port: int  # where its bytes then go
    onward: ssl.SSLContext | None = None
    renamed: tuple[bytes, bytes] = (b"", b"")  # one request line that the server spells differently


class NobodyThere(Exception):
    """The name is the sandbox's, but nothing behind it answers."""


def server_context(pem: str, client_authority: str | None = None) -> ssl.SSLContext:
    """`pem` holds the chain and the key."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.NamedTemporaryFile("w") as file:
        print(pem, file=file, flush=True)
        context.load_cert_chain(file.name)
    if client_authority:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(cadata=client_authority)
    return context


@contextmanager
def https_proxy(find: Callable[[str, int], Route | None]) -> Iterator[str]:
    """What `find` does not know is refused, as ever."""

    class Handler(Refusal):
        def do_CONNECT(self) -> None:
            host, _, port = self.path.rpartition(":")
            try:
                route = find(host, int(port))
            except NobodyThere as reason:
                self.send_error(502, str(reason))
                return
            if route is None:
                self.refuse()
                return
            self.send_response(200)
            self.end_headers()
            with suppress(OSError), socket.create_connection((LOOPBACK, route.port)) as plain:
                inner = route.onward.wrap_socket(plain, server_hostname="localhost") if route.onward else plain
                with inner, route.context.wrap_socket(self.connection, server_side=True) as outer:
                    _relay(outer, inner, route.renamed)

    with _serving(socketserver.ThreadingTCPServer((LOOPBACK, 0), Handler)) as port:
        yield f"http://{LOOPBACK}:{port}"


@contextmanager
def ssh_port(answer: Callable[[str, socket.socket], None]) -> Iterator[int]:
    """One thread serves it and outlives the sessions, since bubblewrap dies with the thread that started it."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            answer(self.request.recv(256, socket.MSG_WAITALL).decode().strip(), self.request)

    class Server(socketserver.TCPServer):
        def shutdown_request(self, request: object) -> None:
            """Close our copy of the socket, and leave the connection to sshd."""
            self.close_request(request)  # type: ignore[arg-type]

    with _serving(Server((LOOPBACK, 0), Handler)) as port:
        yield port


@contextmanager
def _serving(server: socketserver.TCPServer) -> Iterator[int]:
    if isinstance(server, socketserver.ThreadingMixIn):
        server.daemon_threads = True
    server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def _relay(first: socket.socket, second: socket.socket, renamed: tuple[bytes, bytes]) -> None:
    other = {first: second, second: first}
    second.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while True:
        for source in readable(*other):
            # A TLS record may hold no data, so a read must not wait for some.
            source.setblocking(False)
            try:
                data = source.recv(65536)
            except ssl.SSLWantReadError:
                continue
            finally:
                source.setblocking(True)
            if not data:
                return
            other[source].sendall(data.replace(*renamed) if source is first else data)
