"""Finding the API of a cluster's parts from a module's `cluster` option."""

from __future__ import annotations

from collections.abc import Callable

from ..aws.memory import RecordMemory
from ..aws.record import Record
from ..aws.session import Aws
from ..aws.tags import Owner
from ..context import Context
from ..core.documents import Options
from ..core.errors import Failure, MissingLibrary, Postponed
from ..ocm.cluster_ref import ClusterRef, find_cluster
from ..ocm.parts import ClusterApi


class PartMemory:
    """The record, as far as a module can reach it.

    Without the inventory it may have no AWS credentials, and then cannot tell whether a secret has changed. It notes
    only the parts that the inventory declares, so a playbook never prunes what a task of the user's own added.
    """

    def __init__(self, context: Context, name: str, region: str, account: str | None) -> None:
        self._context = context
        self._cluster = name, region, account
        self._policy = context.settings["update_secrets"] or "changed"

    def is_current(self, owner: str, option: str, value: object) -> bool:
        if self._policy != "changed":
            return self._policy == "on_create"
        return bool(self._try(lambda memory: memory.is_current(owner, option, value)))

    def remember(self, owner: str, values: Options) -> None:
        self._try(lambda memory: memory.remember(owner, values), quietly=self._policy != "changed")

    def forget(self, owner: str) -> None:
        if self._context.from_inventory or self._context.settings["update_secrets"]:  # other modules take no secret
            self._try(lambda memory: memory.forget(owner), quietly=True)

    def forget_cluster(self) -> None:
        self._try(lambda memory: memory.forget_cluster(), quietly=True)

    def added(self, kind: str) -> list[str]:
        return self._context.memory.added(kind) if self._context.from_inventory else []

    def note(self, kind: str, name: str, *, added: bool) -> None:
        if self._context.declares_all or (self._context.from_inventory and not added):
            self._context.memory.note(kind, name, added=added)

    def noted_id(self, kind: str, name: str) -> str | None:
        return self._context.memory.noted_id(kind, name) if self._context.from_inventory else None

    def note_id(self, kind: str, name: str, part_id: str | None) -> None:
        if self._context.declares_all:
            self._context.memory.note_id(kind, name, part_id)

    def _try(self, use: Callable[[RecordMemory], bool | None], *, quietly: bool = False) -> bool | None:
        if self._context.from_inventory:
            return use(self._context.memory)
        try:
            return use(RecordMemory(self._context.cache.get("record", self._open)))
        except MissingLibrary:
            reason = "boto3 is missing"
        except Failure as failure:
            reason = str(failure)
        if not quietly:
            self._context.run.warn(
                f"Secrets are sent on every run, because their fingerprints in SSM are out of reach ({reason}). "
                "Give AWS credentials for the cluster's account, or set `update_secrets`."
            )
        return None

    def _open(self) -> Record:
        name, region, account = self._cluster
        return Record(Owner(_aws_of(self._context, region, account), name))


def _aws_of(context: Context, region: str, account: str | None) -> Aws:
    aws = context.aws_in(region)
    if account not in (None, aws.caller.account):
        raise Failure(f"the credentials are for account {aws.caller.account}, not {account}")
    return aws


def aws_if_in_reach(context: Context, cluster: ClusterRef, what: str) -> Aws | None:
    """Return the cluster's AWS, or else report `what` as unchecked. A part's module needs no AWS credentials."""
    if context.from_inventory:
        return context.aws
    try:
        return _aws_of(context, cluster.region, cluster.account)
    except Failure as failure:
        context.run.outcome.unchecked.append(f"{what}: {failure}")
        return None


def api_of(context: Context, cluster: ClusterRef) -> ClusterApi:
    return ClusterApi(
        context.ocm, cluster, context.cache, PartMemory(context, cluster.name, cluster.region, cluster.account)
    )


def connect(context: Context, key: str, *, hosted_only: bool = False) -> ClusterApi:
    """Return the API of the ready cluster with this name or id. One that a plan predicts counts as ready."""
    cluster = context.known.cluster
    if cluster is None or key not in (cluster.name, cluster.id):
        cluster = _ready(context, key)
    elif context.known.not_ready:
        raise Postponed(context.known.not_ready)
    if hosted_only and not cluster.hosted:
        raise Failure(f"`cluster`: {cluster.name} is a Classic cluster, and only HCP clusters have this.")
    return api_of(context, cluster)


def connect_if_exists(context: Context, key: str, *, hosted_only: bool = False) -> ClusterApi | None:
    """Return the cluster's API for a removal, or None if it is gone or uninstalling: its parts go with it."""
    found = find_cluster(context.ocm, key)
    gone = found is None or found.get("state") == "uninstalling"
    return None if gone else connect(context, key, hosted_only=hosted_only)


def _ready(context: Context, key: str) -> ClusterRef:
    if (found := find_cluster(context.ocm, key)) is None:
        raise Failure(f"`cluster`: there is no ROSA cluster {key!r} in this Red Hat organisation.")
    cluster = ClusterRef.of(found)
    if context.from_inventory and cluster.name != context.cluster_name:  # it would be under another's lease and record
        raise Failure(
            f"`cluster`: with from_inventory a task acts on its host's cluster, {context.cluster_name}, "
            f"and not on {cluster.name}."
        )
    if cluster.state != "ready":
        raise Failure(f"`cluster`: {cluster.name} is {cluster.state}, and OCM takes changes only when it is ready.")
    return cluster
