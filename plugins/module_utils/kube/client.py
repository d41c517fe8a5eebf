"""The Kubernetes client: paths, server-side apply, retries and errors. Its library is imported on first use."""

from __future__ import annotations

import importlib.util
import json
import ssl
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from ..core.client_settings import ClientSettings
from ..core.documents import Doc, Options, dig
from ..core.errors import Failure, MissingLibrary, ServiceError
from ..core.waiting import poll_seconds, retrying
from .access import Access

FIELD_MANAGER = "rosette"

_CONNECT_SECONDS, _READ_SECONDS = 10, 60
_WRITE_OPTIONS = {"fieldManager": FIELD_MANAGER, "fieldValidation": "Strict"}


class Unreachable(ServiceError):
    """A request that got no answer."""


class Untrusted(Unreachable):
    """A request that failed because the server's certificate did not verify."""


class UnknownKind(ServiceError):
    """A request for a kind that the server does not have, or not yet."""


class Kube:
    def __init__(self, access: Access, settings: ClientSettings) -> None:
        if urlsplit(access.url).scheme != "https":
            raise Failure(f"{access.url!r} must be an https:// address, since credentials are sent to it.")
        self.access = access
        self._settings = settings
        self._dynamic = _open(access)
        self._kinds: dict[tuple[str, str], Doc] = {}

    def get(self, api_version: str, kind: str, name: str, namespace: str | None = None) -> Doc | None:
        """Return the object, or None if it or its whole kind does not exist."""
        return _if_found(lambda: self.request("GET", self.path(api_version, kind, name, namespace)))

    def items(self, api_version: str, kind: str, namespace: str | None = None, labels: str = "") -> list[Doc]:
        """List the objects of a kind, in one namespace or in all. `labels` is a selector."""
        query = {"labelSelector": labels} if labels else {}
        listed = _if_found(lambda: self.request("GET", self.path(api_version, kind, None, namespace), query=query))
        return [] if listed is None else list(listed["items"] or ())

    def serves(self, api_version: str, kind: str) -> bool:
        try:
            self.path(api_version, kind)
        except UnknownKind:
            return False
        return True

    def apply(self, manifest: Doc, *, strict: bool = True) -> Doc:
        """Apply a manifest server-side, taking over other managers' fields. `strict` is for our own manifests."""
        metadata = manifest["metadata"]

        def send() -> Doc:
            path = self.path(manifest["apiVersion"], manifest["kind"], metadata["name"], metadata.get("namespace"))
            query = {**_WRITE_OPTIONS, "force": "true", **({} if strict else {"fieldValidation": "Ignore"})}
            return self.request("PATCH", path, manifest, query, "application/apply-patch+yaml")

        # Discovery lags a new CustomResourceDefinition.
        return retrying(send, lambda error: 2 if isinstance(error, UnknownKind) else 0)

    def patch(self, api_version: str, kind: str, name: str, namespace: str | None, changes: Doc) -> Doc:
        """Send a JSON merge patch, for a field or two of an object that someone else makes."""
        path = self.path(api_version, kind, name, namespace)
        return self.request("PATCH", path, changes, _WRITE_OPTIONS, "application/merge-patch+json")

    def delete(
        self, api_version: str, kind: str, name: str, namespace: str | None = None, *, with_dependents: bool = False
    ) -> None:
        """Delete an object. `with_dependents` is for a Job, whose pods would otherwise stay."""
        query = {"propagationPolicy": "Background"} if with_dependents else {}
        _if_found(lambda: self.request("DELETE", self.path(api_version, kind, name, namespace), query=query))

    def path(self, api_version: str, kind: str, name: str | None = None, namespace: str | None = None) -> str:
        root = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        if (api_version, kind) not in self._kinds:
            self._discover(api_version, root)
        if (found := self._kinds.get((api_version, kind))) is None:
            raise UnknownKind(f"{self.access.url} has no kind {kind} in {api_version}.", status=404, code="NotFound")
        scope = ["namespaces", namespace] if namespace and found["namespaced"] else []
        return "/".join([root, *(quote(part, safe="") for part in (*scope, found["name"], name) if part)])

    def request(
        self,
        method: str,
        path: str,
        body: Doc | None = None,
        query: Options | None = None,
        content_type: str = "application/json",
    ) -> Doc:
        """Send a request and return its document. It is resent after a transient error, so must be safe to repeat."""
        from kubernetes.dynamic.exceptions import DynamicApiError
        from urllib3.exceptions import HTTPError

        if method != "GET" and not path.endswith("/selfsubjectaccessreviews"):
            self._settings.allow_write(f"{method} {path}")

        def send() -> Doc:
            try:
                with self._settings.tracing("kubernetes", method, path, "Audit-Id") as answered:
                    try:
                        response = self._dynamic.request(
                            method,
                            path,
                            body=body,
                            query_params=list((query or {}).items()),
                            header_params={"Accept": "application/json", **self._authorization},
                            content_type=content_type,
                            serialize=False,
                            _request_timeout=(_CONNECT_SECONDS, _READ_SECONDS),
                        )
                    except DynamicApiError as refusal:
                        answered(refusal)  # it has a response's status and headers
                        raise
                    answered(response)
                data = response.data
            except DynamicApiError as error:
                if not error.status:  # the library's wrapping of a TLS error
                    raise Untrusted(f"TLS with {self.access.url} failed ({error.reason}).") from None
                raise _refusal(f"{method} {path}", error.status, error.body, error.headers or {}) from None
            except HTTPError as error:
                raise _unreachable(self.access.url, error) from None
            if (document := _parsed(data)) is None:
                raise ServiceError(f"The answer of {self.access.url} to {method} {path} is not Kubernetes's.")
            return document

        return retrying(send, _retry_minutes)

    def log(self, pod: str, namespace: str, lines: int, *, previous: bool = False) -> str:
        """Return the end of a pod's log, which is text and not a document. `previous` is that of its last try."""
        url = f"{self.access.url.rstrip('/')}{self.path('v1', 'Pod', pod, namespace)}/log?tailLines={lines}"
        url += "&previous=true" if previous else ""
        response = self._plain_get(url, self._authorization, _READ_SECONDS)
        if response.status != 200:
            raise _refusal(f"GET the log of {pod}", response.status, response.data, response.headers)
        return str(response.data.decode(errors="replace"))

    def get_url(self, url: str, headers: Mapping[str, str]) -> tuple[int, str]:
        """GET another address by the same route, with no token and no redirect. Return the status and Location."""
        from urllib3 import Timeout

        response = self._plain_get(url, headers, Timeout(_CONNECT_SECONDS + _READ_SECONDS, 10))
        return response.status, response.headers.get("Location", "")

    @property
    def _authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.access.token}"} if self.access.token else {}

    def _plain_get(self, url: str, headers: Mapping[str, str], timeout: object) -> Any:
        from urllib3.exceptions import HTTPError

        pool = self._dynamic.client.rest_client.pool_manager
        try:
            with self._settings.tracing("kubernetes", "GET", url, "Audit-Id") as answered:
                answered(response := pool.request("GET", url, headers=dict(headers), redirect=False, timeout=timeout))
            return response
        except HTTPError as error:
            raise _unreachable(url, error) from None

    def _discover(self, api_version: str, root: str) -> None:
        resources = dig(_if_found(lambda: self.request("GET", root)), "resources") or ()
        self._kinds |= {(api_version, item["kind"]): item for item in resources if "/" not in item["name"]}


