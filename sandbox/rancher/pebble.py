"""Let's Encrypt's test server, Pebble, validating against the sandbox's Route 53."""

import json
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import dns.message
import dns.rdatatype
import dns.rrset
import urllib3

from ..kube.pki import Authority
from ..server import LOOPBACK
from .programs import locate

_QUICK = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0", "PEBBLE_AUTHZREUSE": "0"}


class Pebble(NamedTuple):
    port: int
    root: str


@contextmanager
def pebble(folder: Path, authority: Authority, texts_of: Callable[[str], list[str]]) -> Iterator[Pebble]:
    with ExitStack() as stack:
        dns_port = stack.enter_context(_name_server(texts_of))
        with socket.create_server((LOOPBACK, 0)) as first, socket.create_server((LOOPBACK, 0)) as second:
            port, management = first.getsockname()[1], second.getsockname()[1]
        pair = authority.issue()
        settings = {
            "listenAddress": f"{LOOPBACK}:{port}",
            "managementListenAddress": f"{LOOPBACK}:{management}",
            "certificate": "pebble.pem",
            "privateKey": "pebble.pem",
            "certificateValidityPeriod": 90 * 24 * 3600,
        }
        (folder / "pebble.pem").write_text(pair.certificate + pair.key)
        (folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
        # bubblewrap only ties its life to the sandbox's.
        command = [locate("bwrap"), "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"]
        command += [locate("pebble"), "-config", "pebble.json", "-dnsserver", f"{LOOPBACK}:{dns_port}"]
        log = stack.enter_context((folder / "pebble.log").open("wb"))
        process = stack.enter_context(
            subprocess.Popen(command, cwd=folder, env=_QUICK, stdout=log, stderr=log, start_new_session=True)
        )
        stack.callback(process.kill)
        pool = urllib3.PoolManager(ssl_context=ssl.create_default_context(cadata=authority.pem), retries=False)
        deadline = time.monotonic() + 60
        while True:
            try:
                root = pool.request("GET", f"https://{LOOPBACK}:{management}/roots/0", timeout=10).data.decode()
                break
            except urllib3.exceptions.HTTPError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise ChildProcessError(f"pebble did not start: {(folder / 'pebble.log').read_text()}") from None
                time.sleep(0.1)
        yield Pebble(port, root)


@contextmanager
def _name_server(texts_of: Callable[[str], list[str]]) -> Iterator[int]:
    class Handler(socketserver.DatagramRequestHandler):
        def handle(self) -> None:
            query = dns.message.from_wire(self.rfile.read())
            answer, question = dns.message.make_response(query, recursion_available=True), query.question[0]
            if question.rdtype == dns.rdatatype.TXT and (texts := texts_of(str(question.name))):
                answer.answer.append(dns.rrset.from_text_list(question.name, 0, "IN", "TXT", texts))
            self.wfile.write(answer.to_wire())

    with socketserver.UDPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
