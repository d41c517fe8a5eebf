"""The rules that node pools and machine pools share."""

import json
import re
from dataclasses import replace

from .cloud import Subnet
from .documents import Doc, merged
from .errors import ApiError, require
from .shapes import LABEL_KEY, LABEL_VALUE
from .state import Cluster, Pool

SUBDOMAIN = re.compile(r"^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
MOST_HOSTED_NODES = 500
MOST_CLASSIC_NODES = 249
TAINTS = [{"key!": LABEL_KEY, "value": LABEL_VALUE, "effect!": ("NoSchedule", "PreferNoSchedule", "NoExecute")}]
ROSA_TAGS = {"red-hat-managed": "true", "red-hat-clustertype": "rosa"}
_MOST_TAGS = 25
_MOST_SECURITY_GROUPS = 10


def edited(pool: Pool, change: Doc) -> Pool:
    """A copy of the pool after a PATCH, in which one way of sizing replaces the other."""
    resized = change.keys() & {"replicas", "autoscaling"}
    kept = {key: value for key, value in pool.doc.items() if not (resized and key in ("replicas", "autoscaling"))}
    return replace(pool, doc=merged(kept, change))


def check_size(pool: Pool) -> None:
    require(("replicas" in pool.doc) != ("autoscaling" in pool.doc), "Give exactly one of 'replicas' and 'autoscaling'")
    if "autoscaling" in pool.doc:
        require(len(pool.doc["autoscaling"]) == 2, "Autoscaling needs both a minimum and a maximum")
        least, most = pool.bounds
        require(most >= max(least, 1), "The maximum replicas must be at least 1 and not below the minimum")


def check_labels(pool: Pool) -> None:
    """Check what a JSON schema's pattern lets through."""
    taints = {taint["key"]: taint.get("value", "") for taint in pool.doc.get("taints", [])}
    for key, value in (*pool.doc.get("labels", {}).items(), *taints.items()):
        is_valid = f"{key}{value}".isascii() and ("/" not in key or SUBDOMAIN.fullmatch(key.partition("/")[0]))
        require(is_valid, f"Label or taint '{key}' is not valid")


def check_node_limit(pools: list[Pool], limit: int) -> None:
    require(sum(pool.bounds[1] for pool in pools) <= limit, f"A cluster can have at most {limit} nodes")


def check_user_tags(tags: dict[str, str]) -> None:
    reserved = [
        key for key in tags if key in ROSA_TAGS or key.startswith(("api.openshift.com/", "kubernetes.io/cluster/"))
    ]
    require(not reserved, f"These tags are reserved for the system: {', '.join(reserved)}")


def check_aws_options(cluster: Cluster, aws: Doc) -> None:
    check_user_tags(aws.get("tags", {}))
    require(len(aws.get("tags", {})) <= _MOST_TAGS, f"A pool can have at most {_MOST_TAGS} tags")
    require(json.dumps(aws.get("tags", {}), ensure_ascii=False).isascii(), "A pool's tags must be ASCII")
    check_security_groups(cluster, aws.get("additional_security_group_ids", []))


def check_security_groups(cluster: Cluster, group_ids: list[str]) -> None:
    require(len(group_ids) <= _MOST_SECURITY_GROUPS, f"At most {_MOST_SECURITY_GROUPS} security groups can be added")
    if cluster.footprint:
        cluster.footprint.owner.check_security_groups(group_ids, cluster.footprint.vpc)
    else:
        require(not group_ids, "Additional security groups need a cluster in an existing VPC")


def check_offered(cluster: Cluster, pool: Pool, zones: list[str]) -> None:
    filters = [{"Name": "instance-type", "Values": [pool.instance_type]}]
    reply = cluster.account.read(
        "ec2", "describe_instance_type_offerings", LocationType="availability-zone", Filters=filters
    )
    offering = {item["Location"] for item in reply.get("InstanceTypeOfferings", [])}
    # moto has no offerings for a Local Zone, or for a type that is newer than it.
    lacking = [zone for zone in zones if offering and zone not in offering and zone[:-1] == cluster.account.region]
    require(not lacking, f"Instance type '{pool.instance_type}' is not supported in {', '.join(lacking)}")


def private_subnet(cluster: Cluster, subnet_id: str) -> Subnet:
    if not cluster.footprint:
        raise ApiError("A subnet can be chosen only for a cluster in an existing VPC")
    (subnet,) = cluster.footprint.owner.subnets([subnet_id])
    require(subnet.vpc == cluster.footprint.vpc, f"Subnet '{subnet_id}' is not in the cluster's VPC")
    require(not subnet.public, f"Subnet '{subnet_id}' is not private")
    return subnet


def view(pool: Pool) -> Doc:
    """The pool's fields, with the taints in an order that is not the caller's."""
    shown = {key: value for key, value in pool.doc.items() if value not in ({}, [])}
    if "taints" in shown:
        shown["taints"] = shown["taints"][::-1]
    return shown
