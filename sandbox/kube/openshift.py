"""What a ROSA cluster has from the start, and stand-ins for its nodes, namespace controller, Karpenter and EFS."""

from . import kinds
from .store import Store, conditions, decoded

_CSI_NAMESPACE = "openshift-cluster-csi-drivers"
_RBAC = "rbac.authorization.k8s.io"


def furnish(store: Store) -> None:
    store.define(
        kinds.PACKAGE, kinds.OPERATOR_GROUP, kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CSV, kinds.CSI_DRIVER
    )
    store.add(kinds.NAMESPACE, _CSI_NAMESPACE)
    store.add(kinds.OPERATOR_GROUP, "global-operators", "openshift-operators")
    default = {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}
    store.add(kinds.STORAGE_CLASS, "gp3-csi", metadata=default, provisioner="ebs.csi.aws.com")
    store.add(
        kinds.BINDING,
        "cluster-admins",
        roleRef={"apiGroup": _RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
        subjects=[{"apiGroup": _RBAC, "kind": "Group", "name": "cluster-admins"}],
    )


def run_nodes(store: Store, count: int) -> None:
    nodes = store.all(kinds.NODE)
    for node in nodes[:count]:
        if "conditions" not in node["status"]:
            store.set_status(kinds.NODE, node, conditions=conditions("Ready"))
    for node in nodes[count:]:
        store.delete(kinds.NODE, node)
    for index in range(len(nodes), count):
        store.add(kinds.NODE, f"worker-{index:03}", metadata={"labels": {"node-role.kubernetes.io/worker": ""}})


def finish_namespaces(store: Store) -> None:
    for namespace in store.all(kinds.NAMESPACE):
        if "deletionTimestamp" in namespace["metadata"]:
            name = namespace["metadata"]["name"]
            store.admin.delete(kinds.SECRET.path(name))
            store.admin.put(kinds.NAMESPACE.path(name=name) + "/finalize", {**namespace, "spec": {"finalizers": []}})


def run_karpenter(store: Store) -> None:
    """Each node pool has one node."""
    store.define(kinds.NODE_POOL, kinds.NODE_CLAIM)
    pools = {pool["metadata"]["name"] for pool in store.all(kinds.NODE_POOL)}
    for claim in store.all(kinds.NODE_CLAIM):
        if claim["metadata"]["name"] not in pools:
            store.delete(kinds.NODE_CLAIM, claim)
    for name in pools:
        store.add(kinds.NODE_CLAIM, name)


def run_efs_driver(store: Store) -> None:
    driver = store.get(kinds.CSI_DRIVER, "efs.csi.aws.com")
    credentials = decoded(store.get(kinds.SECRET, "aws-efs-cloud-credentials", _CSI_NAMESPACE)).get("credentials", "")
    if driver and "role_arn = arn:" in credentials:
        parts = (f"AWSEFSDriver{part}ServiceControllerAvailable" for part in ("Controller", "Node"))
        store.set_status(kinds.CSI_DRIVER, driver, conditions=conditions(*parts, message="Running"))
