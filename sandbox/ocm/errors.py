"""Refusals, and the error document that carries them."""

import uuid
from collections.abc import Mapping
from typing import TypeVar

from flask import Response, jsonify, request
from werkzeug.exceptions import HTTPException

from .documents import Doc, timestamp

T = TypeVar("T")


class ApiError(Exception):
    def __init__(self, reason: str, status: int = 400, details: list[Doc] | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status
        self.details = details


def require(condition: object, reason: str, status: int = 400) -> None:
    if not condition:
        raise ApiError(reason, status)


def find(items: Mapping[str, T], key: str, noun: str, status: int = 404) -> T:
    require(key in items, f"{noun} '{key}' not found", status)
    return items[key]


def error_reply(error: ApiError | HTTPException) -> Response:
    if isinstance(error, HTTPException):
        error = ApiError(error.description or error.name, error.code or 500)
    accounts = request.path.startswith("/api/accounts_mgmt")
    service, prefix = ("accounts_mgmt", "ACCT-MGMT") if accounts else ("clusters_mgmt", "CLUSTERS-MGMT")
    document: Doc = {
        "kind": "Error",
        "id": str(error.status),
        "href": f"/api/{service}/v1/errors/{error.status}",
        "code": f"{prefix}-{error.status}",
        "reason": error.reason,
        "operation_id": str(uuid.uuid4()),
        "timestamp": timestamp(),
    }
    if error.details:
        document["details"] = error.details
    reply = jsonify(document)
    reply.status_code = error.status
    reply.headers["X-Operation-ID"] = document["operation_id"]
    return reply
