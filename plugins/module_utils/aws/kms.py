"""A KMS key and its alias.

A key keeps AWS's default policy, and roles are given their rights on their own side. A role named in a key policy
loses them for good when it is deleted and made again, which would break a rebuild.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..core.documents import Doc, dig
from ..core.errors import ServiceError
from ..core.fields import Field
from ..core.impacts import LOSES_DATA, NO_IMPACT, Impacts
from ..core.parallel import Memo
from ..core.problems import Problem, blocked
from ..core.resource import IfForeign, Resource
from .tags import CLUSTER_TAG, RESOURCE_TAG, TAGS, Owner, Tagged, to_list, to_map

# The condition on which ROSA's managed policies allow the use of a key.
RED_HAT_TAG = {"red-hat": "true"}
_TAG_NAMES = ("TagKey", "TagValue")
_DOOMED = ("PendingDeletion", "PendingReplicaDeletion")  # the second, of a key that has replicas in other regions


class Key(Tagged):
    kind = "KMS key"
    impacts = Impacts(delete=LOSES_DATA)
    computed = ("Arn",)
    fields = (
        Field("enabled", "Enabled", later=True, impact=NO_IMPACT),
        Field("rotation", later=True, impact=NO_IMPACT),
        TAGS,
    )
    lag_minutes = 20  # terraform-provider-aws, kms/key.go, for a key's state
    deletion_window = 30
    needs_red_hat_tag = False
    searches = True  # by tag, for a key that a stopped run left without its alias

    def __init__(self, owner: Owner, use: str, arn: str | None = None) -> None:
        self.alias = f"alias/{owner.cluster}-{use}"
        wanted = {"enabled": True, "rotation": True, "tags": RED_HAT_TAG}
        super().__init__(owner, arn or self.alias.removeprefix("alias/"), f"{use}-key", wanted)
        self.arn = arn
        self.if_foreign = IfForeign.REQUIRE if arn else IfForeign.REFUSE
        self._first_read = Memo()

    @property
    def found(self) -> Doc | None:
        # Before Python 3.12, a cached_property has one lock for all instances, and the keys are read side by side.
        return self._first_read.get(self.name, lambda: self.reread(None))

    def read(self) -> Doc | None:
        return self.found

    def reread(self, live: Doc | None) -> Doc | None:
        key = self._describe(self.arn or (live["Arn"] if live else self.alias))
        if key is not None or self.arn or live or not self.searches:
            return key
        mark = [{"Key": CLUSTER_TAG, "Values": [self.owner.cluster]}, {"Key": RESOURCE_TAG, "Values": [self.purpose]}]
        tagged = self.aws.items(
            "resourcegroupstaggingapi",
            "get_resources",
            "ResourceTagMappingList",
            TagFilters=mark,
            ResourceTypeFilters=["kms"],
        )
        return next(filter(None, (self._describe(item["ResourceARN"]) for item in tagged)), None)

    def need_red_hat_tag(self, is_needed: bool) -> None:
        """Say whether ROSA's managed policies must allow this key. Otherwise a claimed one is not opened to them."""
        self.needs_red_hat_tag = is_needed
        self.creation_tags += () if is_needed else tuple(RED_HAT_TAG)

    def values(self, live: Doc) -> Doc:
        # KMS rotates no imported key, and none in a key store: terraform-provider-aws, kms/key.go.
        if live.get("Origin", "AWS_KMS") != "AWS_KMS":
            return super().values({**live, "rotation": False})
        status = self.aws.read("kms", "get_key_rotation_status", KeyId=live["Arn"])
        return super().values({**live, "rotation": status["KeyRotationEnabled"]})

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        # Our own destroy takes the alias off first, so someone else has scheduled this.
        if live is None and (doomed := dig(self.aws.find("kms", "describe_key", KeyId=self.alias), "KeyMetadata")):
            yield blocked(f"{self._pending_deletion(doomed)}, or delete {self.alias} to get a new key.")

    def absence(self) -> str:
        doomed = dig(self.aws.find("kms", "describe_key", KeyId=self.arn or self.alias), "KeyMetadata")
        return self._pending_deletion(doomed) + "." if doomed else super().absence()

    def _pending_deletion(self, key: Doc) -> str:
        when = f"on {key['DeletionDate']}" if key.get("DeletionDate") else "after its replicas"
        return (
            f"{self.kind} {key['Arn']} is pending deletion. It will be deleted {when}, and all "
            "that it encrypts is lost with it. Run 'aws kms cancel-key-deletion' and then 'aws kms enable-key' for it"
        )

    def missing(self, live: Doc) -> Iterable[str]:
        if not live["Enabled"] or live.get("KeySpec", "SYMMETRIC_DEFAULT") != "SYMMETRIC_DEFAULT":
            yield "It must be an enabled, symmetric key."
        # openshift-docs, modules/creating-cluster-with-aws-kms-key.adoc
        if self.needs_red_hat_tag and live["tags"].get("red-hat") != "true":
            yield "Tag it red-hat=true, or ROSA's roles may not use it."

    def create(self, values: Doc) -> Doc:
        description = f"{self.purpose} of ROSA cluster {self.owner.cluster}"
        answer = self.aws.create(
            "kms", "create_key", Description=description, Tags=to_list(values["tags"], *_TAG_NAMES)
        )
        return {**answer["KeyMetadata"], "tags": values["tags"]}

    def update(self, live: Doc, changes: Doc) -> None:
        if "enabled" in changes and not live["Enabled"]:
            self.aws.change("kms", "enable_key", KeyId=live["Arn"])
        if "rotation" in changes:
            self.aws.change("kms", "enable_key_rotation", KeyId=live["Arn"])
        if "tags" in changes:
            self.aws.change("kms", "tag_resource", KeyId=live["Arn"], Tags=to_list(changes["tags"], *_TAG_NAMES))

    def untag(self, live: Doc, tags: Mapping[str, str]) -> None:
        self.aws.change("kms", "untag_resource", KeyId=live["Arn"], TagKeys=list(tags))

    def delete(self, live: Doc) -> None:
        schedule = {"KeyId": live["Arn"], "PendingWindowInDays": self.deletion_window}
        try:
            self.aws.delete("kms", "schedule_key_deletion", **schedule)
        except ServiceError as error:
            # The answer to a repeat. The code alone may also mean a key that is being created or updated.
            if error.code != "KMSInvalidStateException" or "pending deletion" not in error.reason:
                raise

    def _describe(self, key_id: str) -> Doc | None:
        found = self.aws.find("kms", "describe_key", KeyId=key_id)
        if found is None or found["KeyMetadata"]["KeyState"] in _DOOMED:
            return None
        key = found["KeyMetadata"]
        # KMS lists no tags across accounts.
        foreign = key["Arn"].split(":")[4] != self.aws.caller.account
        tags = [] if foreign else self.aws.items("kms", "list_resource_tags", "Tags", KeyId=key["Arn"])
        return {**key, "tags": RED_HAT_TAG if foreign else to_map(tags, *_TAG_NAMES)}


