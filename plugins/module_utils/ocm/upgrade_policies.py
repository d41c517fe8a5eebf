"""What can be upgraded, a control plane or a pool, and the state of its upgrade policy."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..core.documents import Doc, dig
from .client import segment
from .parts import ClusterApi
from .versions import matching, raw_version

RUNNING = ("started", "delayed")
_OVER = ("completed", "cancelled")  # these stand in the way of no other upgrade
ENDED = (*_OVER, "failed")
STATES = ("pending", "scheduled", *RUNNING, *ENDED)

_IMMINENT = timedelta(minutes=15)


@dataclass(frozen=True)
class Upgradable:
    api: ClusterApi
    pool: str | None = None

    def __str__(self) -> str:
        return f"machine pool {self.pool}" if self.pool else f"cluster {self.api.cluster.name}"

    @property
    def path(self) -> str:
        return f"node_pools/{segment(self.pool)}" if self.pool else ""

    @property
    def collection(self) -> str:
        if self.pool:
            return f"{self.path}/upgrade_policies"
        return "control_plane/upgrade_policies" if self.api.cluster.hosted else "upgrade_policies"

    @property
    def upgrade_type(self) -> str:
        return "NodePool" if self.pool else "ControlPlane" if self.api.cluster.hosted else "OSD"

    def policy(self) -> Doc | None:
        """Return its upgrade policy, with the state as text."""
        return _current(self._policies())

    def progress(self) -> Doc | None:
        """Return its version, channel and policy, and the policies that are over, read afresh."""
        policies = self._policies()  # first: a finished policy vanishes once the version has moved
        found = self.api.find(self.path)
        return found and {
            "version": raw_version(found.get("version")),
            "channel": found.get("channel"),
            "policy": _current(policies),
            "over": [item for item in policies if item["state"] in _OVER],
        }

    def offered(self) -> list[str]:
        """List the versions that OCM offers it now."""
        return matching(None, dig(self.api.find(self.path), "version.available_upgrades") or ())

    def _policies(self) -> list[Doc]:
        """List its policies. Those of other types, such as an add-on's, are left out."""
        policies = []
        for item in self.api.fresh_items(self.collection):
            if item.get("upgrade_type") in (None, self.upgrade_type):
                state = item.get("state") or self.api.find(f"{self.collection}/{segment(item['id'])}/state") or {}
                policies.append(
                    {**item, "state": state.get("value", "pending"), "description": state.get("description", "")}
                )
        return policies


def _current(policies: Iterable[Doc]) -> Doc | None:
    return next((item for item in policies if item["state"] not in _OVER), None)


def starts_later(policy: Doc) -> bool:
    """Tell whether the upgrade is scheduled for a time that nobody would wait for."""
    start = policy.get("next_run")
    return (
        policy["state"] not in (*RUNNING, *ENDED)
        and bool(start)
        and datetime.fromisoformat(str(start)) > datetime.now(UTC) + _IMMINENT
    )


def can_be_moved(policy: Doc) -> bool:
    return policy.get("schedule_type") == "manual" and policy["state"] not in (*RUNNING, *ENDED)