def require_library() -> None:
    """Raise if the kubernetes library is missing. A run would otherwise find out only after the cluster is built."""
    if importlib.util.find_spec("kubernetes") is None:
        raise MissingLibrary("kubernetes")


def _open(access: Access) -> Any:
    try:
        from kubernetes.client import ApiClient, Configuration
        from kubernetes.dynamic import DynamicClient
        from requests.utils import get_environ_proxies, select_proxy
        from urllib3.util import Retry, make_headers
    except ImportError:
        raise MissingLibrary("kubernetes") from None

    configuration = Configuration()
    configuration.host = access.url.rstrip("/")
    configuration.retries = Retry(
        total=3,
        connect=1,
        other=1,
        redirect=False,
        allowed_methods=None,
        backoff_factor=min(0.5, poll_seconds()),
        respect_retry_after_header=False,
    )
    proxy = access.proxy_url or select_proxy(access.url, get_environ_proxies(access.url))
    configuration.proxy, configuration.no_proxy = proxy if not proxy or "://" in proxy else f"http://{proxy}", None
    address = urlsplit(configuration.proxy or "")
    if address.scheme.startswith("socks"):
        try:
            import socks  # noqa: F401
        except ImportError:
            raise MissingLibrary("PySocks") from None
    elif address.username:
        login = f"{unquote(address.username)}:{unquote(address.password or '')}"
        configuration.proxy_headers = make_headers(proxy_basic_auth=login)
    try:
        client = ApiClient(configuration)
    except ValueError:  # its message would quote the proxy's password
        raise Failure(
            f"The kubernetes library cannot use this {address.scheme} proxy. SOCKS needs version 37."
        ) from None
    client.user_agent = FIELD_MANAGER
    client.rest_client.pool_manager.connection_pool_kw.update(ssl_context=access.tls_context(), ca_certs=None)
    # The library's own discovery reads every group, and keeps a cache file that all users of a machine share.
    dynamic: Any = DynamicClient  # only some of its versions have type annotations
    return dynamic(client, discoverer=lambda *_: None)


def _if_found(call: Callable[[], Doc]) -> Doc | None:
    try:
        return call()
    except ServiceError as error:
        if error.code != "NotFound":
            raise
        return None


def _parsed(data: str | bytes | None) -> Doc | None:
    try:
        return dict(json.loads(data or ""))
    except (ValueError, TypeError):
        return None


def _refusal(request: str, status: int, body: str | bytes | None, headers: Mapping[str, str]) -> ServiceError:
    document = _parsed(body) or {}
    if document.get("kind") == "Status":
        code, reason = document.get("reason") or "", document.get("message")
    elif status == 404 and any(name.lower() == "audit-id" for name in headers):  # an unknown API group
        code, reason = "NotFound", "no such path"
    else:  # a gateway's 404 says nothing of the object
        code, reason = "", "the answer is not Kubernetes's; check the address and any proxy"
    return ServiceError(
        f"Kubernetes answered {status} to {request}: {reason}",
        status=status,
        code=code,
        request=request,
        reason=reason or "",
    )


def _unreachable(url: str, error: BaseException) -> Unreachable:
    while not isinstance(error, ssl.SSLError):
        nested = (getattr(error, "reason", None), *error.args, error.__cause__)
        if (inner := next((item for item in nested if isinstance(item, BaseException)), None)) is None:
            break
        error = inner
    host = urlsplit(url).netloc
    if isinstance(error, ssl.SSLCertVerificationError):
        return Untrusted(f"The certificate of {host} is not trusted ({error.verify_message}).")
    return Unreachable(f"No answer from {host} ({error}).")


def _retry_minutes(error: ServiceError) -> float:
    if "failed calling webhook" in error.reason or "conversion webhook" in error.reason:
        return 5  # a new operator registers its webhook before it serves it
    if error.status == 500 and "typed patch object" in error.reason:
        return 0  # how the server refuses an unknown or mistyped field
    return 1 if error.status in (429, 500, 502, 503, 504) else 0
