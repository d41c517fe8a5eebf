"""Finding a cluster, and the facts about it that its parts need."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from ..core.documents import UNKNOWN, Doc, dig
from ..core.errors import Failure
from .client import Ocm, literal
from .versions import raw_version

# In `properties`, from creation on. Its value is the cluster's name.
MARK = "rosette_cluster"

ROSA = "product.id = 'rosa'"


@dataclass(frozen=True)
class ClusterRef:
    """The facts about a cluster. They are plain data with no secret, so that they can pass from task to task."""

    id: str
    name: str
    state: str
    hosted: bool
    ours: bool
    region: str
    account: str | None
    version: str
    channel_group: str
    channel: str | None
    available_upgrades: list[str]
    zones: list[str]
    subnet_ids: list[str]
    private: bool
    private_link: bool
    external_auth: bool
    no_cni: bool
    created: str | None
    api_url: str | None
    console_url: str | None
    domain: str | None
    infra_id: str | None = None
    external_id: str | None = None

    @property
    def exists(self) -> bool:
        """Tell whether the cluster exists. One that a plan would create does not."""
        return self.id != UNKNOWN

    def to_json(self) -> Doc:
        return asdict(self)

    def facts(self) -> Doc:
        """Return what modules and the inventory plugin tell users of it."""
        return {
            "id": self.id,
            "name": self.name,
            "state": self.state,
            "hosted_control_plane": self.hosted,
            "region": self.region,
            "aws_account_id": self.account,
            "version": self.version,
            "channel": self.channel,
            "channel_group": self.channel_group,
            "available_upgrades": self.available_upgrades,
            "availability_zones": self.zones,
            "subnet_ids": self.subnet_ids,
            "private": self.private,
            "api_url": self.api_url,
            "console_url": self.console_url,
            "domain": self.domain,
        }

    @classmethod
    def of(cls, cluster: Doc) -> ClusterRef:
        base_domain = dig(cluster, "dns.base_domain")
        domain = f"{cluster.get('domain_prefix') or cluster['name']}.{base_domain}" if base_domain else None
        return cls(
            id=cluster["id"],
            name=cluster["name"],
            state=cluster.get("state", "unknown"),
            hosted=bool(dig(cluster, "hypershift.enabled")),
            ours=MARK in (cluster.get("properties") or {}),
            region=dig(cluster, "region.id"),
            account=account_of(cluster),
            version=raw_version(cluster.get("version")) or cluster.get("openshift_version", ""),
            channel_group=dig(cluster, "version.channel_group") or "stable",
            channel=cluster.get("channel"),
            available_upgrades=dig(cluster, "version.available_upgrades") or [],
            zones=sorted(dig(cluster, "nodes.availability_zones") or []),
            subnet_ids=dig(cluster, "aws.subnet_ids") or [],
            private=dig(cluster, "api.listening") == "internal",
            private_link=bool(dig(cluster, "aws.private_link")),
            external_auth=bool(dig(cluster, "external_auth_config.enabled")),
            no_cni=dig(cluster, "network.type") == "Other",
            created=cluster.get("creation_timestamp"),
            api_url=dig(cluster, "api.url"),
            console_url=dig(cluster, "console.url"),
            domain=UNKNOWN if base_domain == UNKNOWN else domain,
            infra_id=cluster.get("infra_id"),
            external_id=cluster.get("external_id"),
        )


def account_of(cluster: Doc) -> str | None:
    """Return the cluster's AWS account, taken from an ARN. OCM does not return `aws.account_id`."""
    arn = dig(cluster, "aws.sts.role_arn") or dig(cluster, "properties.rosa_creator_arn") or ""
    return arn.split(":")[4] if arn.count(":") >= 5 else None


def search_clusters(ocm: Ocm, search: str | None = None) -> list[Doc]:
    return ocm.items("/clusters", search=f"{ROSA} AND ({search})" if search else ROSA, order="id")


def find_cluster(ocm: Ocm, key: str, *, by_name_only: bool = False) -> Doc | None:
    """Find a cluster by id, name or external id. It searches the whole organisation, where names are unique."""
    fields = ("name",) if by_name_only else ("id", "name", "external_id")
    found = search_clusters(ocm, " OR ".join(f"{field} = {literal(key)}" for field in fields))
    if len(found) > 1:
        raise Failure(f"Several clusters match {key!r}: {', '.join(item['id'] for item in found)}.")
    return found[0] if found else None
