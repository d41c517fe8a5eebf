"""Access tokens, renewed before they run out."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from typing import Any

from ..core.errors import CredentialsError, ServiceError
from .login import Login, claims

_MARGIN_SECONDS = 60


class Tokens:
    def __init__(self, login: Login, post: Callable[..., Any]) -> None:
        self._login = login
        self._post = post
        self._lock = threading.Lock()
        self._refresh_token = login.refresh_token
        self._access_token = login.access_token
        self._renew_at = self.expires_at - _MARGIN_SECONDS

    @property
    def renewable(self) -> bool:
        return bool(self._login.client_secret or self._refresh_token)

    @property
    def expires_at(self) -> float:
        expiry = claims(self._access_token or "").get("exp")
        return float(expiry) if expiry and isinstance(expiry, int | float) else math.inf

    def get(self, rejected: str | None = None) -> str:
        """Return a valid token, renewing it if needed. `rejected` is one that the API has just turned down."""
        with self._lock:
            stale = self._access_token in (None, rejected) or time.time() >= self._renew_at
            if stale and self.renewable:
                self._renew()
            elif rejected:  # OCM is the judge of its expiry, since the clock here may be wrong
                raise CredentialsError(
                    "`ocm_token`: the access token has expired or was rejected, and cannot be renewed. "
                    "Use credentials that last: a service account or an offline token."
                )
            return self._access_token or ""

    def _renew(self) -> None:
        login = self._login
        form: dict[str, str | None] = {"client_id": login.client_id}
        if login.client_secret:
            form |= {"grant_type": "client_credentials", "scope": "openid"}
            response = self._post(login.token_url, data=form, auth=(login.client_id, login.client_secret))
        else:
            form |= {"grant_type": "refresh_token", "refresh_token": self._refresh_token}
            response = self._post(login.token_url, data=form, auth=lambda request: request)
        try:
            answer = dict(response.json())
        except (ValueError, TypeError):
            answer = {}
        if not answer.get("access_token"):
            reason = answer.get("error_description") or answer.get("error") or "no token in the answer"
            said, status = (
                f"Red Hat's sign-on at {login.token_url} answered {response.status_code}",
                response.status_code,
            )
            if status == 429 or status >= 500:
                raise ServiceError(f"{said}: it is busy or out of service. Run the same command later.", status=status)
            check = "`ocm_client_id` and `ocm_client_secret`" if login.client_secret else "`ocm_token`, or log in again"
            check = check if answer.get("error") else "`ocm_token_url` and any proxy"
            raise CredentialsError(f"The Red Hat credentials got no token. {said}: {reason}. Check {check}.")
        self._access_token = answer["access_token"]
        self._refresh_token = answer.get("refresh_token") or self._refresh_token
        # By the token's own lifetime where it gives one, so that a wrong clock here does not matter.
        lifetime = float(answer.get("expires_in") or self.expires_at - time.time())
        self._renew_at = time.time() + max(lifetime - _MARGIN_SECONDS, lifetime / 2)
