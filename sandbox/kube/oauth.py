"""Stands in for OpenShift's OAuth server, and for its users, identities and tokens."""

import base64
import hashlib
import json
import re
import secrets
import time
from urllib.parse import urlencode

from werkzeug import Request, Response

from ..ocm import Ocm
from .admin import Doc
from .settings import Settings

_OWN_PATH = re.compile(r"/apis/(?:user|oauth)\.openshift\.io/v1/(users|identities|useroauthaccesstokens)(?:/(.+))?")


def reply(document: Doc, status: int = 200) -> Response:
    return Response(json.dumps(document), status, mimetype="application/json")


def status_reply(status: int, reason: str, message: str = "") -> Response:
    return reply({"kind": "Status", "apiVersion": "v1", "reason": reason, "message": message or reason}, status)


def _token_name(token: str) -> str:
    digest = hashlib.sha256(token.removeprefix("sha256~").encode()).digest()
    return "sha256~" + base64.urlsafe_b64encode(digest).decode().rstrip("=")


class OAuth:
    def __init__(self, ocm: Ocm, cluster_id: str, settings: Settings) -> None:
        self._ocm, self._cluster_id, self._settings = ocm, cluster_id, settings
        self.users: dict[str, str] = {}  # to the identity that each was made for
        self.identities: set[str] = set()
        self.tokens: dict[str, str] = {}  # by name, to the user. Removing a provider ends none.
        self.issued: list[str] = []  # every token ever given out
        self._first_tried: dict[tuple[str, str], float] = {}
        self._first_login: dict[str, float] = {}

    def authorize(self, request: Request) -> Response:
        query, login = request.args, request.authorization
        if request.path != "/oauth/authorize":
            return Response("ok", 200 if request.path == "/healthz" else 404)
        if self._settings.oauth_redirect_url:
            return Response(status=302, headers={"Location": self._settings.oauth_redirect_url})
        if (query.get("client_id"), query.get("response_type")) != ("openshift-challenging-client", "token"):
            return reply({"error": "unauthorized_client"}, 400)
        user, password = (login.username or "", login.password or "") if login else ("", "")
        if not (request.headers.get("X-CSRF-Token") and self._accepts(user, password)):
            return Response(status=401, headers={"WWW-Authenticate": 'Basic realm="openshift"'})
        identity = f"{self._ocm.provider_of(self._cluster_id, user)}:{user}"
        if self.users.setdefault(user, identity) != identity:
            return Response("the user is already mapped to another identity", 500)
        self.identities.add(identity)
        self._first_login.setdefault(user, time.monotonic())
        token = f"sha256~{secrets.token_urlsafe(32)}"
        self.tokens[_token_name(token)] = user
        self.issued.append(token)
        fragment = urlencode({"access_token": token, "expires_in": 86400, "token_type": "Bearer"})
        return Response(status=302, headers={"Location": f"{request.host_url}oauth/token/implicit#{fragment}"})

    def identify(self, token: str) -> tuple[str, list[str]] | None:
        """A token's user and groups."""
        if (user := self.tokens.get(_token_name(token))) is None:
            return None
        synced = time.monotonic() - self._first_login[user] >= self._settings.group_seconds
        members = self._ocm.group_members(self._cluster_id) if synced else {}
        return user, [group for group, names in members.items() if user in names]

    def serve(self, request: Request, user: str, groups: list[str]) -> Response | None:
        """None for a path that is the API server's."""
        if (match := _OWN_PATH.fullmatch(request.path)) is None:
            return None
        collection, name = match.groups()
        if collection == "useroauthaccesstokens":
            names = {token for token, owner in self.tokens.items() if owner == user}
        elif "cluster-admins" in groups:
            names = set(self.users if collection == "users" else self.identities)
        else:
            return status_reply(403, "Forbidden", f'User "{user}" cannot use {collection}')
        if request.method == "GET" and not name:
            return reply({"items": [{"metadata": {"name": item}} for item in sorted(names)]})
        if name not in names:
            return status_reply(404, "NotFound")
        if request.method != "DELETE":
            return status_reply(405, "MethodNotAllowed")
        self.identities.discard(name)
        self.users.pop(name, None)
        self.tokens = {token: owner for token, owner in self.tokens.items() if name not in (token, owner)}
        return status_reply(200, "Success")

    def _accepts(self, user: str, password: str) -> bool:
        if not self._ocm.check_password(self._cluster_id, user, password):
            return False
        now = time.monotonic()
        return now - self._first_tried.setdefault((user, password), now) >= self._settings.provider_seconds
