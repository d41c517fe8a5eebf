"""Rancher's API: logins, the admin's password, one setting and tokens."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from flask import Flask, abort, g, jsonify, make_response, request

from ..kube.admin import Doc

_LONGEST_TTL = 90 * 24 * 3600 * 1000
_ADMIN_ID = "user-sandbox"


@dataclass
class Server:
    first_password: Callable[[], str]
    version: Callable[[], str]
    password: str = ""  # empty until it is set
    server_url: str = ""
    tokens: dict[str, Doc] = field(default_factory=dict)
    early_logins: int = 1  # refused, as before the admin exists

    def new_token(self, description: str, ttl: int, *, derived: bool) -> Doc:
        name = f"token-{secrets.token_hex(3)}"
        shown = {"id": name, "description": description, "ttl": ttl, "isDerived": derived}
        self.tokens[name] = {**shown, "token": f"{name}:{secrets.token_hex(27)}"}
        return self.tokens[name]


def _refuse(status: int, message: str) -> NoReturn:
    abort(make_response(jsonify(type="error", status=str(status), message=message), status))


def rancher_app(current: Callable[[], Server]) -> Flask:
    app = Flask(__name__)

    @app.before_request
    def authenticate() -> None:
        if request.path.startswith("/v3/"):
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            g.token = current().tokens.get(token.partition(":")[0], {})
            if g.token.get("token") != token:
                _refuse(401, "must authenticate")

    @app.get("/ping")
    def ping() -> str:
        return "pong"

    @app.post("/v1-public/login")
    def login() -> Any:
        if tuple(map(int, current().version().split(".")[:2])) < (2, 13):
            abort(404)
        if request.get_json().get("type") != "localProvider":
            _refuse(400, "unknown authentication provider")
        return old_login()

    @app.post("/v3-public/localProviders/local")
    def old_login() -> Any:
        server, body = current(), request.get_json()
        server.early_logins -= 1
        expected = ("admin", server.password or server.first_password())
        if server.early_logins >= 0 or (body.get("username"), body.get("password")) != expected:
            _refuse(401, "authentication failed")
        return server.new_token(body.get("description", ""), 16 * 3600 * 1000, derived=False), 201

    @app.route("/v3/settings/server-url", methods=["GET", "PUT"])
    def server_url() -> Any:
        if request.method == "PUT":
            current().server_url = request.get_json()["value"]
        return {"id": "server-url", "type": "setting", "value": current().server_url}

    @app.get("/v3/users")
    def users() -> Any:
        return {"data": [{"id": _ADMIN_ID, "username": "admin"}] if request.args.get("username") == "admin" else []}

    @app.post(f"/v3/users/{_ADMIN_ID}")
    def set_password() -> Any:
        password = request.get_json().get("newPassword", "")
        if request.args.get("action") != "setpassword" or len(password) < 12:
            _refuse(422, "Password must be at least 12 characters")
        current().password = password
        return {"id": _ADMIN_ID}

    @app.get("/v3/clusters/local")
    def local_cluster() -> Any:
        return {"id": "local", "state": "active"}

    @app.route("/v3/tokens", methods=["GET", "POST"])
    def tokens() -> Any:
        server = current()
        if request.method == "GET":
            return {"data": [{**token, "token": ""} for token in server.tokens.values()]}
        if request.args.get("action") == "logout":
            del server.tokens[g.token["id"]]
            return ""
        body = request.get_json()
        ttl = min(body.get("ttl") or _LONGEST_TTL, _LONGEST_TTL)
        return server.new_token(body.get("description", ""), ttl, derived=True), 201

    @app.delete("/v3/tokens/<name>")
    def delete_token(name: str) -> Any:
        if name == g.token["id"] and not g.token["isDerived"]:
            _refuse(400, "Cannot delete token for current session")
        if current().tokens.pop(name, None) is None:
            _refuse(404, "not found")
        return "", 204

    return app
