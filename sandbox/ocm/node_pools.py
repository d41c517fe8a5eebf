"""The node pools of a hosted cluster."""

import random
import re

from flask import Blueprint, Response

from . import offerings, pool_rules, versions
from .children import CLUSTER_URL
from .documents import Doc, merged, timestamp, without
from .errors import find, require
from .shapes import COUNT, DRAIN_PERIOD, LABELS, METADATA_TOKENS, TAGS, TEXT, Shape, check_mutable, dns_label
from .state import ORGANIZATION_ID, Cluster, Pool, Stopwatch
from .web import Created, body, flag, listing, no_content, settled_cluster, world

routes = Blueprint("node_pools", __name__, url_prefix=f"{CLUSTER_URL}/node_pools")

DISK_GIB = range(75, 16385)
_MOST_MINORS_BEHIND = 2
_ROLLOUT_AMOUNT = re.compile(r"^(\d+|(100|\d{1,2})%)$")
_MUTABLE = {
    "replicas": COUNT,
    "autoscaling": {"min_replica": COUNT, "max_replica": COUNT},
    "labels": LABELS,
    "taints": pool_rules.TAINTS,
    "auto_repair": bool,
    "kubelet_configs": [str],
    "tuning_configs": [str],
    "node_drain_grace_period": DRAIN_PERIOD,
    "management_upgrade": {"type": ("Replace",), "max_surge": _ROLLOUT_AMOUNT, "max_unavailable": _ROLLOUT_AMOUNT},
}
_POOL = Shape(
    {
        **_MUTABLE,
        "id!": dns_label(15),
        "subnet!": TEXT,
        "availability_zone": str,
        "version": {"id!": str},
        "image_type": ("Default", "Windows"),
        "aws_node_pool!": {
            "instance_type!": TEXT,
            "root_volume": {"size": DISK_GIB},
            "ec2_metadata_http_tokens": METADATA_TOKENS,
            "additional_security_group_ids": [str],
            "tags": TAGS,
            "capacity_reservation": {"id": str, "preference": ("none", "open", "capacity-reservations-only")},
            "spot_market_options": {"max_price": re.compile(r"^(?=.*[1-9])\d+(\.\d+)?$")},
        },
    }
)
_DEFAULTS = {
    "auto_repair": True,
    "image_type": "Default",
    "node_drain_grace_period": {"value": 0, "unit": "minutes"},
    "management_upgrade": {"type": "Replace", "max_surge": "1", "max_unavailable": "0"},
    "aws_node_pool": {"root_volume": {"size": offerings.DEFAULT_DISK_GIB}, "ec2_metadata_http_tokens": "optional"},
}


def _new_pool(fields: Doc, version: str) -> Pool:
    return Pool(merged(_DEFAULTS, {**fields, "creation_timestamp": timestamp()}), version)


