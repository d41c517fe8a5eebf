"""Red Hat's single sign-on: issuing tokens and checking them."""

import math
import secrets
import time
import uuid

import jwt
from flask import request

from .documents import Doc
from .errors import require

TOKEN_PATH = "/auth/realms/redhat-external/protocol/openid-connect/token"
FEDRAMP_TOKEN_PATH = TOKEN_PATH.removeprefix("/auth")
CLIENT_ID = "sandbox-client"
CLIENT_SECRET = "sandbox-client-secret"
DEFAULT_PUBLIC_CLIENT = "cloud-services"
USERNAME = "sandbox"


def _refusal(error: str, description: str, status: int = 400) -> tuple[Doc, int]:
    return {"error": error, "error_description": description}, status


class Issuer:
    def __init__(self) -> None:
        self._key = secrets.token_bytes(32)

    def issue(self, kind: str, client_id: str, seconds: float | None = None) -> str:
        claims: Doc = {"typ": kind, "azp": client_id, "preferred_username": USERNAME, "jti": str(uuid.uuid4())}
        if seconds is not None:
            # Claims are whole seconds. Round up, so that a token lasts at least as long as it says.
            claims["exp"] = math.ceil(time.time() + seconds) if seconds > 0 else int(time.time())
        return jwt.encode(claims, self._key, algorithm="HS256")

    def _claims(self, token: str) -> Doc:
        try:
            return jwt.decode(token, self._key, algorithms=["HS256"])
        except jwt.InvalidTokenError:
            return {}

    def authenticate(self) -> Doc:
        """The claims of the request's access token."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        require(scheme.lower() == "bearer", "Request doesn't contain a bearer token", 401)
        claims = self._claims(token)
        require(claims.get("typ") == "Bearer", "Bearer token is expired or not valid", 401)
        return claims

    def grant(self, seconds: float) -> tuple[Doc, int]:
        """Answer the current token request."""
        form, basic = request.form, request.authorization
        client_id, secret = form.get("client_id", ""), form.get("client_secret")
        if basic and basic.type == "basic":
            client_id, secret = basic.username or "", basic.password
        reply: Doc = {"token_type": "Bearer", "expires_in": math.ceil(seconds)}
        match form.get("grant_type"):
            case "client_credentials":
                if (client_id, secret) != (CLIENT_ID, CLIENT_SECRET):
                    return _refusal("invalid_client", "Invalid client or client credentials", 401)
            case "refresh_token":
                claims = self._claims(form.get("refresh_token", ""))
                if claims.get("typ") not in ("Offline", "Refresh"):
                    return _refusal("invalid_grant", "Invalid refresh token")
                if claims["azp"] != client_id:
                    return _refusal("invalid_grant", "The refresh token was issued to another client")
                reply["refresh_token"] = self.issue(claims["typ"], client_id)
            case _:
                return _refusal("unsupported_grant_type", "Missing or unsupported grant_type")
        return {**reply, "access_token": self.issue("Bearer", client_id, seconds)}, 200
