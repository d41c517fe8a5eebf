"""An administrator's plain REST client, for the stand-ins and for tests. Nothing that it sends is logged."""

import json
import ssl
from typing import Any

import urllib3

Doc = dict[str, Any]


class ApiError(Exception):
    pass


class Admin:
    def __init__(self, url: str, token: str, ca_pem: str) -> None:
        self._url, self._token = url, token
        context = ssl.create_default_context(cadata=ca_pem)
        self._pool = urllib3.PoolManager(ssl_context=context, maxsize=16, retries=False, timeout=60)

    def send(
        self, method: str, path: str, body: bytes | None = None, headers: Any = None
    ) -> "urllib3.BaseHTTPResponse":
        sent = urllib3.HTTPHeaderDict(headers or {})
        sent["Authorization"] = f"Bearer {self._token}"
        return self._pool.request(method, self._url + path, body=body, headers=sent)

    def get(self, path: str) -> Doc | None:
        return self._call("GET", path, missing_ok=True)

    def items(self, path: str) -> list[Doc]:
        return list((self.get(path) or {}).get("items") or ())

    def apply(self, path: str, document: Doc, manager: str = "sandbox") -> Doc:
        """`path` is the collection's."""
        target = f"{path}/{document['metadata']['name']}?fieldManager={manager}&force=true"
        return self._call("PATCH", target, document, "application/apply-patch+yaml") or {}

    def patch(self, path: str, changes: Doc) -> None:
        self._call("PATCH", f"{path}?fieldManager=sandbox", changes, "application/merge-patch+json")

    def put(self, path: str, document: Doc) -> None:
        self._call("PUT", path, document)

    def delete(self, path: str) -> None:
        self._call("DELETE", path, missing_ok=True)

    def _call(
        self,
        method: str,
        path: str,
        body: Doc | None = None,
        content_type: str = "application/json",
        missing_ok: bool = False,
    ) -> Doc | None:
        data = None if body is None else json.dumps(body).encode()
        response = self.send(method, path, data, {"Content-Type": content_type})
        if response.status == 404 and missing_ok:
            return None
        if response.status >= 300:
            raise ApiError(f"{method} {path}: {response.status} {response.data.decode()[:1000]}")
        document: Doc = response.json()
        return document
