"""Version gates: what a cluster's owner must agree to before an upgrade."""

from __future__ import annotations

from collections.abc import Iterable

from ..core.documents import Doc, dig
from ..core.errors import ServiceError
from ..core.problems import Problem, blocked
from .client import literal
from .parts import ClusterApi

AGREEMENTS = "gate_agreements"


def open_gates(api: ClusterApi, minor: str, *, conditional: bool = False) -> list[Doc]:
    """List a minor's gates that the user has yet to agree to. Those for STS only are met by updating the roles.

    A conditional gate is only for the clusters that its condition selects, which only OCM's dry run can tell.
    """
    search = f"version_raw_id_prefix = {literal(minor)}"
    gates = api.ocm.memo.get(("gates", minor), lambda: api.ocm.items("/version_gates", search=search))
    unagreed = not_among(api.items(AGREEMENTS), needing_consent(gates))
    return [gate for gate in unagreed if bool(gate.get("cluster_condition")) == conditional]


def needing_consent(gates: Iterable[Doc]) -> list[Doc]:
    return [gate for gate in gates if not gate.get("sts_only")]  # rosa CLI, cmd/upgrade/cluster/cmd.go


def not_among(agreements: Iterable[Doc], gates: Iterable[Doc]) -> list[Doc]:
    agreed = {dig(item, "version_gate.id") for item in agreements}
    return [gate for gate in gates if gate["id"] not in agreed]


def gates_in(error: ServiceError) -> list[Doc]:
    """Return the gates for which OCM rejected an upgrade."""
    details = error.details if isinstance(error.details, list) else []
    return [item for item in details if isinstance(item, dict) and item.get("id")]


def gate_problem(gate: Doc, minor: str) -> Problem:
    link = str(gate.get("documentation_url") or "")  # OCM has gates with "TBD" here
    parts = (gate.get("description"), gate.get("warning_message"), f"See {link}." if "://" in link else "")
    return blocked(
        f"The upgrade to {minor} has an open gate: {' '.join(filter(None, parts))} "
        f'To agree, add this line: `upgrade_acknowledgements_for`: ["{minor}"]'
    )
