"""OpenShift versions, channels, upgrade paths and version gates."""

from functools import cache

from flask import Blueprint
from packaging.version import InvalidVersion, Version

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

Further = frozenset[tuple[str, str]]


@cache
def parsed(raw: str) -> Version:
    """A build that Python's scheme cannot spell, such as a nightly, comes before its release."""
    try:
        return Version(raw)
    except InvalidVersion:
        return Version(f"{raw.partition('-')[0]}.dev0")


def line(version: str) -> str:
    """The X.Y of a version `X.Y.Z` or of a channel `group-X.Y`."""
    major, y = version.split(".")[:2]
    return f"{major.rpartition('-')[2]}.{y}"


def minor(version: str) -> int:
    """The Y of a version or channel of 4.Y. Those of 5 count on from the last that the simulator lists."""
    major, y = map(int, line(version).split("."))
    return y if major == 4 else max(_LAST_STABLE_PATCH) + 1 + y


def version_id(raw: str, group: str) -> str:
    return f"openshift-v{raw}" if group == "stable" else f"openshift-v{raw}-{group}"


def _further() -> Further:
    return world().settings.further_releases


@cache
def releases(further: Further) -> dict[str, list[str]]:
    """The versions of each channel group."""
    found = {group: list(listed) for group, listed in RELEASES.items()}
    for group, raw in sorted(further):
        found.setdefault(group, []).append(raw)
    return found


@cache
def _lines(further: Further, group: str) -> list[str]:
    return sorted({line(raw) for raw in releases(further).get(group, ())}, key=parsed)


def _channels_in(further: Further, group: str, raw: str) -> list[str]:
    if raw not in releases(further).get(group, ()):
        return []
    first = minor(raw)
    minors = [y for y in range(first, first + 3) if y % 2 == 0] if group == "eus" else [first, first + 1]
    return [f"{group}-{name}" for name in _lines(further, group) if minor(name) in minors]


@cache
def _channels(further: Further, raw: str) -> list[str]:
    return [channel for group in releases(further) for channel in _channels_in(further, group, raw)]


def channels(raw: str) -> list[str]:
    return _channels(_further(), raw)


def default_channel(raw: str, group: str) -> str:
    offered = _channels_in(_further(), group, raw)
    require(offered, f"Version '{raw}' is not available in channel group '{group}'")
    return offered[0]


def check_channel(raw: str, channel: str) -> None:
    offered = channels(raw)
    require(channel in offered, f"Channel '{channel}' is not one of those of version '{raw}': {', '.join(offered)}")


def upgrades(raw: str, channel: str) -> list[str]:
    return _upgrades(_further(), raw, channel)


@cache
def _upgrades(further: Further, raw: str, channel: str) -> list[str]:
    """In text order, because OCM does not sort them by version."""
    reach = min(minor(channel), minor(raw) + 1)
    listed = releases(further)[channel.partition("-")[0]]
    return sorted(other for other in listed if minor(other) <= reach and parsed(other) > parsed(raw))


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


def catalogue() -> dict[str, Doc]:
    return _catalogue(_further())


@cache
def _catalogue(further: Further) -> dict[str, Doc]:
    return {
        version_id(raw, group): {
            **describe(raw, group, _upgrades(further, raw, offered[-1])),
            **dict.fromkeys(("enabled", "rosa_enabled", "hosted_control_plane_enabled"), True),
            **dict.fromkeys(("default", "hosted_control_plane_default"), (raw, group) == (DEFAULT_VERSION, "stable")),
        }
        for group, listed in releases(further).items()
        for raw in listed
        if (offered := _channels_in(further, group, raw))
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
