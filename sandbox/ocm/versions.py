"""OpenShift versions, channels, upgrade paths and version gates."""

from functools import cache

from flask import Blueprint
from packaging.version import Version

from .documents import CLUSTERS_API, Doc, without
from .errors import find, require
from .web import listing, world

routes = Blueprint("versions", __name__, url_prefix=CLUSTERS_API)

DEFAULT_VERSION = "4.20.14"
_LAST_STABLE_PATCH = {18: 45, 19: 30, 20: 20, 21: 9, 22: 8}


def _releases(patches_ahead: int) -> list[str]:
    return [f"4.{y}.{z}" for y, last in _LAST_STABLE_PATCH.items() for z in range(last + patches_ahead + 1)]


RELEASES = {
    "stable": _releases(0),
    "eus": _releases(0),
    "fast": _releases(1),
    "candidate": [*_releases(2), "4.22.0-rc.1"],
}

GATES: dict[str, Doc] = {
    gate_id: {
        "kind": "VersionGate",
        "id": gate_id,
        "href": f"{CLUSTERS_API}/version_gates/{gate_id}",
        "version_raw_id_prefix": prefix,
        "label": "api.openshift.com/gate-sts" if sts_only else "api.openshift.com/gate-ocp",
        "value": prefix,
        "description": f"OpenShift {prefix} {change}.",
        "warning_message": f"Review the changes in {prefix} before you upgrade.",
        "documentation_url": f"https://docs.redhat.example/gates/{prefix}",
        "sts_only": sts_only,
        "cluster_condition": condition,
    }
    for gate_id, prefix, sts_only, change, condition in (
        ("gate-sts-4-20", "4.20", True, "needs new IAM permissions", ""),
        ("gate-ocp-4-21", "4.21", False, "removes deprecated Kubernetes APIs", ""),
        ("gate-ocp-4-22", "4.22", False, "removes deprecated Kubernetes APIs", ""),
        ("gate-wif-4-22", "4.22", False, "needs a new WIF config", "gcp.authentication.wif_config_id != ''"),
    )
}

parsed = cache(Version)


def minor(version: str) -> int:
    """The Y of a version `4.Y.Z` or of a channel `group-4.Y`."""
    return int(version.split(".")[1])


def version_id(raw: str, group: str) -> str:
    return f"openshift-v{raw}" if group == "stable" else f"openshift-v{raw}-{group}"


def _channels_in(group: str, raw: str) -> list[str]:
    first = minor(raw)
    minors = [y for y in range(first, first + 3) if y % 2 == 0] if group == "eus" else [first, first + 1]
    return [f"{group}-4.{y}" for y in minors if y in _LAST_STABLE_PATCH and raw in RELEASES.get(group, ())]


@cache
def channels(raw: str) -> list[str]:
    return [channel for group in RELEASES for channel in _channels_in(group, raw)]


def default_channel(raw: str, group: str) -> str:
    offered = _channels_in(group, raw)
    require(offered, f"Version '{raw}' is not available in channel group '{group}'")
    return offered[0]


def check_channel(raw: str, channel: str) -> None:
    offered = channels(raw)
    require(channel in offered, f"Channel '{channel}' is not one of those of version '{raw}': {', '.join(offered)}")


@cache
def upgrades(raw: str, channel: str) -> list[str]:
    """In text order, because OCM does not sort them by version."""
    reach = min(minor(channel), minor(raw) + 1)
    releases = RELEASES[channel.partition("-")[0]]
    return sorted(other for other in releases if minor(other) <= reach and parsed(other) > parsed(raw))


def describe(raw: str, group: str, available_upgrades: list[str]) -> Doc:
    identifier = version_id(raw, group)
    return {
        "kind": "Version",
        "id": identifier,
        "href": f"{CLUSTERS_API}/versions/{identifier}",
        "raw_id": raw,
        "channel_group": group,
        "available_channels": channels(raw),
        "end_of_life_timestamp": f"{2012 + minor(raw)}-01-01T00:00:00Z",
        **({"available_upgrades": available_upgrades} if available_upgrades else {}),
    }


@cache
def catalogue() -> dict[str, Doc]:
    return {
        version_id(raw, group): {
            **describe(raw, group, upgrades(raw, _channels_in(group, raw)[-1])),
            **dict.fromkeys(("enabled", "rosa_enabled", "hosted_control_plane_enabled"), True),
            **dict.fromkeys(("default", "hosted_control_plane_default"), (raw, group) == (DEFAULT_VERSION, "stable")),
        }
        for group, releases in RELEASES.items()
        for raw in releases
    }


def _view(version: Doc) -> Doc:
    return version if world().settings.versions_list_upgrades else without(version, "available_upgrades")


@routes.get("/versions")
def list_versions() -> Doc:
    return listing("Version", catalogue().values(), catalogue()[version_id(DEFAULT_VERSION, "stable")].keys(), _view)


@routes.get("/versions/<identifier>")
def get_version(identifier: str) -> Doc:
    return _view(find(catalogue(), identifier, "Version"))


@routes.get("/version_gates")
def list_gates() -> Doc:
    return listing("VersionGate", GATES.values(), ("id", "version_raw_id_prefix", "label", "value", "sts_only"))


@routes.get("/version_gates/<gate_id>")
def get_gate(gate_id: str) -> Doc:
    return find(GATES, gate_id, "Version gate")