class Alias(Resource):
    """A key's alias. It takes no tags, and is ours if its key is."""

    kind = "KMS alias"
    impacts = Impacts()
    computed = ()
    fields = (Field("key", "Arn", impact=NO_IMPACT),)

    def __init__(self, key: Key, key_arn: str | None = None, name: str = "") -> None:
        super().__init__(name or key.alias, {"key": key_arn})
        self.aws = key.aws

    @classmethod
    def all_of(cls, key: Key, live: Doc) -> list[Alias]:
        """Return ours, or for a claimed key those that its maker gave it."""
        if not key.is_claimed(live):
            return [cls(key)]
        return [
            cls(key, name=item["AliasName"])
            for item in key.aws.items("kms", "list_aliases", "Aliases", KeyId=live["Arn"])
        ]

    def read(self) -> Doc | None:
        found = self.aws.find("kms", "describe_key", KeyId=self.name)
        return found and found["KeyMetadata"]

    def create(self, values: Doc) -> Doc:
        self.aws.create("kms", "create_alias", AliasName=self.name, TargetKeyId=values["key"])
        return self.body(values)

    def update(self, live: Doc, changes: Doc) -> None:
        self.aws.change("kms", "update_alias", AliasName=self.name, TargetKeyId=changes["key"])

    def delete(self, live: Doc) -> None:
        self.aws.delete("kms", "delete_alias", AliasName=self.name)
