"""One hop of an upgrade, of the control plane or of a pool."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..core.documents import Doc, dig
from ..core.errors import Failure, ServiceError
from ..core.fields import Field
from ..core.impacts import NO_IMPACT, REPLACES_NODES, Edit, Impacts, Names
from ..core.problems import Problem, blocked
from ..core.resource import Resource
from ..core.waiting import retrying
from .client import literal, segment
from .cluster_fields import channel_reached
from .parts import ClusterApi
from .versions import minor_of, raw_version, satisfies

RUNNING = ("started", "delayed")
ENDED = ("completed", "failed", "cancelled")
STATES = ("pending", "scheduled", *RUNNING, *ENDED)

# OCM wants at least five minutes' notice.
NOTICE = timedelta(minutes=7)
_IMMINENT = timedelta(minutes=15)


class UpgradeFailed(Failure):
    """An upgrade that OCM gave up on."""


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
        """Return its upgrade policy, with the state as text. Policies of other types are ignored."""
        found = [
            item
            for item in self.api.fresh_items(self.collection)
            if item.get("upgrade_type") in (None, self.upgrade_type)
        ]
        for item in found:
            state = item.get("state") or self.api.find(f"{self.collection}/{segment(item['id'])}/state") or {}
            if state.get("value") not in ("completed", "cancelled"):
                return {**item, "state": state.get("value", "pending"), "description": state.get("description", "")}
        return None

    def progress(self) -> Doc | None:
        """Return its version, channel and policy, read afresh."""
        policy = self.policy()  # first: a finished policy vanishes once the version has moved
        found = self.api.find(self.path)
        return found and {
            "version": raw_version(found.get("version")),
            "channel": found.get("channel"),
            "policy": policy,
        }


def starts_later(policy: Doc) -> bool:
    """Tell whether the upgrade is scheduled for a time that nobody would wait for."""
    start = policy.get("next_run")
    return (
        policy["state"] not in (*RUNNING, *ENDED)
        and bool(start)
        and datetime.fromisoformat(str(start)) > datetime.now(UTC) + _IMMINENT
    )


def _in_utc(moment: str | datetime) -> str:
    parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return parsed.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def can_be_moved(policy: Doc) -> bool:
    return policy.get("schedule_type") == "manual" and policy["state"] not in (*RUNNING, *ENDED)


def open_gates(api: ClusterApi, minor: str) -> list[Doc]:
    """List a minor's gates that the user has yet to agree to. Those for STS only are met by updating the roles."""
    search = f"version_raw_id_prefix = {literal(minor)}"
    gates = api.ocm.memo.get(("gates", minor), lambda: api.ocm.items("/version_gates", search=search))
    agreed = {dig(item, "version_gate.id") for item in api.items("gate_agreements")}
    return [gate for gate in gates if not gate.get("sts_only") and gate["id"] not in agreed]


def gate_problem(gate: Doc, minor: str) -> Problem:
    return blocked(
        f"The upgrade to {minor} has an open gate: {gate.get('description')} See {gate.get('documentation_url')}. "
        f'To agree, add this line: `upgrade_acknowledgements_for`: ["{minor}"]'
    )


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
        self._start = start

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
        if policy := live.get("policy"):
            what = (
                "a recurring upgrade"
                if policy.get("schedule_type") == "automatic"
                else f"an upgrade to {policy.get('version')}"
            )
            yield blocked(
                f"{self.subject} has {what} ({policy['state']}), and OCM allows one at a time. "
                f"Let it bring {changes['version']}, or delete it with 'rosa delete upgrade'."
            )
        minor = minor_of(changes["version"])
        if not self.subject.pool and minor != minor_of(live["version"]) and minor not in self.acknowledged:
            yield from (gate_problem(gate, minor) for gate in open_gates(self.api, minor))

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
            return f"{live['version']} to {target}, {policy['state']}"
        return (
            None
            if satisfies(target, live["version"])
            else f"{live['version']}, and no upgrade to {target} is scheduled"
        )

    def update(self, live: Doc, changes: Doc) -> Doc:
        if "channel" in changes:
            self.api.patch("", {"channel": changes["channel"]})
        if "version" not in changes:
            if "upgrade_at" in changes:
                path = f"{self.subject.collection}/{segment(live['policy']['id'])}"
                self.api.patch(path, {"next_run": changes["upgrade_at"]})
            return {**live, **changes}
        if not self.subject.pool:
            # OCM offers the new channel's upgrades a little later.
            retrying(self._pass_gates, lambda error: 2 if "channel" in changes and error.status == 400 else 0)
        policy = self.api.post(self.subject.collection, self._policy())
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

    def _pass_gates(self) -> None:
        """Agree to the gates that a dry run names for this cluster. Raise if one still needs the user's consent."""
        try:
            self.api.post(self.subject.collection, self._policy(), dryRun=True)
        except ServiceError as error:
            details = error.details if isinstance(error.details, list) else []
            if not (gates := [item for item in details if isinstance(item, dict) and item.get("id")]):
                raise
            minor = minor_of(self.wanted["version"])
            if minor not in self.acknowledged and (unagreed := [gate for gate in gates if not gate.get("sts_only")]):
                raise Failure("\n".join(str(gate_problem(gate, minor)) for gate in unagreed)) from None
            for gate in gates:
                self.api.post("gate_agreements", {"version_gate": {"id": gate["id"]}})
