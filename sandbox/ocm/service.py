"""The simulator as the rest of the sandbox sees it."""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from . import (
    accounts,
    authorizations,
    autoscaler,
    cluster_roles,
    clusters,
    dns_domains,
    external_auth,
    identity,
    ingresses,
    lifecycle,
    log_forwarders,
    machine_pools,
    node_configs,
    node_pools,
    offerings,
    oidc_configs,
    sts_policies,
    upgrades,
    versions,
)
from .cloud import AwsClient
from .documents import Doc
from .errors import ApiError, error_reply
from .settings import Settings
from .state import ApiUrlFor, World
from .tokens import DEFAULT_PUBLIC_CLIENT, FEDRAMP_TOKEN_PATH, TOKEN_PATH, Issuer

_BLUEPRINTS = (
    accounts.routes,
    authorizations.routes,
    autoscaler.routes,
    cluster_roles.routes,
    clusters.routes,
    dns_domains.routes,
    external_auth.routes,
    identity.routes,
    ingresses.routes,
    log_forwarders.routes,
    machine_pools.routes,
    node_configs.routes,
    node_pools.routes,
    offerings.routes,
    oidc_configs.routes,
    sts_policies.routes,
    upgrades.routes,
    versions.routes,
)


class Ocm:
    """One Red Hat organization, whose clusters live in the AWS that `aws_client(service, region, account)` reaches."""

    def __init__(self, aws_client: AwsClient) -> None:
        # Given a cluster's id and name, returns its API URL. A stand-in for Kubernetes sets it.
        self.api_url_for: ApiUrlFor | None = None
        self._world = World(cache(aws_client))
        self._issuer = Issuer()
        self._lock = threading.RLock()
        self._working = False
        self.app = self._build_app()

    @property
    def settings(self) -> Settings:
        return self._world.settings

    def offline_token(self, client_id: str = DEFAULT_PUBLIC_CLIENT) -> str:
        return self._issuer.issue("Offline", client_id)

    def access_token(self) -> str:
        return self._issuer.issue("Bearer", DEFAULT_PUBLIC_CLIENT, self.settings.token_seconds)

    def reset(self) -> None:
        """Forget all state and settings. Tokens stay valid."""
        with self._lock:
            self._world = World(self._world.aws_client)

    def tick(self) -> None:
        """Let time pass.

        It never waits, and does nothing while the simulator is at work: that work calls AWS, whose server ticks in
        turn, on this thread or another.
        """
        if self._lock.acquire(blocking=False):
            try:
                with self._current():
                    pass
            finally:
                self._lock.release()

    def snapshot(self) -> dict[str, list[str]]:
        """Cluster names, OIDC config ids, reserved domains and labels as `key=value`."""
        with self._current() as world:
            return {
                "clusters": sorted(cluster.name for cluster in world.clusters.values()),
                "oidc_configs": sorted(world.oidc_configs),
                "dns_domains": sorted(world.dns_domains),
                "labels": sorted(f"{key}={value}" for owned in world.labels.values() for key, value in owned.items()),
            }

    @contextmanager
    def editing(self) -> Iterator[World]:
        """The state, for set-up that the API cannot do, such as choosing an id."""
        with self._current() as world:
            yield world

    def check_password(self, cluster_id: str, user: str, password: str) -> bool:
        with self._current() as world:
            cluster = world.clusters.get(cluster_id)
            return cluster is not None and identity.providers.accepts(cluster, user, password)

    def provider_of(self, cluster_id: str, user: str) -> str:
        """The name of the htpasswd provider that lists a user."""
        with self._current() as world:
            for provider in identity.providers.items(world.clusters[cluster_id]).values():
                if any(item["username"] == user for item in provider.get("htpasswd", {}).get("users", {}).values()):
                    return str(provider["name"])
            return ""

    def compute(self, cluster_id: str) -> tuple[int, bool] | None:
        """How many workers a cluster has, and whether it runs Karpenter. None once it is gone."""
        with self._current() as world:
            if (cluster := world.clusters.get(cluster_id)) is None:
                return None
            karpenter = cluster.doc.get("auto_node", {}).get("mode") == "enabled"
            return sum(pool.nodes for pool in cluster.pools.values()), karpenter

    def identity_providers(self, cluster_id: str) -> list[Doc]:
        """As the API shows them, without secrets."""
        with self._current() as world:
            cluster = world.clusters[cluster_id]
            return [identity.providers.view(cluster, item) for item in identity.providers.items(cluster).values()]

    def group_members(self, cluster_id: str) -> dict[str, list[str]]:
        with self._current() as world:
            return {group: sorted(names) for group, names in world.clusters[cluster_id].members.items()}

    @contextmanager
    def _current(self) -> Iterator[World]:
        """The state, for this thread alone, brought up to date unless this is a call from within."""
        with self._lock:
            nested, self._working = self._working, True
            try:
                if not nested:
                    lifecycle.advance(self._world)
                yield self._world
            finally:
                self._working = nested

    def _build_app(self) -> Flask:
        app = Flask(__name__, static_folder=None)
        for blueprint in _BLUEPRINTS:
            app.register_blueprint(blueprint)
        for path in (TOKEN_PATH, FEDRAMP_TOKEN_PATH):
            app.post(path)(self._grant_token)
        app.before_request(self._admit_request)
        app.register_error_handler(ApiError, error_reply)
        app.register_error_handler(HTTPException, error_reply)
        dispatch = app.wsgi_app

        def one_at_a_time(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            with self._current():
                return dispatch(environ, start_response)

        app.wsgi_app = one_at_a_time  # type: ignore[method-assign]  # Flask's own way to add middleware.
        app.after_request(_with_operation_id)
        return app

    def _grant_token(self) -> tuple[Doc, int]:
        return self._issuer.grant(self.settings.token_seconds)

    def _admit_request(self) -> None:
        g.world, g.api_url_for = self._world, self.api_url_for
        if request.path not in (TOKEN_PATH, FEDRAMP_TOKEN_PATH):
            g.claims = self._issuer.authenticate()


def _with_operation_id(response: Response) -> Response:
    response.headers.setdefault("X-Operation-ID", str(uuid.uuid4()))
    return response
