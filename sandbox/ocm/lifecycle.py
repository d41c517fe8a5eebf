"""Everything that happens with the passing of time."""

import logging
from collections.abc import Callable

from botocore.exceptions import ClientError

from .errors import ApiError
from .settings import Settings
from .shapes import minutes_until
from .state import Cluster, Pool, Stopwatch, World
from .sts_policies import operators

_log = logging.getLogger(__name__)

# A blocked cluster looks at IAM no more often than this, which keeps a tick cheap.
_RECHECK_SECONDS = 0.1
# An upgrade due this soon counts as due now, so that nobody waits out OCM's five minutes of notice.
_DUE_MINUTES = 15


def register(world: World, cluster: Cluster) -> None:
    world.clusters[cluster.id] = cluster
    subscription_id = cluster.doc["subscription"]["id"]
    world.subscriptions[subscription_id] = {"kind": "Subscription", "id": subscription_id, "cluster_id": cluster.id}
    if domain := world.dns_domains.get(cluster.doc["dns"]["base_domain"]):
        domain["cluster"] = {"id": cluster.id}


def _unblocked(cluster: Cluster, check: Callable[[], None]) -> bool:
    """Whether the check passes. If not, the cluster's description says why."""
    if cluster.last_aws_check and cluster.last_aws_check.seconds < _RECHECK_SECONDS:
        return False
    try:
        check()
    except ApiError as problem:
        cluster.description = problem.reason
        cluster.last_aws_check = Stopwatch()
        return False
    return True


def _attempt(action: Callable[[], None]) -> None:
    """The user may have removed what the action works on, which must not stop the clock for everyone."""
    try:
        action()
    except ClientError as error:
        _log.warning("AWS refused the OCM simulator: %s", error)


def _check_operator_access(cluster: Cluster) -> None:
    sts = cluster.doc["aws"]["sts"]
    issuer = sts["oidc_endpoint_url"]
    cluster.account.check_oidc_provider(issuer)
    arns = {(role["namespace"], role["name"]): role["role_arn"] for role in sts["operator_iam_roles"]}
    for operator in operators(hosted=cluster.hosted):
        arn = arns[operator.namespace, operator.name]
        cluster.account.check_workload_role(arn, issuer, operator.namespace, operator.service_accounts)


def _fail(cluster: Cluster, reason: str) -> None:
    cluster.provision_error = reason
    cluster.logs["install"].append(f"level=error msg={reason}")
    cluster.enter("error", reason)


def _start_install(cluster: Cluster) -> None:
    if not _unblocked(cluster, lambda: _check_operator_access(cluster)):
        cluster.doc["state"] = "waiting"
        return
    cluster.logs["install"] = [f"level=info msg=Installing {cluster.name} at version {cluster.version}"]
    try:
        if cluster.footprint:
            # Subnets that many clusters share run out of tags, and nothing shows that this fails an install.
            _attempt(cluster.footprint.tag_subnets)
            if cluster.hosted:
                cluster.footprint.create_endpoint()
    except ClientError as error:
        _fail(cluster, str(error))
    else:
        cluster.enter("installing")


def _finish_install(cluster: Cluster, settings: Settings) -> None:
    if cluster.name in settings.failing_installs:
        _fail(cluster, "The cluster's nodes can't reach the hosts that the installation needs")
        return
    cluster.logs["install"].append("level=info msg=Install complete")
    cluster.was_ready = True
    cluster.enter("ready")


def _resize(pool: Pool, settings: Settings) -> None:
    wanted = pool.wanted_nodes
    if pool.nodes == wanted or (wanted > pool.nodes and pool.instance_type in settings.stuck_instance_types):
        pool.resizing = None
        return
    pool.resizing = pool.resizing or Stopwatch()
    if pool.resizing.seconds >= settings.nodes_seconds:
        pool.nodes, pool.resizing = wanted, None
    elif wanted > pool.nodes:
        pool.nodes = max(pool.nodes, int(wanted * pool.resizing.seconds / settings.nodes_seconds))


def _upgrade(subject: Cluster | Pool, settings: Settings, cluster_name: str) -> None:
    policy = subject.upgrade
    if not policy:
        return
    if policy.state == "pending":
        policy.state = "scheduled"
    if policy.state == "scheduled" and policy.in_state.seconds >= settings.upgrade_start_seconds:
        manual = policy.doc["schedule_type"] == "manual"
        if manual and minutes_until(policy.doc["next_run"]) < _DUE_MINUTES:
            policy.state = "cancelled" if cluster_name in settings.cancelled_upgrades else "started"
            policy.in_state = Stopwatch()
    if policy.state == "started" and policy.in_state.seconds >= settings.upgrade_seconds:
        if cluster_name in settings.failing_upgrades:
            policy.state = "failed"
        else:
            subject.version, subject.upgrade = policy.doc["version"], None


def _run(cluster: Cluster, settings: Settings) -> None:
    footprint = cluster.footprint
    lacks_group = cluster.hosted and footprint and not footprint.default_group
    if footprint and lacks_group and cluster.in_state.seconds >= settings.security_group_seconds:
        _attempt(footprint.create_default_group)
    _upgrade(cluster, settings, cluster.name)
    for name, pool in list(cluster.pools.items()):
        if not pool.deleting:
            _resize(pool, settings)
            _upgrade(pool, settings, cluster.name)
        elif pool.deleting.seconds >= settings.pool_delete_seconds:
            del cluster.pools[name]


def _finish_uninstall(world: World, cluster: Cluster) -> None:
    sts = cluster.doc["aws"]["sts"]
    if not (cluster.best_effort or _unblocked(cluster, lambda: cluster.account.check_installer(sts))):
        return
    if cluster.footprint and cluster.footprint.endpoint:
        _attempt(cluster.footprint.remove_endpoint)
        if cluster.footprint.interface:
            world.lingering.append((cluster.footprint, Stopwatch()))
    world.dns_domains.get(cluster.doc["dns"]["base_domain"], {}).pop("cluster", None)
    del world.clusters[cluster.id]


def _advance_cluster(world: World, cluster: Cluster) -> None:
    """Not a chain of `elif`: with times of zero a cluster passes several states in one step."""
    settings = world.settings
    if cluster.state in ("validating", "waiting"):
        _start_install(cluster)
    if cluster.state == "installing" and cluster.in_state.seconds >= settings.install_seconds:
        _finish_install(cluster, settings)
    if cluster.state in ("powering_down", "resuming") and cluster.in_state.seconds >= settings.nodes_seconds:
        cluster.enter("ready" if cluster.state == "resuming" else "hibernating")
    if cluster.state == "ready":
        _run(cluster, settings)
    if cluster.state == "uninstalling" and cluster.in_state.seconds >= settings.uninstall_seconds:
        _finish_uninstall(world, cluster)


def advance(world: World) -> None:
    for cluster in list(world.clusters.values()):
        _advance_cluster(world, cluster)
    while world.lingering and world.lingering[0][1].seconds >= world.settings.interface_linger_seconds:
        footprint, _ = world.lingering.pop(0)
        _attempt(footprint.release_interface)
