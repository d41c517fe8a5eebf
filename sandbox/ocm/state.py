"""Everything that the simulator remembers."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from .cloud import Account, AwsClient
from .documents import CLUSTERS_API, Doc, dig
from .footprint import Footprint
from .settings import Settings

ORGANIZATION_ID = "2sandboxorganization0000001"
ORGANIZATION_NUMBER = "10000001"
GROUPS = ("cluster-admins", "dedicated-admins")

ApiUrlFor = Callable[[str, str], str]


@dataclass
class Stopwatch:
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


@dataclass
class UpgradePolicy:
    doc: Doc
    state: str = "pending"
    in_state: Stopwatch = field(default_factory=Stopwatch)


@dataclass
class Pool:
    """A node pool of a hosted cluster, or a machine pool of a Classic one."""

    doc: Doc
    version: str = ""
    nodes: int = 0
    resizing: Stopwatch | None = None
    deleting: Stopwatch | None = None
    upgrade: UpgradePolicy | None = None

    @property
    def bounds(self) -> tuple[int, int]:
        if "autoscaling" not in self.doc:
            return self.doc["replicas"], self.doc["replicas"]
        limits = {name.removesuffix("s"): count for name, count in self.doc["autoscaling"].items()}
        return limits["min_replica"], limits["max_replica"]

    @property
    def wanted_nodes(self) -> int:
        least, most = self.bounds
        return max(least, min(self.nodes, most))

    @property
    def instance_type(self) -> str:
        return str(self.doc.get("instance_type") or self.doc["aws_node_pool"]["instance_type"])


@dataclass
class Cluster:
    doc: Doc
    version: str
    account: Account
    # None when the installer makes its own VPC.
    footprint: Footprint | None = None
    in_state: Stopwatch = field(default_factory=Stopwatch)
    description: str = ""
    last_aws_check: Stopwatch | None = None
    was_ready: bool = False
    provision_error: str = ""
    best_effort: bool = False
    writes_forbidden: int = 0
    upgrade: UpgradePolicy | None = None
    # The channel before the last change, and how long ago that was.
    earlier_channel: tuple[str, Stopwatch] | None = None
    autoscaler: Doc | None = None
    pools: dict[str, Pool] = field(default_factory=dict)
    logs: dict[str, list[str]] = field(default_factory=dict)
    members: dict[str, set[str]] = field(default_factory=lambda: {group: set() for group in GROUPS})
    # Plain child documents, by collection path and then by id.
    children: defaultdict[str, dict[str, Doc]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def id(self) -> str:
        return str(self.doc["id"])

    @property
    def name(self) -> str:
        return str(self.doc["name"])

    @property
    def href(self) -> str:
        return f"{CLUSTERS_API}/clusters/{self.id}"

    @property
    def state(self) -> str:
        return str(self.doc["state"])

    @property
    def hosted(self) -> bool:
        return bool(dig(self.doc, "hypershift.enabled"))

    @property
    def channel_group(self) -> str:
        return str(self.doc["channel"]).partition("-")[0]

    @property
    def upgrade_channel(self) -> str:
        """The channel whose upgrades it is offered."""
        if self.earlier_channel and self.earlier_channel[1].seconds < self.account.settings.channel_seconds:
            return self.earlier_channel[0]
        return str(self.doc["channel"])

    @property
    def live_pools(self) -> dict[str, Pool]:
        return {name: pool for name, pool in self.pools.items() if not pool.deleting}

    def enter(self, state: str, description: str = "") -> None:
        self.doc["state"] = state
        self.description = description
        self.in_state = Stopwatch()
        self.last_aws_check = None


@dataclass
class World:
    aws_client: AwsClient
    settings: Settings = field(default_factory=Settings)
    clusters: dict[str, Cluster] = field(default_factory=dict)
    oidc_configs: dict[str, Doc] = field(default_factory=dict)
    dns_domains: dict[str, Doc] = field(default_factory=dict)
    # By owner (the organization or the user's account) and then by key.
    labels: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    subscriptions: dict[str, Doc] = field(default_factory=dict)
    # What uninstalled clusters still hold in AWS, and for how long they have.
    lingering: list[tuple[Footprint, Stopwatch]] = field(default_factory=list)

    def account(self, account_id: str, region: str) -> Account:
        return Account(self.aws_client, self.settings, account_id, region)
