"""A break-glass credential: a short-lived kubeconfig for a cluster with external authentication."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from ..core.documents import Doc
from ..core.errors import Failure
from ..core.fields import Field, ignored
from ..core.impacts import GIVES_ACCESS
from ..core.problems import Problem, blocked, invalid
from .parts import Part

_USABLE = ("created", "issued")


class BreakGlassCredential(Part):
    kind = "break-glass credential"
    impacts = GIVES_ACCESS
    collection = "break_glass_credentials"
    name_path = "username"
    tracked = False
    computed = ("id", "kubeconfig", "expiration_timestamp")
    fields = (Field("expiration_minutes", same=ignored, default=60),)

    def read(self) -> Doc | None:
        return super().read() if self.api.cluster.external_auth else None  # or OCM refuses to list them

    def usable(self) -> list[Doc]:
        return [item for item in self.api.items(self.collection) if item.get("status") in _USABLE]

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if not self.api.cluster.external_auth:  # rosa CLI, tests/e2e/hcp_external_auth_test.go
            yield invalid(
                "cluster", f"{self} needs one with external authentication, and {self.api.cluster.name} has none."
            )

    def removal_problems(self, live: Doc) -> Iterable[Problem]:
        if others := sorted(item["username"] for item in self.usable() if item["id"] != live["id"]):
            yield blocked(
                f"OCM revokes all credentials at once, and so those of {', '.join(others)}. "
                "Set `revoke_all` to allow it."
            )

    def pending(self, live: Doc) -> str | None:
        if live.get("status") == "failed":
            raise Failure(f"OCM could not issue {self}.")
        return None if live.get("status") == "issued" else live.get("status", "created")

    def reread(self, live: Doc | None) -> Doc | None:
        return self.api.find(self.path(live)) if live else super().reread(live)

    def leaving(self, live: Doc) -> str | None:
        return None if live.get("status") in (*_USABLE, "failed") else str(live.get("status"))

    def create(self, values: Doc) -> Doc:
        expiry = datetime.now(UTC) + timedelta(minutes=values["expiration_minutes"])
        return self.api.post(
            self.collection, {"username": self.name, "expiration_timestamp": f"{expiry:%Y-%m-%dT%H:%M:%SZ}"}
        )

    def delete(self, live: Doc) -> None:
        self.api.delete(self.collection)

    def _among(self, items: list[Doc]) -> Doc | None:
        return super()._among([item for item in items if item.get("status") in _USABLE])


class AnyBreakGlassCredential(BreakGlassCredential):
    """All of a cluster's credentials as one resource, for revoking them together."""

    def removal_problems(self, live: Doc) -> Iterable[Problem]:
        return ()

    def _among(self, items: list[Doc]) -> Doc | None:
        return next((item for item in items if item.get("status") in _USABLE), None)
