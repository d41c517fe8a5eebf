"""Kubernetes for tests: the sandbox's clusters, what a bootstrap may leave on them, and a proxy to reach them by."""

import base64
import os
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sandbox.kube import binaries
from sandbox.server import readable
from tests.support.runner import SMALL

REPOSITORY = "https://git.example.com/platform/clusters.git"
GITOPS = {**SMALL, "enable_gitops_bootstrap": True, "gitops_git_repo_url": REPOSITORY, "gitops_timeout": 1}


def require_binaries():
    try:
        binaries.directory()
    except binaries.UnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No Kubernetes API server: {error}")


@contextmanager
def clusters(box, monkeypatch, *, schemas=False):
    """Give the box's clusters an API, which this process and its children trust. Upstream's schemas take seconds."""
    require_binaries()
    if not schemas:
        monkeypatch.delenv("ROSETTE_SHARED", raising=False)
    with box.kube.running() as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield box.kube


def traces(box, name="demo"):
    """All that short-lived admins have left, in OCM and in the cluster."""
    cluster = box.kube[name]
    providers = [provider["name"] for provider in box.ocm.identity_providers(cluster.id)]
    oauth, members = cluster.oauth, box.ocm.group_members(cluster.id)["cluster-admins"]
    names = [*providers, *members, *oauth.users, *oauth.identities, *oauth.tokens.values()]
    return [item for item in names if "bootstrap" in item]


def admins_made(box):
    return sum(request.action.endswith("/identity_providers") for request in box.log.writes())


@contextmanager
def tunnel(login):
    """An HTTP proxy to loopback that asks for `login`. Yields its address and the ports that were asked for."""
    ports = set()

    class Handler(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            if self.headers["Proxy-Authorization"] != f"Basic {base64.b64encode(login.encode()).decode()}":
                self.send_error(407)
                return
            ports.add(port := int(self.path.rpartition(":")[2]))
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                self.send_response(200)
                self.end_headers()
                other = {server: self.connection, self.connection: server}
                while data := (ready := readable(*other)[0]).recv(65536):
                    other[ready].sendall(data)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{proxy.server_port}", ports
        finally:
            proxy.shutdown()
