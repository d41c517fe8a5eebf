"""One hop of an upgrade, of the control plane or of a pool."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from ..core.documents import Doc, dig
from ..core.errors import Failure, ServiceError
from ..core.fields import Field
from ..core.impacts import NO_IMPACT, REPLACES_NODES, Edit, Impacts, Names
from ..core.problems import Problem, blocked
from ..core.resource import Resource
from ..core.waiting import in_polls, retrying
from . import gates
from .client import segment
from .cluster_fields import channel_reached
from .upgrade_policies import RUNNING, Upgradable
from .versions import minor_of, satisfies

T = TypeVar("T")

# OCM wants five minutes' notice when the request arrives: rosa CLI, tests/e2e/test_rosacli_upgrade.go.
NOTICE = timedelta(minutes=7)

# Minutes that OCM may lag. rhcs, tests/e2e/cluster_upgrade_test.go, gives it 5 to offer a new channel's upgrades and
# 10 to show the new version. The rosa CLI, cmd/upgrade/cluster/cmd.go, gives it 2 to count an agreement.
_OFFER_LAG, _VERSION_LAG, _AGREEMENT_LAG, _LIST_LAG = 10, 15, 3, 1


class UpgradeFailed(Failure):
    """An upgrade that OCM gave up on, or that was cancelled."""


def _in_utc(moment: str | datetime) -> str:
    parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return parsed.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _comes_sooner(edit: Edit) -> Names:
    return REPLACES_NODES if edit.before and edit.after < edit.before else NO_IMPACT


class Hop(Resource):
    """One upgrade to `version`, in the `channel` that offers it. It reuses a policy that already has that version."""

    kind = "version of"
    impacts = Impacts()
    computed = ()
    minutes: float = 240
    fields = (
        Field("channel", same=channel_reached, impact=NO_IMPACT),
        Field("version", same=satisfies, impact=REPLACES_NODES),
        Field("upgrade_at", impact=_comes_sooner),
    )

    def __init__(
        self, subject: Upgradable, start: Doc, wanted: Doc, acknowledged: Iterable[str], at: str | None
    ) -> None:
        super().__init__(str(subject), {**wanted, "upgrade_at": at and _in_utc(at)})
        self.subject = subject
        self.api = subject.api
        self.acknowledged = {minor_of(version) for version in acknowledged}
        self.guard: Callable[[], None] = lambda: None  # keeps the lease while OCM lags
        self._start = start
        self._last_seen: Doc = {}  # the policy that brings the version
        self._gone_since: float | None = None

    def read(self) -> Doc:
        return self._start

    def reread(self, live: Doc | None) -> Doc | None:
        return self.subject.progress()

    def values(self, live: Doc) -> Doc:
        bound_for = dig(live, "policy.version")
        return {
            "channel": live["channel"],
            "version": bound_for if bound_for == self.wanted["version"] else live["version"],
            "upgrade_at": (start := dig(live, "policy.next_run")) and _in_utc(start),
        }

    def bound_options(self, live: Doc, changes: Doc) -> Iterable[str]:
        return ["upgrade_at"] if "version" in changes else []  # without a time, it starts at once

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if live is None or "version" not in changes:
            return
        if policy := live.get("policy"):  # rosa CLI, cmd/upgrade/cluster/cmd.go and cmd/upgrade/machinepool/cmd.go
            what = (
                "a recurring upgrade"
                if policy.get("schedule_type") == "automatic"
                else f"an upgrade to {policy.get('version')}"
            )
            yield blocked(
                f"{self.subject} has {what} ({policy['state']}), and OCM allows one at a time. "
                f"Let it bring {changes['version']}, or delete it with 'rosa delete upgrade'."
            )
        if minor := self.unacknowledged_minor():
            yield from (gates.gate_problem(gate, minor) for gate in gates.open_gates(self.api, minor))

    def unacknowledged_minor(self) -> str | None:
        """Return the minor that it takes the control plane to, unless the user has agreed to that minor's gates."""
        minor = minor_of(self.wanted["version"])
        is_new = not self.subject.pool and minor != minor_of(self._start["version"])
        return minor if is_new and minor not in self.acknowledged else None

    def missing_gates(self, *, retries: bool = True) -> list[Doc]:
        """Ask OCM for a dry run, and return the gates that it names for this cluster."""
        path = "" if retries else f"/clusters/{segment(self.api.cluster.id)}/"
        try:
            (self.api if retries else self.api.ocm).post(path + self.subject.collection, self._policy(), dryRun=True)
        except ServiceError as error:
            if missing := gates.gates_in(error):
                return missing
            raise
        return []

    def pending(self, live: Doc) -> str | None:
        policy, target = live.get("policy") or {}, self.wanted["version"]
        if policy.get("state") == "failed":
            raise UpgradeFailed(
                f"The upgrade of {self.subject} to {policy.get('version')} failed: "
                f"{policy['description'] or 'no cause given'}. "
                "Fix the cause, delete the failed policy with 'rosa delete upgrade', and run the same command again."
            )
        # A recurring policy outlives the upgrade that it brought.
        is_spent = policy.get("schedule_type") == "automatic" and satisfies(target, live["version"])
        if policy.get("version") == target and (policy["state"] in RUNNING or not is_spent):
            self._last_seen, self._gone_since = policy, None
            return f"{live['version']} to {target}, {policy['state']}"
        if satisfies(target, live["version"]):
            return None
        self._fail_if_called_off(live)
        return f"{live['version']}, and no upgrade to {target} is scheduled"

    def _fail_if_called_off(self, live: Doc) -> None:
        """Fail if the policy was cancelled or deleted. One that has finished goes too, before the version moves."""
        target, own_id = self.wanted["version"], self._last_seen.get("id")
        over = (item for item in live.get("over", ()) if item.get("version") == target and own_id in (None, item["id"]))
        last = next(over, self._last_seen)
        self._gone_since = self._gone_since or time.monotonic()
        lag = _LIST_LAG if last.get("state") in ("pending", "scheduled") else _VERSION_LAG
        if last.get("state") == "cancelled":
            how = f"was cancelled: {(last['description'] or 'no cause given').rstrip('.')}"
        elif time.monotonic() - self._gone_since > in_polls(lag) * 60:
            how = f"is gone, as after 'rosa delete upgrade', and it still runs {live['version']}"
        else:
            return
        raise UpgradeFailed(f"The upgrade of {self.subject} to {target} {how}. The same command schedules it again.")

    def update(self, live: Doc, changes: Doc) -> Doc:
        if "channel" in changes:
            self.api.patch("", {"channel": changes["channel"]})
        if "version" not in changes:
            if "upgrade_at" in changes:
                path = f"{self.subject.collection}/{segment(live['policy']['id'])}"
                self.api.patch(path, {"next_run": changes["upgrade_at"]})
            return {**live, **changes}
        if not self.subject.pool:
            self._agree_to(self._patiently(self.missing_gates, moved="channel" in changes))
        policy = self._patiently(lambda: self.api.post(self.subject.collection, self._policy()))
        return {
            **live,
            "channel": self.wanted.get("channel", live["channel"]),
            "policy": {**policy, "state": "scheduled"},
        }

    def _policy(self) -> Doc:
        return {
            "schedule_type": "manual",
            "upgrade_type": self.subject.upgrade_type,
            "version": self.wanted["version"],
            "next_run": self.wanted.get("upgrade_at") or _in_utc(datetime.now(UTC) + NOTICE),
            **({"node_pool_id": self.subject.pool} if self.subject.pool else {}),
        }

    def _agree_to(self, missing: list[Doc]) -> None:
        """Agree to these gates. Raise if one still needs the user's consent."""
        minor = minor_of(self.wanted["version"])
        new = gates.not_among(self.api.fresh_items(gates.AGREEMENTS), missing) if missing else []
        if minor not in self.acknowledged and (unagreed := gates.needing_consent(new)):
            raise Failure("\n".join(str(gates.gate_problem(gate, minor)) for gate in unagreed))
        for gate in new:
            self.api.post(gates.AGREEMENTS, {"version_gate": {"id": gate["id"]}})

    def _patiently(self, send: Callable[[], T], *, moved: bool = False) -> T:
        """Repeat a request while OCM catches up with an agreement, a channel that has `moved`, or an earlier hop."""
        target, offered = self.wanted["version"], None

        def minutes(error: ServiceError) -> float:
            nonlocal offered
            self.guard()
            if error.status != 400:
                return 0
            if gates.gates_in(error):
                return _AGREEMENT_LAG
            was_offered = target in (offered or ())  # before this request, since OCM may have caught up just after it
            offered = self.subject.offered()
            return _OFFER_LAG if moved or not was_offered else 0

        try:
            return retrying(send, minutes, self.api.ocm.progress)
        except ServiceError as error:
            if error.status != 400 or offered is None or target in offered:
                raise
            raise Failure(
                f"After {_OFFER_LAG} minutes OCM still does not offer {target} to {self.subject}. The newest that it "
                f"offers: {', '.join(offered[-5:]) or 'none'}. Run again, or upgrade to one of those first. {error}"
            ) from None
