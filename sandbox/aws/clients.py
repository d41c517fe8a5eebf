"""boto3 clients that reach the simulated AWS by a function call: no socket, proxy or configuration file."""

import io
import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import boto3
import botocore.session
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from urllib3 import HTTPResponse
from werkzeug import Response

from .wire import Http

_NEVER_DIALLED = "http://127.0.0.1"
_CONFIG = Config(retries={"total_max_attempts": 1}, proxies={}, s3={"addressing_style": "path"})
_session_lock = threading.Lock()  # A boto3 session is not thread-safe; its clients are.


@cache
def _session() -> Any:
    # Each entry is (name in the config file, environment variable, default, conversion).
    blind = {
        "profile": (None, None, None, None),
        "config_file": (None, None, os.devnull, None),
        "credentials_file": (None, None, os.devnull, None),
    }
    return boto3.Session(botocore_session=botocore.session.Session(session_vars=blind))


class DirectClients:
    def __init__(self, handle: Callable[[Http], Response]) -> None:
        self._handle = handle
        self._clients: dict[tuple[str, str, str], Any] = {}

    def get(self, service: str, region: str, account: str) -> Any:
        with _session_lock:
            if (service, region, account) not in self._clients:
                client = _session().client(
                    service,
                    region_name=region,
                    endpoint_url=_NEVER_DIALLED,
                    aws_access_key_id=account,
                    aws_secret_access_key="sandbox",
                    config=_CONFIG,
                )
                client.meta.events.register("before-send", self._send)
                self._clients[service, region, account] = client
            return self._clients[service, region, account]

    def _send(self, request: Any, **context: Any) -> Any:
        body = request.body.read() if hasattr(request.body, "read") else request.body
        http = Http.from_primitives(request.method, request.url, request.headers, body)
        response = self._handle(Http(http.environ))
        content = b"" if request.method == "HEAD" else response.get_data()
        raw = HTTPResponse(io.BytesIO(content), preload_content=False)
        return AWSResponse(request.url, response.status_code, dict(response.headers), raw)
