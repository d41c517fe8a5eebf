"""Applying a PATCH to a cluster."""

from . import versions
from .cluster_fields import MUTABLE
from .cluster_rules import check_settings
from .documents import Doc, dig, merged
from .errors import require
from .shapes import check_mutable
from .state import Cluster, Stopwatch


def _channel(cluster: Cluster, change: Doc) -> str:
    group = dig(change, "version.channel_group")
    require(not (group and "channel" in change), "Give 'channel' or 'version.channel_group', not both")
    if group and group != cluster.channel_group:
        return versions.default_channel(cluster.version, group)
    if "channel" in change:
        versions.check_channel(cluster.version, change["channel"])
    return str(change.get("channel", cluster.doc["channel"]))


def _check_autonode(cluster: Cluster, change: Doc, result: Doc) -> None:
    mode = dig(change, "auto_node.mode")
    require(mode != "disabled", "AutoNode can't be disabled")
    if mode:
        require(cluster.account.partition == "aws", "AutoNode is not supported in GovCloud")
        floor = cluster.account.settings.autonode_floor
        require(versions.parsed(cluster.version) >= versions.parsed(floor), f"AutoNode needs version {floor} or later")
        require(dig(result, "aws.auto_node.role_arn"), "AutoNode needs 'aws.auto_node.role_arn'")
    elif dig(change, "aws.auto_node.role_arn"):
        require(dig(result, "auto_node.mode"), "The AutoNode role can be changed only once AutoNode is enabled")


def edit_cluster(cluster: Cluster, change: Doc) -> None:
    check_mutable(change, cluster.doc, MUTABLE)
    result = merged(cluster.doc, change)
    for name in ("rosa_creator_arn", "zero_egress"):
        kept = result["properties"].get(name) == cluster.doc["properties"].get(name)
        require(kept, f"Property '{name}' can't be changed or removed")
    same_listening = result["api"] == cluster.doc["api"]
    require(cluster.hosted or same_listening, "The API listening method of a Classic STS cluster can't be changed")
    check_settings(cluster, change, result)
    _check_autonode(cluster, change, result)
    result["channel"] = _channel(cluster, change)
    if result["channel"] != cluster.doc["channel"]:
        cluster.earlier_channel = cluster.doc["channel"], Stopwatch()
    cluster.doc = result
