"""The base of EC2's resources. They have no unique name, so they are found by our tags."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..core.documents import Doc, Options
from ..core.errors import Failure
from ..core.parallel import Memo, each
from .session import Aws
from .tags import CLAIMED_TAG, CLUSTER_TAG, RESOURCE_TAG, Owner, Tagged, to_list, to_map

# These stay listed for about an hour.
_GONE = ("deleted", "terminated")

LAG_MINUTES = 5  # terraform-provider-aws, ec2PropagationTimeout


@dataclass(frozen=True)
class Ec2Type:
    tag_type: str  # as TagSpecifications spell it
    describe: str
    list_key: str
    id_key: str
    id_filter: str
    filters_key: str = "Filters"


INSTANCE = Ec2Type("instance", "describe_instances", "Reservations", "InstanceId", "instance-id")


def describe(aws: Aws, kind: Ec2Type, filters: Mapping[str, Iterable[str]]) -> list[Doc]:
    """List the resources that match. It filters even for one id, so that "not there" is an empty list, not an error."""
    query = {kind.filters_key: [{"Name": name, "Values": list(values)} for name, values in filters.items()]}
    found = aws.items("ec2", kind.describe, kind.list_key, **(query if filters else {}))
    if kind.list_key == "Reservations":
        found = [instance for reservation in found for instance in reservation["Instances"]]
    return [normalised(kind, item) for item in found if state_of(item) not in _GONE]


def normalised(kind: Ec2Type, item: Doc) -> Doc:
    return {**item, "id": item[kind.id_key], "tags": to_map(item.get("Tags", item.get("TagSet")))}


def state_of(item: Doc) -> str:
    """Return the state in lower case. The service answers so, although its model has capitals for some."""
    state = item.get("State", "")
    return str(state["Name"] if isinstance(state, dict) else state).lower()


class OwnedEc2:
    """Our EC2 resources for one cluster, read with one call for each type."""

    def __init__(self, owner: Owner, cache: Memo) -> None:
        self.owner = owner
        self._cache = cache

    def of(self, kind: Ec2Type, purpose_prefix: str = "") -> list[Doc]:
        marked = {f"tag:{CLUSTER_TAG}": [self.owner.cluster]}
        found = self._cache.get(("owned", kind), lambda: describe(self.owner.aws, kind, marked))
        return [
            item for item in found if self.owner.marked(item["tags"]) and purpose_of(item).startswith(purpose_prefix)
        ]

    def prefetch(self, *kinds: Ec2Type) -> None:
        each(self.of, kinds)


def purpose_of(item: Doc) -> str:
    return str(item["tags"][RESOURCE_TAG])


class Ec2Resource(Tagged):
    """An EC2 resource of ours. `purpose` is its resource tag's value, unique among the cluster's of one type."""

    type: Ec2Type
    stays_when_failed = False  # until it is deleted

    def __init__(self, owned: OwnedEc2, purpose: str, wanted: Options | None = None) -> None:
        name, wanted = f"{owned.owner.cluster}-{purpose}", wanted or {}
        super().__init__(owned.owner, name, purpose, {**wanted, "tags": {"Name": name, **wanted.get("tags", {})}})
        self.owned = owned
        self.only: str | None = None  # one id among several with the same mark

    @classmethod
    def all_of(cls, owned: OwnedEc2, purpose_prefix: str = "") -> list[Ec2Resource]:
        """Return a resource for each one that exists, for removal."""
        resources = (cls.of(owned, item) for item in owned.of(cls.type, purpose_prefix))
        return sorted(resources, key=lambda resource: resource.name)

    @classmethod
    def of(cls, owned: OwnedEc2, item: Doc) -> Ec2Resource:
        """Return the resource for one that exists. A claimed one goes by its id, since it never gets our name."""
        resource = cls(owned, purpose_of(item))
        resource.only = item["id"]
        if CLAIMED_TAG in item["tags"]:
            resource.name = item["id"]
        return resource

    def read(self) -> Doc | None:
        return self._ours(self.owned.of(self.type))

    def reread(self, live: Doc | None) -> Doc | None:
        if live is not None:
            return next(iter(describe(self.aws, self.type, {self.type.id_filter: [live["id"]]})), None)
        mark = {f"tag:{CLUSTER_TAG}": [self.owner.cluster], f"tag:{RESOURCE_TAG}": [self.purpose]}
        return self._ours(describe(self.aws, self.type, mark))

    def launch(self, operation: str, key: str | None, values: Doc, **params: object) -> Doc:
        """Create it with its tags. `key` is where the answer holds the new document."""
        tagging = [{"ResourceType": self.type.tag_type, "Tags": to_list(values["tags"])}]
        answer = self.aws.create("ec2", operation, TagSpecifications=tagging, **params)
        return {**normalised(self.type, answer[key] if key else answer), "tags": values["tags"]}

    def update(self, live: Doc, changes: Doc) -> Doc | None:
        if "tags" in changes:
            self.aws.change("ec2", "create_tags", Resources=[live["id"]], Tags=to_list(changes["tags"]))
        return None

    def untag(self, live: Doc, tags: Mapping[str, str]) -> None:
        self.aws.change("ec2", "delete_tags", Resources=[live["id"]], Tags=to_list(tags))

    def _ours(self, items: list[Doc]) -> Doc | None:
        mine = [item for item in items if self.owns(item) and purpose_of(item) == self.purpose]
        # One that failed in an earlier run stays listed for a while, and is made again.
        skipped = () if self.only and self.stays_when_failed else ("failed",)
        found = [item for item in mine if self.only in (None, item["id"]) and state_of(item) not in skipped]
        if len(found) > 1:
            ids = ", ".join(sorted(item["id"] for item in found))
            raise Failure(f"There are several of {self}: {ids}. Delete the unused one, or take our tags off it.")
        return found[0] if found else None


class Instance(Ec2Resource):
    type = INSTANCE
    lingers = True
    minutes = 20  # terraform-provider-aws, ec2/ec2_instance.go
    _is_new = False

    def reread(self, live: Doc | None) -> Doc | None:
        fresh = super().reread(live)
        if self._is_new and live is not None and (fresh is None or self.leaving(fresh)):
            self._fail_if_ended(live["id"])
        return fresh

    def _fail_if_ended(self, instance_id: str) -> None:
        """Give EC2's reason for ending a new instance, as it does when the key of its volume cannot be used."""
        only = [{"Name": INSTANCE.id_filter, "Values": [instance_id]}]
        for reservation in self.aws.items("ec2", INSTANCE.describe, INSTANCE.list_key, Filters=only):
            for item in (item for item in reservation["Instances"] if state_of(item) in ("shutting-down", *_GONE)):
                reason = item.get("StateReason", {}).get("Message", "no reason given")
                raise Failure(f"EC2 ended {self} as it started: {reason}. Fix that, and run the same command again.")

    def run_instance(self, tags: Doc, **params: object) -> Doc:
        """Create it, with these tags on it and on its volumes."""
        tagging = [{"ResourceType": kind, "Tags": to_list(tags)} for kind in ("instance", "volume")]
        answer = self.aws.create("ec2", "run_instances", MinCount=1, MaxCount=1, TagSpecifications=tagging, **params)
        self._is_new = True
        return {**normalised(INSTANCE, answer["Instances"][0]), "tags": tags}

    def delete(self, live: Doc) -> None:
        self.aws.delete("ec2", "terminate_instances", InstanceIds=[live["id"]])

    def leaving(self, live: Doc) -> str | None:
        return "shutting down" if state_of(live) == "shutting-down" else None
