"""One cluster's API as a client meets it: OpenShift's login in front, the real API server behind, and the operators."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote
from wsgiref.types import WSGIEnvironment

import werkzeug
from urllib3 import HTTPHeaderDict
from werkzeug import Response

from ..faults import Failure
from ..front import Exchange, Front
from ..log import REDACTED, Request
from ..ocm import Ocm
from ..server import drop_connection, serve
from . import acm, argo, olm, openshift
from .apiserver import ApiServer
from .oauth import OAuth, reply, status_reply
from .pki import Authority
from .settings import Settings
from .store import Store

_FAILURES = {
    "throttle": Failure(429, "TooManyRequests", "Too many requests, please try again later"),
    "deny": Failure(403, "Forbidden", "The user cannot do this"),
    "500": Failure(500, "InternalError", "Internal error occurred"),
    "503": Failure(503, "ServiceUnavailable", "The server is currently unable to handle the request"),
}
_IDLE_ROUND_SECONDS = 0.5


class Cluster:
    """It listens at once, but its API server starts only when something needs it."""

    def __init__(
        self, name: str, cluster_id: str, ocm: Ocm, settings: Settings, peers: Callable[[], list["Cluster"]]
    ) -> None:
        self.name, self.id = name, cluster_id
        self.oauth = OAuth(ocm, cluster_id, settings)
        self.token = secrets.token_urlsafe()  # a cluster-admin's, as a service account would have
        self._ocm, self._settings, self._peers = ocm, settings, peers
        self._lock = threading.RLock()
        self._running = ExitStack()
        self._store: Store | None = None
        self._next_round = 0.0

    def listen(self, front: Front, authority: Authority, pem: Path) -> None:
        self._authority = authority

        def start(service: str, answer: Callable[[werkzeug.Request], Response]) -> str:
            app = front.before(partial(self._read, service, answer))
            return self._running.enter_context(serve(app, threads=8, pem=pem))

        self.url, self.oauth_url = start("kube", self._answer), start("oauth", self.oauth.authorize)

    def close(self) -> None:
        self._running.close()

    @property
    def store(self) -> Store:
        """The cluster's objects, for set-up and inspection."""
        with self._lock:
            if self._store is None:
                store = Store(self._running.enter_context(ApiServer(self._authority)).admin)
                openshift.furnish(store)
                olm.publish(store, self._catalog)
                self._store = store
            return self._store

    @property
    def _catalog(self) -> olm.Catalog:
        settings = self._settings
        return olm.Catalog(settings.catalogs.get(self.name, settings.catalog), settings.further_gitops_versions)

    def reconcile(self) -> None:
        """One round of all the stand-ins."""
        with self._lock:
            store, settings = self.store, self._settings
            before, (nodes, karpenter) = store.writes, self._ocm.compute(self.id) or (0, False)
            openshift.run_nodes(store, nodes)
            openshift.finish_namespaces(store)
            if karpenter:
                openshift.run_karpenter(store)
            running = olm.reconcile(store, self._catalog)
            if olm.EFS in running:
                openshift.run_efs_driver(store)
            if olm.GITOPS in running:
                argo.reconcile(store, settings)
            if olm.ACM in running:
                acm.reconcile(store, [peer._store for peer in self._peers() if peer._store])
            pause = _IDLE_ROUND_SECONDS if store.writes == before else settings.round_seconds
            self._next_round = time.monotonic() + pause

    def _read(self, service: str, answer: Callable[[werkzeug.Request], Response], environ: WSGIEnvironment) -> Exchange:
        http = werkzeug.Request(environ, populate_request=False)
        request = Request(
            service, f"{http.method} {http.path}", http.method, http.path, http.args.to_dict(), _body(http)
        )
        request.write = http.method != "GET" and not http.path.endswith("/selfsubjectaccessreviews")

        def act() -> Response:
            if self.name in self._settings.unreachable or self._ocm.compute(self.id) is None:
                drop_connection(environ)
                return Response(status=503)
            return answer(http)

        return Exchange(request, act, lambda failure: status_reply(*failure), _FAILURES)

    def _answer(self, http: werkzeug.Request) -> Response:
        if http.path == "/.well-known/oauth-authorization-server":
            issuer = self._settings.advertised_oauth_url or self.oauth_url
            return reply({"issuer": issuer, "authorization_endpoint": f"{issuer}/oauth/authorize"})
        if http.path == "/readyz":
            return Response("ok")
        token = http.headers.get("Authorization", "").removeprefix("Bearer ")
        is_admin = token in (self.token, *self._settings.admin_tokens)
        known = ("automation", ["cluster-admins"]) if is_admin else self.oauth.identify(token)
        if token and known is None:
            return status_reply(401, "Unauthorized")
        user, groups = known or ("system:anonymous", [])
        return self.oauth.serve(http, user, groups) or self._forward(http, user, groups)

    def _forward(self, http: werkzeug.Request, user: str, groups: list[str]) -> Response:
        """As the user, so that the API server's own RBAC decides."""
        headers = HTTPHeaderDict(
            {name: http.headers[name] for name in ("Accept", "Content-Type") if name in http.headers}
        )
        headers.extend([("Impersonate-User", user), *(("Impersonate-Group", group) for group in groups)])
        with self._lock:
            # The operators work only while someone looks, so an idle sandbox costs nothing.
            if time.monotonic() >= self._next_round:
                self.reconcile()
            target = f"{quote(http.path)}?{http.query_string.decode()}"
            answer = self.store.admin.send(http.method, target, http.get_data() or None, headers)
            if http.method != "GET":
                self._next_round = min(self._next_round, time.monotonic() + self._settings.round_seconds)
        kept = {name: answer.headers[name] for name in ("Content-Type", "Audit-Id") if name in answer.headers}
        return Response(answer.data, answer.status, kept)


def _body(http: werkzeug.Request) -> Any:
    body = http.get_json(force=True, silent=True)
    if "/secrets" in http.path and isinstance(body, dict):
        return {key: REDACTED if key in ("data", "stringData") else value for key, value in body.items()}
    return body
