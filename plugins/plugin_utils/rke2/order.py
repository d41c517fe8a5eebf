"""The order of changes to nodes. Nodes change one at a time, so that etcd never loses two members at once."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import date, timedelta

from ...module_utils.core.documents import Doc
from ...module_utils.core.problems import Problem, blocked, invalid
from .catalogue import TYPES
from .members import DECLARED, LEAVING, NO_SERVER, Member
from .versions import is_release, release, step_problem

READ, JOIN, UPGRADE, RESTART, REPOINT, REMOVE = "read", "join", "upgrade", "restart", "repoint", "remove"
STARTS = (JOIN, UPGRADE, RESTART)  # the actions that start RKE2

# RKE2's certificates last a year. A restart renews them within their last 120 days, or 90 before these patches
# (its manual, security/certificates.md).
_FIRST_PATCH_WITH_120_DAYS = {30: 13, 31: 9, 32: 5, 33: 1}


@dataclass(frozen=True)
class NodeChange:
    action: str
    member: Member
    joins: str = NO_SERVER
    peers: list[str] = field(default_factory=list)  # etcd's other members at that point, by Node name
    has_api: bool = True  # False while only etcd is up
    connects: bool = True  # False where the node is down or never ran RKE2

    def to_json(self) -> Doc:
        return asdict(self)

    @classmethod
    def from_json(cls, document: Doc) -> NodeChange:
        return cls(**{**document, "member": Member(**document["member"])})


@dataclass(frozen=True)
class Observed:
    """What the Kubernetes API says, by Node name. `versions` is None when it could not be asked."""

    versions: Mapping[str, str] | None = None
    ready: Collection[str] = ()
    needs_reading: bool = False  # the stored kubeconfig is missing or refused
    certificates_expire: date = date.max

    def is_down(self, member: Member) -> bool:
        return not member.running or (self.versions is not None and member.name not in self.ready)

    def version_of(self, member: Member) -> str:
        return (self.versions or {}).get(member.name) or member.version


def quorum(members: int) -> int:
    return members // 2 + 1


def etcd_risk(change: NodeChange, ready: Collection[str]) -> str | None:
    """Return why this change is not safe for etcd now, or None."""
    down = [name for name in change.peers if name not in ready]
    if not (change.member.runs.etcd and down) or change.action in (READ, REPOINT):
        return None
    up = len(change.peers) - len(down)
    if change.action == JOIN:
        safe = bool(change.member.version)  # etcd takes a new member only while all others answer
    elif change.action == REMOVE:
        safe = change.member.name not in ready or up >= quorum(len(change.peers))
    else:
        safe = change.member.name not in ready or up >= quorum(len(change.peers) + 1)
    return None if safe else f"etcd's member {', '.join(down)} is not Ready"


def problems(members: list[Member], version: str, observed: Observed) -> Iterator[Problem]:
    joined = [member for member in members if member.version]
    for member in joined:
        running = observed.version_of(member)
        if member.membership == DECLARED:
            if problem := step_problem(member.key, running, version):
                yield problem
        elif member.runs.server and is_release(running) and release(running).series != release(version).series:
            yield invalid(
                "version",
                f"server {member.key} runs {running} and is {member.membership}, so it would not follow to "
                f"{version}. Remove it in a run of its own, or declare it again.",
            )
    if joined and not any(member.runs.etcd for member in joined):
        yield blocked(
            "Every node that ran etcd is gone, and the cluster's data with it. If those machines only lost their "
            "rosette: tags, restore them. Otherwise save any etcd snapshot, run rancher_destroy, and build again."
        )


def changes(members: list[Member], version: str, observed: Observed, today: date) -> list[NodeChange]:
    queue = _Queue(members, observed)
    ranked = sorted(members, key=lambda member: (list(TYPES).index(member.type), member.key))
    declared = [member for member in ranked if member.membership == DECLARED]
    leaving = [member for member in reversed(ranked) if member.membership == LEAVING]
    # A dead member counts against the quorum and keeps new ones out, so it goes first if the rest can do without it.
    others_up = [member for member in ranked if member.version and not observed.is_down(member)]
    rest_suffice = any(member.runs.etcd for member in others_up) and any(member.runs.api for member in others_up)
    dead = [member for member in leaving if not member.version or (observed.is_down(member) and rest_suffice)]
    for member in dead:
        queue.add(REMOVE, member)

    expires = observed.certificates_expire
    wanted = release(version)
    is_early = wanted.patch < _FIRST_PATCH_WITH_120_DAYS.get(wanted.minor, 0)
    renewable, due = (90, 89) if is_early else (120, 90)  # on the 90th day itself it may be hours too soon
    renewing = today >= expires - timedelta(days=due)
    for member in (member for member in declared if member.version):
        if {member.version, observed.version_of(member)} != {version}:
            queue.add(UPGRADE, member)
        elif observed.versions is not None and member.name not in observed.versions:
            queue.add(JOIN, member)
        elif renewing and member.started <= (expires - timedelta(days=renewable)).isoformat():
            queue.add(RESTART, member)

    waiting = [member for member in declared if not member.version]
    while waiting:
        waiting.remove(member := queue.next_to_join(waiting))
        queue.add(JOIN, member)
    for member in declared:
        if queue.joined[member.key].joins != queue.server_for(member):
            queue.add(REPOINT, member)
    for member in leaving:
        if member not in dead:
            queue.add(REMOVE, member)

    # The nodes hold the true token, which someone may have rotated. So it is read back before it is written.
    sources = [member for member in ranked if member.version and member.runs.server and member not in dead]
    sources.sort(key=lambda member: (observed.is_down(member), not member.runs.api))
    api_nodes = [member for member in sources if member.runs.api]
    writes = any(change.action != REMOVE for change in queue.changes)
    first = [NodeChange(READ, sources[0])] if sources and (writes or (observed.needs_reading and api_nodes)) else []
    last = [NodeChange(READ, api_nodes[0])] if renewing and api_nodes and not (first or queue.changes) else []
    return [*first, *queue.changes, *last]


class _Queue:
    """The changes so far, and the cluster as it will be after them."""

    def __init__(self, members: list[Member], observed: Observed) -> None:
        self.observed = observed
        self.joined = {member.key: member for member in members if member.version}
        self.changes: list[NodeChange] = []

    def add(self, action: str, member: Member) -> None:
        # Until a node serves the API, there is nobody to ask how they are.
        peers = [other.name for other in self._etcd_besides(member)] if self._has_api() else []
        if action == REMOVE:
            self.joined.pop(member.key, None)
            connects = bool(member.version) and not self.observed.is_down(member)
            self.changes.append(NodeChange(action, member, NO_SERVER, peers, self._has_api(), connects))
            return
        joins = self.server_for(member)
        self.joined[member.key] = replace(member, joins=joins)
        self.changes.append(NodeChange(action, member, joins, peers, self._has_api()))

    def next_to_join(self, waiting: list[Member]) -> Member:
        if not self.joined:
            # One that an interrupted run began with may already hold the cluster's data.
            return max(waiting, key=lambda member: (member.joins == NO_SERVER, member.initial))
        if not self._has_api():
            return min(waiting, key=lambda member: (not member.runs.api, not member.exposed, member.runs.etcd))
        return waiting[0]

    def server_for(self, member: Member) -> str:
        """Return the address of the server that the member joins: the one that it names already, while that one stays.

        Naming none on an empty disk starts a new cluster.
        """
        servers = self._etcd_besides(member)
        staying = [server for server in servers if server.membership != LEAVING]
        if (known := self.joined.get(member.key)) is not None:
            if known.joins in (NO_SERVER, *(server.private_ip for server in staying)):
                return known.joins
            if member.runs.etcd and not staying:
                return NO_SERVER
        best = sorted(staying or servers, key=lambda server: bool(server.version) and self.observed.is_down(server))
        return best[0].private_ip if best else NO_SERVER

    def _etcd_besides(self, member: Member) -> list[Member]:
        return [other for other in self.joined.values() if other.runs.etcd and other.key != member.key]

    def _has_api(self) -> bool:
        """Tell whether an API server answers through the load balancer.

        A node that is no longer declared keeps its place there.
        """
        return any(item.runs.api and (item.exposed or item.membership != DECLARED) for item in self.joined.values())
