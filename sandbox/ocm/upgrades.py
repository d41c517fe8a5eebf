"""Upgrade policies for control planes, node pools and Classic clusters, and gate agreements."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from flask import Blueprint, Response, request

from . import node_pools, versions
from .children import CLUSTER_URL
from .cluster_rules import check_role_versions
from .documents import Doc, new_id, timestamp, without
from .errors import ApiError, find, require
from .shapes import Shape, check_mutable, minutes_until
from .state import Cluster, Pool, UpgradePolicy
from .web import Created, body, cluster_for, flag, listing, no_content

routes = Blueprint("upgrades", __name__, url_prefix=CLUSTER_URL)

_AGREEMENTS = "gate_agreements"
_AGREEMENT = Shape({"version_gate!": {"id!": str}})
_POLICY = Shape(
    {
        "schedule_type!": ("manual", "automatic"),
        "upgrade_type": str,
        "version": str,
        "next_run": str,
        "schedule": re.compile(r"^[\w*/,-]+( [\w*/,-]+){4}$"),
        "enable_minor_version_upgrades": bool,
        "cluster_id": str,
        "node_pool_id": str,
    }
)
_KINDS = {"ControlPlane": "ControlPlaneUpgradePolicy", "NodePool": "NodePoolUpgradePolicy", "OSD": "UpgradePolicy"}


@dataclass
class _Target:
    """What the request's path upgrades."""

    cluster: Cluster
    subject: Cluster | Pool
    upgrade_type: str

    def policy(self, policy_id: str) -> UpgradePolicy:
        upgrade = self.subject.upgrade
        return find({upgrade.doc["id"]: upgrade} if upgrade else {}, policy_id, "Upgrade policy")

    def view(self, policy: UpgradePolicy) -> Doc:
        inline = {"state": _state(policy)} if self.cluster.hosted else {}
        return {"kind": _KINDS[self.upgrade_type], **policy.doc, **inline}


def _target(cluster_id: str, pool: str) -> _Target:
    if pool:
        cluster = cluster_for(cluster_id, "hosted")
        return _Target(cluster, find(cluster.pools, pool, "Node pool"), "NodePool")
    hosted = "/control_plane/" in request.path
    cluster = cluster_for(cluster_id, "hosted" if hosted else "classic")
    return _Target(cluster, cluster, "ControlPlane" if hosted else "OSD")


def _state(policy: UpgradePolicy) -> Doc:
    failed = policy.state == "failed"
    description = "The upgrade failed: a cluster operator is degraded" if failed else f"Upgrade is {policy.state}"
    return {"value": policy.state, "description": description}


def _check_start(next_run: str) -> None:
    require(minutes_until(next_run) >= 5, "Attribute 'next_run' must be at least 5 minutes from now")


def _check_gates(cluster: Cluster, version: str) -> None:
    settings = cluster.account.settings
    agreed = {
        agreement["version_gate"]["id"]
        for agreement in cluster.children[_AGREEMENTS].values()
        if -minutes_until(agreement["agreed_timestamp"]) * 60 >= settings.agreement_seconds
    }
    crossed = range(versions.minor(cluster.version) + 1, versions.minor(version) + 1)
    missing = [
        gate
        for gate in versions.GATES.values()
        if versions.minor(gate["version_raw_id_prefix"]) in crossed
        and gate["id"] not in agreed
        and (not gate["cluster_condition"] or cluster.name in settings.selected_by_gates)
    ]
    if missing:
        raise ApiError("There are missing version gate agreements for this cluster", details=missing)


def _check_manual(target: _Target, fields: Doc) -> None:
    cluster, version = target.cluster, fields.get("version", "")
    require("schedule" not in fields, "A manual upgrade takes no 'schedule'")
    if isinstance(target.subject, Pool):
        available = node_pools.available_upgrades(cluster, target.subject)
    else:
        available = versions.upgrades(cluster.version, cluster.upgrade_channel)
    require(version in available, f"Version '{version}' is not an available upgrade in '{cluster.doc['channel']}'")
    # The CLI's Classic dry run has no start time.
    if "next_run" in fields or not flag("dryRun"):
        _check_start(fields.get("next_run", ""))
    if target.upgrade_type == "ControlPlane":
        for pool in cluster.live_pools.values():
            node_pools.check_skew(pool.version, version)
    _check_gates(cluster, version)
    if target.upgrade_type == "OSD" and not flag("dryRun"):
        check_role_versions(cluster, version)


