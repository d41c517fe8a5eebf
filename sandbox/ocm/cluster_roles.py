"""The policies that a cluster's roles should have, and those that they have."""

from collections.abc import Iterator

from flask import Blueprint

from . import sts_policies
from .children import CLUSTER_URL
from .documents import Doc, dig
from .state import Cluster
from .web import cluster_for, flag, listing

routes = Blueprint("cluster_roles", __name__, url_prefix=CLUSTER_URL)

_ACCOUNT_ROLES = {
    "installer": "role_arn",
    "support": "support_role_arn",
    "instance_worker": "instance_iam_roles.worker_role_arn",
    "instance_controlplane": "instance_iam_roles.master_role_arn",
}


def _roles(cluster: Cluster) -> Iterator[tuple[str, str, str]]:
    """Each role's ARN and type, and the id of its managed policy on a hosted cluster."""
    sts = cluster.doc["aws"]["sts"]
    for name, path in _ACCOUNT_ROLES.items():
        if arn := dig(sts, path):
            yield arn, "account", f"sts_hcp_{name}_permission_policy"
    requests = {(item.namespace, item.name): item.request for item in sts_policies.operators(hosted=cluster.hosted)}
    for role in sts["operator_iam_roles"]:
        yield role["role_arn"], "operator", f"openshift_hcp_{requests[role['namespace'], role['name']]}_policy"


def _policy(arn: str) -> Doc:
    return {"arn": arn, "name": arn.rpartition("/")[2], "type": "managed" if ":aws:policy/" in arn else "customer"}


def _binding(cluster: Cluster, arn: str, role_type: str, policy_id: str) -> Doc:
    account, name = cluster.account, arn.rpartition("/")[2]
    reply = account.read("iam", "list_attached_role_policies", RoleName=name)
    policies = [_policy(item["PolicyArn"]) for item in reply.get("AttachedPolicies", [])]
    if flag("fetchCurrent"):
        inline = account.read("iam", "list_role_policies", RoleName=name).get("PolicyNames", [])
        policies += [{"name": item, "type": "inline"} for item in inline]
    elif cluster.hosted:
        policies = [_policy(sts_policies.managed_arn(policy_id).replace("arn:aws:", f"arn:{account.partition}:"))]
    status = {"value": "available"} if reply else {"value": "failed", "description": f"Role '{arn}' was not found"}
    return {"arn": arn, "name": name, "type": role_type, "policies": policies, "status": status}


@routes.get("/aws/role_policy_bindings")
def list_bindings(cluster_id: str) -> Doc:
    cluster = cluster_for(cluster_id)
    return listing("RolePolicyBinding", (_binding(cluster, *role) for role in _roles(cluster)))