def default_pools(cluster: Cluster, subnets: dict[str, str]) -> dict[str, Pool]:
    """One pool per zone. OCM's numbering follows neither the zones nor the subnet list, so this one never does."""
    nodes, aws = cluster.doc["nodes"], cluster.doc["aws"]
    zones = sorted(subnets)
    while len(zones) > 1 and zones == sorted(zones):
        random.shuffle(zones)
    if limits := nodes.get("autoscale_compute"):
        size: Doc = {"autoscaling": {key.removesuffix("s"): total // len(zones) for key, total in limits.items()}}
    else:
        size = {"replicas": nodes["compute"] // len(zones)}
    machine = {
        "instance_type": nodes["compute_machine_type"]["id"],
        "root_volume": nodes["compute_root_volume"]["aws"],
        "ec2_metadata_http_tokens": aws["ec2_metadata_http_tokens"],
    }
    if groups := aws.get("additional_compute_security_group_ids"):
        machine["additional_security_group_ids"] = groups
    names = [f"workers-{index}" for index in range(len(zones))] if len(zones) > 1 else ["workers"]
    return {
        name: _new_pool(
            {"id": name, "subnet": subnets[zone], "availability_zone": zone, "aws_node_pool": machine, **size},
            cluster.version,
        )
        for name, zone in zip(names, zones, strict=True)
    }


def check_skew(pool_version: str, control_plane: str) -> None:
    behind = versions.minor(control_plane) - versions.minor(pool_version)
    require(
        versions.parsed(pool_version) <= versions.parsed(control_plane) and behind <= _MOST_MINORS_BEHIND,
        f"Node pool version '{pool_version}' must not be above control plane version '{control_plane}' "
        f"or over {_MOST_MINORS_BEHIND} minor versions below it",
    )


def available_upgrades(cluster: Cluster, pool: Pool) -> list[str]:
    ceiling = versions.parsed(cluster.version)
    return [raw for raw in versions.upgrades(pool.version, cluster.upgrade_channel) if versions.parsed(raw) <= ceiling]


def _requested_version(cluster: Cluster, fields: Doc) -> str:
    if "version" not in fields:
        return cluster.version
    version = find(versions.catalogue(), fields.pop("version")["id"], "Version", 400)
    require(version["channel_group"] == cluster.channel_group, "The version is not in the cluster's channel group")
    check_skew(version["raw_id"], cluster.version)
    return str(version["raw_id"])


def _check_machine(cluster: Cluster, pool: Pool) -> None:
    aws = pool.doc["aws_node_pool"]
    machine = offerings.machine_type(pool.instance_type)
    if pool.doc["image_type"] == "Windows":
        require(versions.minor(pool.version) >= 19, "Windows nodes need version 4.19 or later")
        require(machine["architecture"] == "amd64", f"Instance type '{pool.instance_type}' has no Windows licence")
    reservation = aws.get("capacity_reservation", {})
    is_reserved = reservation not in ({}, {"preference": "none"})
    require(not (is_reserved and "spot_market_options" in aws), "Spot instances can't use a capacity reservation")
    is_late = reservation or pool.doc["image_type"] == "Windows"
    require(not (is_late and cluster.account.partition != "aws"), "GovCloud has no reservations or Windows nodes")
    if aws.get("additional_security_group_ids"):
        require(versions.minor(pool.version) >= 15, "Additional security groups need version 4.15 or later")
    if reservation.get("id"):
        only = "capacity-reservations-only"
        require(reservation.get("preference", only) == only, f"A reservation id needs the preference '{only}'")
        reserved = find(world().settings.capacity_reservations, reservation["id"], "Capacity reservation", 400)
        matches = reserved == (pool.doc["availability_zone"], pool.instance_type)
        require(matches, "The capacity reservation is for another zone or instance type")
        reservation["market_type"] = "OnDemand"


def _check_capacity(pools: list[Pool]) -> None:
    pool_rules.check_node_limit(pools, pool_rules.MOST_HOSTED_NODES)
    untainted = sum(pool.bounds[1] for pool in pools if not pool.doc.get("taints"))
    require(untainted >= 2, "The cluster must keep at least 2 replicas in node pools without taints")


def _fields() -> Doc:
    fields = body(_POOL)
    amounts = [text for name, text in fields.get("management_upgrade", {}).items() if name != "type"]
    is_one_unit = len({text.endswith("%") for text in amounts}) <= 1
    require(is_one_unit, "'max_surge' and 'max_unavailable' must use the same unit")
    return fields


def _store(cluster: Cluster, pool: Pool) -> Doc:
    """Check the fields that can change, then keep the pool."""
    pool_rules.check_size(pool)
    pool_rules.check_labels(pool)
    amounts = [pool.doc["management_upgrade"][name] for name in ("max_surge", "max_unavailable")]
    # A zero that is not sent has no unit.
    units = {amount.endswith("%") for amount in amounts if int(amount.rstrip("%"))}
    require(units, "'max_surge' and 'max_unavailable' can't both be zero")
    require(len(units) == 1, "'max_surge' and 'max_unavailable' must use the same unit")
    require(len(pool.doc.get("kubelet_configs", [])) <= 1, "A node pool can have only one kubelet config")
    for name, most in (("taints", 50), ("tuning_configs", 10)):
        require(len(pool.doc.get(name, [])) <= most, f"Attribute '{name}' can have at most {most} items")
    for collection in ("kubelet_configs", "tuning_configs"):
        names = pool.doc.get(collection, [])
        unknown = set(names) - {config["name"] for config in cluster.children[collection].values()}
        require(not unknown, f"Not among the cluster's {collection}: {', '.join(sorted(unknown))}")
        require(len(set(names)) == len(names), f"Attribute '{collection}' repeats a name")
    _check_capacity(list((cluster.live_pools | {pool.doc["id"]: pool}).values()))
    cluster.pools[pool.doc["id"]] = pool
    return _view(cluster, pool)


def _tags(cluster: Cluster, pool: Pool) -> dict[str, str]:
    tags: dict[str, str] = cluster.doc["aws"]["tags"] | pool.doc["aws_node_pool"].get("tags", {})
    if flag("fetchUserTagsOnly"):
        return {key: value for key, value in tags.items() if key not in pool_rules.ROSA_TAGS}
    system = {
        "environment": "production",
        "id": cluster.id,
        "legal-entity-id": ORGANIZATION_ID,
        "name": cluster.name,
        "nodepool-hypershift": f"{cluster.doc['domain_prefix']}-{pool.doc['id']}",
        "nodepool-ocm": pool.doc["id"],
    }
    return tags | {f"api.openshift.com/{key}": value for key, value in system.items()}


def _view(cluster: Cluster, pool: Pool) -> Doc:
    status: Doc = {"kind": "NodePoolStatus", "current_replicas": pool.nodes}
    if pool.deleting:
        status["message"] = "Deleting"
    elif pool.nodes != pool.wanted_nodes:
        status["message"] = "WaitingForAvailableMachines"
    version = versions.describe(pool.version, cluster.channel_group, available_upgrades(cluster, pool))
    return {
        "kind": "NodePool",
        "kubelet_configs": [],
        "tuning_configs": [],
        "href": f"{cluster.href}/node_pools/{pool.doc['id']}",
        **without(pool_rules.view(pool), *(["image_type"] if pool.doc["image_type"] == "Default" else [])),
        "aws_node_pool": {**pool.doc["aws_node_pool"], "tags": _tags(cluster, pool)},
        "version": {**without(version, "end_of_life_timestamp"), "kind": "VersionLink"},
        "status": status,
    }


@routes.get("")
def list_pools(cluster_id: str) -> Doc:
    cluster = settled_cluster(cluster_id, "hosted")
    return listing("NodePool", (_view(cluster, pool) for pool in cluster.pools.values()), ("id", "subnet"))


@routes.get("/<name>")
def get_pool(cluster_id: str, name: str) -> Doc:
    cluster = settled_cluster(cluster_id, "hosted")
    return _view(cluster, find(cluster.pools, name, "Node pool"))


@routes.post("")
def create_pool(cluster_id: str) -> Created:
    cluster, fields = settled_cluster(cluster_id, "hosted"), _fields()
    require(fields["id"] not in cluster.pools, f"Node pool '{fields['id']}' already exists")
    zone = pool_rules.private_subnet(cluster, fields["subnet"]).zone
    require(zone[:-1] == cluster.account.region, f"Subnet '{fields['subnet']}' is in a local zone")
    require(fields.setdefault("availability_zone", zone) == zone, f"Subnet '{fields['subnet']}' is in zone '{zone}'")
    version = _requested_version(cluster, fields)
    pool = _new_pool(fields, version)
    _check_machine(cluster, pool)
    pool_rules.check_offered(cluster, pool, [zone])
    pool_rules.check_aws_options(cluster, fields["aws_node_pool"])
    return _store(cluster, pool), 201


@routes.patch("/<name>")
def edit_pool(cluster_id: str, name: str) -> Doc:
    cluster = settled_cluster(cluster_id, "hosted")
    pool, change = find(cluster.pools, name, "Node pool"), _fields()
    require(not pool.deleting, f"Node pool '{name}' is being deleted")
    if "aws_node_pool" in change:
        require("instance_type" in change["aws_node_pool"], "Attribute 'aws_node_pool.instance_type' is required")
    spot = ["aws_node_pool.spot_market_options"] if "spot_market_options" in pool.doc["aws_node_pool"] else []
    check_mutable(change, pool.doc, [*_MUTABLE, *spot], ("id", "aws_node_pool.instance_type"))
    return _store(cluster, pool_rules.edited(pool, change))


@routes.delete("/<name>")
def delete_pool(cluster_id: str, name: str) -> Response:
    cluster = settled_cluster(cluster_id, "hosted")
    pool = find(cluster.pools, name, "Node pool")
    others = [other for other in cluster.live_pools.values() if other is not pool]
    require(others, "The last node pool of a cluster can't be deleted")
    _check_capacity(others)
    pool.deleting = pool.deleting or Stopwatch()
    return no_content()
