"""A real kube-apiserver with its etcd, on free loopback ports. It has RBAC, no kubelet, and controllers on request."""

import base64
import json
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from urllib3.exceptions import HTTPError

from . import binaries
from .admin import Admin, Doc
from .pki import Authority

_HOST = "127.0.0.1"
_START_SECONDS = 120
# Collecting garbage half as often saves about a tenth of the programs' work, for a fifth more memory.
_GO_SETTINGS = {"GOGC": "200"}
# The program dies when its standard input closes, so not even a killed sandbox leaves it behind.
_TETHER = 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@"'


class ApiServer:
    """A context manager. Entering raises `binaries.UnavailableError` where the programs cannot be had."""

    url: str
    admin: Admin

    def __init__(self, authority: Authority | None = None) -> None:
        self.authority = authority or Authority()
        self.token = secrets.token_urlsafe()  # an administrator's
        self._running = ExitStack()

    def __enter__(self) -> Self:
        # Another process may take a port between our choosing it and the program binding it.
        for _ in range(2):
            with suppress(ChildProcessError):
                return self._start()
        return self._start()

    def __exit__(self, *exception: object) -> None:
        self._running.close()

    def kubeconfig(self, url: str | None = None) -> Doc:
        """An administrator's, with a client certificate."""

        def encoded(text: str) -> str:
            return base64.b64encode(text.encode()).decode()

        pair = self.authority.issue("admin", "system:masters")
        cluster = {"server": url or self.url, "certificate-authority-data": encoded(self.authority.pem)}
        user = {"client-certificate-data": encoded(pair.certificate), "client-key-data": encoded(pair.key)}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "default", "cluster": cluster}],
            "users": [{"name": "default", "user": user}],
            "contexts": [{"name": "default", "context": {"cluster": "default", "user": "default"}}],
            "current-context": "default",
        }

    def run_controllers(self, *names: str) -> bool:
        """Start kube-controller-manager with just these, and no port of its own. False if the program is not there."""
        program = binaries.directory() / "kube-controller-manager"
        if not program.exists():
            return False
        home = Path(self._running.enter_context(TemporaryDirectory(prefix="rosette-kube-")))
        (home / "config").write_text(json.dumps(self.kubeconfig()))
        flags = {"kubeconfig": "config", "controllers": ",".join(names), "leader-elect": "false", "secure-port": 0}
        _launch(self._running, home, program, flags)
        return True

    def _start(self) -> Self:
        programs = binaries.directory()
        with ExitStack() as stack:
            home = Path(stack.enter_context(TemporaryDirectory(prefix="rosette-kube-")))
            pair = self.authority.issue()
            tokens = f"{self.token},sandbox,sandbox,system:masters\n"
            for name, text in {
                "ca": self.authority.pem,
                "crt": pair.certificate,
                "key": pair.key,
                "tokens": tokens,
            }.items():
                (home / name).write_text(text)
            client_port, peer_port, port = _free_ports(3)
            store, peer = f"http://{_HOST}:{client_port}", f"http://{_HOST}:{peer_port}"
            processes = [
                _launch(stack, home, programs / "etcd", _etcd_flags(store, peer)),
                _launch(stack, home, programs / "kube-apiserver", _apiserver_flags(store, port)),
            ]
            self.url = f"https://{_HOST}:{port}"
            self.admin = Admin(self.url, self.token, self.authority.pem)
            deadline = time.monotonic() + _START_SECONDS
            while not self._is_ready():
                if time.monotonic() > deadline or any(process.poll() is not None for process in processes):
                    raise ChildProcessError(f"kube-apiserver did not start: {(home / 'log').read_text()[-2000:]}")
                time.sleep(0.1)
            self._running = stack.pop_all()
        return self

    def _is_ready(self) -> bool:
        try:
            return all(self.admin.send("GET", path).status == 200 for path in ("/readyz", "/api/v1/namespaces/default"))
        except HTTPError:
            return False


def _etcd_flags(store: str, peer: str) -> dict[str, object]:
    return {
        "data-dir": "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
        "unsafe-no-fsync": "true",
        "heartbeat-interval": 10,
        "election-timeout": 100,
    }


def _apiserver_flags(store: str, port: int) -> dict[str, object]:
    return {
        "etcd-servers": store,
        "bind-address": _HOST,
        "advertise-address": _HOST,
        "secure-port": port,
        "tls-cert-file": "crt",
        "tls-private-key-file": "key",
        "client-ca-file": "ca",
        "token-auth-file": "tokens",
        "authorization-mode": "RBAC",
        "service-account-key-file": "key",
        "service-account-signing-key-file": "key",
        "service-account-issuer": "https://kubernetes.default.svc",
        "service-cluster-ip-range": "172.30.0.0/16",
        "endpoint-reconciler-type": "none",
        "enable-priority-and-fairness": "false",
    }


def _launch(stack: ExitStack, home: Path, program: Path, flags: dict[str, object]) -> "subprocess.Popen[bytes]":
    command = ["/bin/sh", "-c", _TETHER, "sh", str(program), *(f"--{name}={value}" for name, value in flags.items())]
    log = stack.enter_context((home / "log").open("ab"))
    # In a session of its own, so that it outlasts a Ctrl-C while the command cleans up.
    process = subprocess.Popen(
        command, cwd=home, env=_GO_SETTINGS, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
    )
    return stack.enter_context(process)


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((_HOST, 0))).getsockname()[1] for _ in range(count)]
