"""The Rancher part of the sandbox as a whole."""

import io
import socket
import ssl
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication, WSGIEnvironment

import werkzeug
from werkzeug import Response

from .. import environment
from ..aws import Aws
from ..faults import Failure
from ..front import Exchange, Front
from ..kube import crds
from ..kube.apiserver import ApiServer
from ..kube.pki import Authority, Pair
from ..log import Request
from ..server import serve
from . import account, jail, programs, routes
from .charts import HELM_CHART, Charts
from .gateway import NobodyThere, Route, https_proxy, server_context, ssh_port
from .host import Host
from .pebble import pebble
from .releases import Releases
from .rke2 import NODES, Cluster
from .server import Server, rancher_app

_ACME_HOSTS = ("acme-v02.api.letsencrypt.org", "acme-staging-v02.api.letsencrypt.org")
_FAILURES = {
    "throttle": Failure(429, "TooManyRequests", "too many requests"),
    "deny": Failure(403, "Forbidden", "forbidden"),
    "500": Failure(500, "InternalError", "internal error"),
    "503": Failure(503, "ServiceUnavailable", "unavailable"),
}


class World:
    cluster: Cluster
    charts: Charts
    server: Server

    def __init__(self, aws: Aws, front: Front) -> None:
        self.hosts: dict[str, Host] = {}
        self.releases = Releases()
        self.caller: str | None = None  # the playbook's public address, if the security groups are to check it
        self.public_authority = Authority()
        self._aws, self._front = aws, front
        self._lock = threading.RLock()
        self._private_key, self.public_key = jail.new_ssh_key()
        self._off: set[str] = set()
        self._has_ingress = self._unsettled = False

    @contextmanager
    def running(self) -> Iterator[dict[str, str]]:
        """Raises `UnavailableError` where a program is missing. Yields the variables that lead here."""
        programs.require_all()
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(TemporaryDirectory(prefix="rosette-hosts-")))
            server = stack.enter_context(ApiServer())
            self.admin, self._run_jobs = server.admin, cache(partial(server.run_controllers, "job-controller"))
            crds.install(self.admin, HELM_CHART)
            self._pebble = stack.enter_context(pebble(self._folder, self.public_authority, routes.texts_of))
            self._ports = {
                "releases": _port(stack, self.releases.app()),
                "kube": _port(stack, self._logged("kube", self._ask_kube)),
                "rancher": _port(stack, self._logged("rancher", _asker(rancher_app(lambda: self.server)))),
            }
            stack.callback(self._close_hosts)
            self.reset()
            self.acme_root = self._pebble.root
            (trust := self._folder / "trust.pem").write_text(self.public_authority.pem + self.acme_root)
            yield {
                **environment.proxy_variables(stack.enter_context(https_proxy(self._route))),
                **dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"), str(trust)),
                **self._ssh_variables(stack.enter_context(ssh_port(self._answer_ssh))),
            }

    def reset(self) -> None:
        """For a sandbox whose AWS is empty."""
        with self._lock:
            self._close_hosts()
            self.releases.missing, self.releases.tampered, self.caller = set(), False, None
            self._new_cluster()
            account.furnish(self._aws, self.public_key)

    def host_at(self, address: str) -> Host | None:
        """The host that SSH reaches there. It boots when it is first called on."""
        with self._lock:
            self.follow_ec2()
            if (instance := routes.instance_at(address, self.caller)) is None:
                return None
            if instance.id not in self.hosts:
                image = routes.image_name(instance)
                self.hosts[instance.id] = Host(self._folder, instance, image, self.public_key, self.cluster)
            return self.hosts[instance.id]

    def follow_ec2(self) -> None:
        """Bring the hosts into line with their instances."""
        with self._lock:
            states = {name: instance.state for name, instance in routes.instances().items()}
            for name, host in list(self.hosts.items()):
                if states.get(name) == "running":
                    if name in self._off:
                        self._off.remove(name)
                        host.boot()
                    continue
                self._off.add(name)
                self.cluster.stop(host)
                if states.get(name, "terminated") == "terminated":
                    self.hosts.pop(name).close()
                    if not self.hosts:
                        self._new_cluster()

    def _new_cluster(self) -> None:
        self.cluster, self.charts = (
            Cluster(self.admin, self._lock),
            Charts(self.admin, self.public_authority, self._run_jobs),
        )
        self.server = Server(
            lambda: self.charts.secret("bootstrap-secret")["bootstrapPassword"],
            lambda: self.charts.releases["rancher"].version,
        )
        self.charts.wipe()
        self.admin.delete(NODES)
        self._has_ingress = False

    def _close_hosts(self) -> None:
        while self.hosts:
            self.hosts.popitem()[1].close()

    def _answer_ssh(self, address: str, line: socket.socket) -> None:
        if (host := self.host_at(address)) is not None:
            host.jail.answer(line)

    def _ssh_variables(self, port: int) -> dict[str, str]:
        (key := self._folder / "key").write_text(self._private_key)
        key.chmod(0o600)
        dial = f'"{sys.executable}" -IS "{Path(__file__).with_name("dial.py")}" {port} %h'
        settings = f'ProxyCommand {dial}\nProxyUseFdpass yes\nIdentityFile "{key}"\nIdentityAgent none\n'
        self.ssh_settings = settings.splitlines()
        (config := self._folder / "ssh_config").write_text(settings)
        return {
            "ANSIBLE_SSH_ARGS": f'-F "{config}" -o ControlMaster=auto -o ControlPersist=60s',
            "ANSIBLE_SSH_CONTROL_PATH_DIR": str(self._folder / "control"),
        }

    def _route(self, name: str, port: int) -> Route | None:
        if port == 443 and name in ("github.com", *_ACME_HOSTS):
            context = _context(self.public_authority.issue(names=[name]))
            if name == "github.com":
                return Route(context, self._ports["releases"])
            onward = ssl.create_default_context(cadata=self.public_authority.pem)
            return Route(context, self._pebble.port, onward, (b"GET /directory ", b"GET /dir "))
        with self._lock:
            self.follow_ec2()
            if (targets := routes.targets(name, port, self.caller)) is None:
                return None
            behind = [process for process in self.cluster.running() if process.host.id in targets]
            if port == 6443 and (servers := [process for process in behind if process.api]):
                authority = self.cluster.authority
                pair = authority.issue(names=servers[0].config.get("tls-san", ()))
                return Route(_context(pair, authority.pem), self._ports["kube"])
            if port == 443 and any(process.ingress for process in behind):
                return self._ingress(name)
        raise NobodyThere(f"Nothing answers at {name}:{port}")

    def _ingress(self, name: str) -> Route:
        release, secret = self.charts.releases.get("rancher"), self.charts.secret("tls-rancher-ingress")
        if release is None or release.values["hostname"] != name or not secret:
            return Route(_context(Authority().issue()), self._ports["releases"])  # a placeholder, and 404
        return Route(_context(Pair(secret["tls.crt"], secret["tls.key"])), self._ports["rancher"])

    def _ask_kube(self, http: werkzeug.Request) -> Response:
        with self._lock:
            if not self.cluster.has_quorum():
                return _error(Failure(500, "InternalError", "etcdserver: no leader"))
            minor = min(int(process.version.split(".")[1]) for process in self.cluster.running() if process.server)
            if not self._has_ingress and any(process.ingress for process in self.cluster.running()):
                self.charts.add_ingress(minor)
                self._has_ingress = True
            if http.path.endswith("/log") and (log := self.charts.failing_jobs.log(http.path)):
                return Response(log)
            headers = {name: value for name in ("Accept", "Content-Type") if (value := http.headers.get(name))}
            answer = self.admin.send(http.method, http.environ["RAW_URI"], http.get_data() or None, headers)
            if http.method != "GET" and http.path.startswith(NODES):
                self.cluster.reconcile()
            elif http.method != "GET" or self._unsettled:
                self._unsettled = self.charts.step(minor)
        kept = {name: answer.headers[name] for name in ("Content-Type", "Audit-Id") if name in answer.headers}
        return Response(answer.data, answer.status, kept)

    def _logged(self, service: str, ask: Callable[[werkzeug.Request], Response]) -> WSGIApplication:
        def read(environ: WSGIEnvironment) -> Exchange:
            http = werkzeug.Request(environ, populate_request=False)
            # Kubernetes's bodies hold Secrets under keys that the log could not know to redact.
            body = http.get_json(force=True, silent=True) if service == "rancher" else None
            request = Request(service, f"{http.method} {http.path}", http.method, http.path, http.args.to_dict(), body)
            request.write = http.method != "GET"
            return Exchange(request, partial(ask, http), _error, _FAILURES)

        return self._front.before(read)


def _port(stack: ExitStack, app: WSGIApplication) -> int:
    return urlsplit(stack.enter_context(serve(app, threads=8))).port or 0


def _context(pair: Pair, client_authority: str | None = None) -> ssl.SSLContext:
    return server_context(f"{pair.certificate}\n{pair.key}", client_authority)


def _asker(app: WSGIApplication) -> Callable[[werkzeug.Request], Response]:
    return lambda http: Response.from_app(app, http.environ | {"wsgi.input": io.BytesIO(http.get_data())}, True)


def _error(failure: Failure) -> Response:
    body = f'{{"kind": "Status", "reason": "{failure.code}", "message": "{failure.message}"}}'
    return Response(body, failure.status, mimetype="application/json")
