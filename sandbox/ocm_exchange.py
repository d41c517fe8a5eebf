"""Reads requests to OCM and to Red Hat's token service for the log, and words their injected errors."""

import io
import json
import uuid
from functools import partial
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

import werkzeug
from werkzeug import Response

from .faults import Failure
from .front import Exchange
from .log import Request
from .ocm.tokens import FEDRAMP_TOKEN_PATH, TOKEN_PATH

_OCM_FAILURES = {
    "throttle": Failure(429, "CLUSTERS-MGMT-429", "Too many requests"),
    "deny": Failure(403, "CLUSTERS-MGMT-403", "The account is not authorized to perform this action"),
    "500": Failure(500, "CLUSTERS-MGMT-500", "Internal server error"),
    "503": Failure(503, "CLUSTERS-MGMT-503", "Service unavailable"),
}
_SSO_FAILURES = {
    "throttle": Failure(429, "slow_down", "Too many requests"),
    "deny": Failure(403, "access_denied", "The client is not allowed to get a token"),
    "500": Failure(500, "server_error", "Internal server error"),
    "503": Failure(503, "temporarily_unavailable", "Service unavailable"),
}


def read_exchange(app: WSGIApplication, environ: WSGIEnvironment) -> Exchange:
    http = werkzeug.Request(environ, populate_request=False)
    data = http.get_data()
    request = Request("ocm", f"{http.method} {http.path}", http.method, http.path, http.args.to_dict(), _body(http))
    act = partial(Response.from_app, app, environ | {"wsgi.input": io.BytesIO(data)}, buffered=True)
    if http.path in (TOKEN_PATH, FEDRAMP_TOKEN_PATH):
        request.service = "sso"
        return Exchange(request, act, _sso_error, _SSO_FAILURES)
    request.write = _is_write(request)
    return Exchange(request, act, _ocm_error, _OCM_FAILURES)


def _body(http: werkzeug.Request) -> Any:
    return http.form.to_dict() or http.get_json(force=True, silent=True)


def _is_write(request: Request) -> bool:
    if request.method == "POST":
        is_question = "/aws_inquiries/" in request.path or request.path.startswith("/api/authorizations/")
        return not is_question and request.query.get("dryRun") != "true"
    return request.method not in {"GET", "HEAD"}


def _ocm_error(failure: Failure) -> Response:
    body = {
        "kind": "Error",
        "id": str(failure.status),
        "href": f"/api/clusters_mgmt/v1/errors/{failure.status}",
        "code": failure.code,
        "reason": failure.message,
        "operation_id": str(uuid.uuid4()),
    }
    return Response(json.dumps(body), failure.status, mimetype="application/json")


def _sso_error(failure: Failure) -> Response:
    body = {"error": failure.code, "error_description": failure.message}
    return Response(json.dumps(body), failure.status, mimetype="application/json")