def list_policies(cluster_id: str, pool: str = "") -> Doc:
    target = _target(cluster_id, pool)
    upgrade = target.subject.upgrade
    return listing(_KINDS[target.upgrade_type], [target.view(upgrade)] if upgrade else [])


def create_policy(cluster_id: str, pool: str = "") -> Created | Response:
    target, fields = _target(cluster_id, pool), body(_POLICY)
    implied = {"upgrade_type": target.upgrade_type, "cluster_id": cluster_id, "node_pool_id": pool}
    for name, value in implied.items():
        require(fields.get(name, value) == value, f"Attribute '{name}' must be '{value}' here")
    earlier = target.subject.upgrade
    # rhcs schedules an upgrade beside one that is cancelled.
    require(
        not earlier or earlier.state == "cancelled", f"An upgrade policy of type '{target.upgrade_type}' already exists"
    )
    if fields["schedule_type"] == "manual":
        _check_manual(target, fields)
    else:
        require(
            "schedule" in fields and not fields.get("version"), "An automatic upgrade has a schedule, not a version"
        )
        # Recurring upgrades never start here, so the schedule is not evaluated.
        fields.update(version="", next_run=timestamp(datetime.now(UTC) + timedelta(days=7)))
    if flag("dryRun"):
        return no_content()
    known = {name: value for name, value in implied.items() if value}
    policy = UpgradePolicy({"id": new_id(), "enable_minor_version_upgrades": False, **known, **fields})
    target.subject.upgrade = policy
    return target.view(policy), 201


def get_policy(cluster_id: str, policy_id: str, pool: str = "") -> Doc:
    target = _target(cluster_id, pool)
    return target.view(target.policy(policy_id))


def _not_started(target: _Target, policy_id: str) -> UpgradePolicy:
    policy = target.policy(policy_id)
    require(policy.state != "started", "An upgrade that has started can't be changed or cancelled")
    return policy


def edit_policy(cluster_id: str, policy_id: str, pool: str = "") -> Doc:
    target, change = _target(cluster_id, pool), body(_POLICY)
    policy = _not_started(target, policy_id)
    manual = policy.doc["schedule_type"] == "manual"
    mutable = ("next_run",) if manual else ("schedule", "enable_minor_version_upgrades")
    check_mutable(change, policy.doc, mutable, ("schedule_type", "upgrade_type"))
    if "next_run" in change:
        _check_start(change["next_run"])
    policy.doc.update(change)
    return target.view(policy)


def cancel_policy(cluster_id: str, policy_id: str, pool: str = "") -> Response:
    target = _target(cluster_id, pool)
    _not_started(target, policy_id)
    target.subject.upgrade = None
    return no_content()


for owner in ("", "/control_plane", "/node_pools/<pool>"):
    routes.get(f"{owner}/upgrade_policies")(list_policies)
    routes.post(f"{owner}/upgrade_policies")(create_policy)
    routes.get(f"{owner}/upgrade_policies/<policy_id>")(get_policy)
    routes.patch(f"{owner}/upgrade_policies/<policy_id>")(edit_policy)
    routes.delete(f"{owner}/upgrade_policies/<policy_id>")(cancel_policy)


@routes.get("/upgrade_policies/<policy_id>/state")
def get_classic_state(cluster_id: str, policy_id: str) -> Doc:
    return {"kind": "UpgradePolicyState", **_state(_target(cluster_id, "").policy(policy_id))}


@routes.get(f"/{_AGREEMENTS}")
def list_agreements(cluster_id: str) -> Doc:
    page = listing("VersionGateAgreement", cluster_for(cluster_id).children[_AGREEMENTS].values())
    return page if page["items"] else without(page, "items")


@routes.post(f"/{_AGREEMENTS}")
def agree(cluster_id: str) -> Created:
    agreements = cluster_for(cluster_id).children[_AGREEMENTS]
    gate = find(versions.GATES, body(_AGREEMENT)["version_gate"]["id"], "Version gate", 400)
    agreement = {"kind": "VersionGateAgreement", "id": new_id(), "version_gate": gate, "agreed_timestamp": timestamp()}
    return agreements.setdefault(gate["id"], agreement), 201
