"""An S3 bucket, and an object in one."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

from ..core.documents import Doc, Options, dig
from ..core.errors import Failure, ServiceError, TimedOut
from ..core.fields import Field, contained, exact
from ..core.impacts import LOSES_DATA, NO_IMPACT, REMOVES_ACCESS, WIDENS_ACCESS, Edit, Impacts, Names
from ..core.parallel import each
from ..core.resource import Resource
from ..core.waiting import poll_seconds
from .policy import canonical, document, listed, principals
from .policy_impacts import between_policies
from .retention import Expiring, expires_sooner
from .session import Aws
from .tags import TAGS, to_list, to_map

NO_PUBLIC_ACCESS = dict.fromkeys(
    ("BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets"), True
)

_EXPIRY_RULE = "rosette-expiry"
_DELETE_BATCH = 1000
_EMPTYING_MINUTES = 60
# Each field: the call that reads it, and where the answer holds it.
_SETTINGS = {
    "public_access": ("get_public_access_block", "PublicAccessBlockConfiguration"),
    "encryption": ("get_bucket_encryption", "ServerSideEncryptionConfiguration.Rules"),
    "policy": ("get_bucket_policy", "Policy"),
    "retention_days": ("get_bucket_lifecycle_configuration", "Rules"),
    "versioning": ("get_bucket_versioning", "Status"),
}


def is_absent(aws: Aws, bucket: str) -> bool:
    """Tell whether the bucket does not exist. Another account's answers 403, and may well take our logs."""
    try:
        return aws.find("s3", "head_bucket", Bucket=bucket) is None
    except ServiceError as error:
        if error.denied:
            return False
        raise


def _algorithm(rules: list[Doc]) -> str | None:
    algorithm: str | None = dig(rules[0], "ApplyServerSideEncryptionByDefault.SSEAlgorithm") if rules else None
    return algorithm


def _has_statements(wanted: Doc, live: Doc | None) -> bool:
    return canonical(wanted) <= canonical(live)


def _with_statements(ours: Doc, live: Doc | None) -> Doc:
    """Return the live policy with our statements in place of those that have their names."""
    names = {statement["Sid"] for statement in ours["Statement"]}
    others = [item for item in listed((live or {}).get("Statement")) if item.get("Sid") not in names]
    return document(*others, *ours["Statement"])


def _policy_edit(edit: Edit) -> Names:
    return between_policies(edit.before, _with_statements(edit.after, edit.before))


def _blocks_edit(edit: Edit) -> Names:
    changed = [is_on for name, is_on in edit.after.items() if is_on != bool((edit.before or {}).get(name))]
    return [REMOVES_ACCESS if is_on else WIDENS_ACCESS for is_on in changed]


class Bucket(Expiring):
    """An S3 bucket. Policy statements and lifecycle rules that others added are kept."""

    kind = "S3 bucket"
    impacts = Impacts(delete=LOSES_DATA)
    computed = ()
    lag_minutes = 3  # terraform-provider-aws, s3/bucket_lifecycle_configuration.go
    fields = (
        Field("public_access", same=contained, later=True, impact=_blocks_edit),
        Field("encryption", later=True, impact=NO_IMPACT),
        Field("policy", same=_has_statements, later=True, impact=_policy_edit),
        Field("versioning", later=True, impact=NO_IMPACT),  # a suspension keeps the versions that exist
        Field("retention_days", same=exact, later=True, impact=expires_sooner),
        TAGS,
    )
    # If set, a denied "read" or "write" of the versioning is noted here and fails nothing. Earlier policies lack both.
    versioning_denials: dict[str, str] | None = None

    @property
    def shared_id(self) -> str:
        return str(self)

    def fetch(self) -> Doc | None:
        try:
            head = self._find("head_bucket")
        except ServiceError as error:
            if error.denied:
                raise Failure(
                    f"{self} belongs to another account, or these credentials lack s3:ListBucket on it ({error})."
                ) from None
            raise
        if head is None:
            return None
        reads = {"tags": ("get_bucket_tagging", "TagSet"), **{k: v for k, v in _SETTINGS.items() if k in self.wanted}}
        try:
            found = dict(zip(reads, each(self._read_setting, reads.values()), strict=True))
        except ServiceError as error:
            if error.code == "NoSuchBucket":  # it was only just made or deleted
                return None
            raise
        rules = found.get("retention_days") or []
        ours: Doc = next((rule for rule in rules if rule.get("ID") == _EXPIRY_RULE and rule["Status"] == "Enabled"), {})
        return {
            "region": head.get("BucketRegion"),
            "tags": to_map(found["tags"]),
            "public_access": found.get("public_access"),
            "encryption": _algorithm(found.get("encryption") or []),
            "policy": json.loads(found.get("policy") or "{}"),
            "versioning": found.get("versioning") == "Enabled",
            "retention_days": dig(ours, "Expiration.Days") or 0,
            "other_rules": [rule for rule in rules if rule.get("ID") != _EXPIRY_RULE],
        }

    def _read_setting(self, read: tuple[str, str]) -> Any:
        try:
            return dig(self._find(read[0]), read[1])
        except ServiceError as error:
            if not error.denied or read != _SETTINGS["versioning"] or self.versioning_denials is None:
                raise
            self.versioning_denials["read"] = str(error)
            self.wanted.pop("versioning", None)
            return None

    def _set_versioning(self, is_on: bool) -> None:
        status = "Enabled" if is_on else "Suspended"
        try:
            self._put("put_bucket_versioning", {"VersioningConfiguration": {"Status": status}})
        except ServiceError as error:
            if not error.denied or self.versioning_denials is None:
                raise
            self.versioning_denials["write"] = str(error)
            self.wanted.pop("versioning", None)

    def details(self, live: Doc, before: Doc, after: Doc) -> list[str]:
        policy = {"policy": _with_statements(after["policy"], before["policy"])} if "policy" in after else {}
        return super().details(live, before, {**after, **policy})

    def missing(self, live: Doc) -> Iterable[str]:
        if live["region"] not in (None, self.aws.region):
            yield f"It is in {live['region']}, and must be in {self.aws.region}."
        if "policy" in self.wanted and not principals(self.wanted["policy"]) <= principals(live["policy"]):
            yield f"Add this to its policy: {json.dumps(self.wanted['policy']['Statement'])}"

    def create(self, values: Doc) -> Doc:
        # us-east-1 refuses to be named.
        location = {} if self.aws.region == "us-east-1" else {"LocationConstraint": self.aws.region}
        tags = self.first_tags(values)
        settings = {**location, "Tags": to_list(tags)}
        self.aws.create("s3", "create_bucket", Bucket=self.name, CreateBucketConfiguration=settings)
        return {"tags": tags, "policy": {}, "versioning": False, "retention_days": 0, "other_rules": []}

    def update(self, live: Doc, changes: Doc) -> None:
        if "public_access" in changes:  # first: it decides whether a policy may be public
            self._put("put_public_access_block", {"PublicAccessBlockConfiguration": changes["public_access"]})
        if "encryption" in changes:
            rules = [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": changes["encryption"]}}]
            self._put("put_bucket_encryption", {"ServerSideEncryptionConfiguration": {"Rules": rules}})
        if changes.get("versioning", live["versioning"]) != live["versioning"]:
            self._set_versioning(changes["versioning"])
        if changes.get("retention_days", live["retention_days"]) != live["retention_days"]:
            self._set_expiry(live["other_rules"], changes["retention_days"])
        if "policy" in changes:  # after the expiry: only with a policy can logs arrive
            self._put("put_bucket_policy", {"Policy": json.dumps(_with_statements(changes["policy"], live["policy"]))})
        if tags := self.new_tags(live, changes):  # the call replaces the whole set, and may not drop AWS's own
            self._put("put_bucket_tagging", {"Tagging": {"TagSet": to_list({**live["tags"], **tags})}})

    def untag(self, live: Doc, tags: Mapping[str, str]) -> None:
        left = {key: value for key, value in live["tags"].items() if key not in tags}
        self._put("put_bucket_tagging", {"Tagging": {"TagSet": to_list(left)}})

    def delete(self, live: Doc) -> None:
        deadline = time.monotonic() + _EMPTYING_MINUTES * 60
        while not self._empty_or_delete():
            if time.monotonic() >= deadline:
                raise TimedOut(
                    f"{self} is not empty after {_EMPTYING_MINUTES} minutes of deleting. "
                    "Stop whatever still writes to it, and run the same command again."
                )

    def some_keys(self) -> set[str]:
        return {item["Key"] for item in self._some_objects()}

    def _empty_or_delete(self) -> bool:
        """Delete some objects, or the bucket if it has none. Tell whether the bucket is gone."""
        if objects := self._some_objects():
            answer = self.aws.delete(
                "s3", "delete_objects", Delete={"Objects": objects, "Quiet": True}, **self._address
            )
            # One may have expired since it was listed: terraform-provider-aws, s3/delete.go.
            for item in (item for item in answer.get("Errors", ()) if item["Code"] != "NoSuchKey"):
                raise Failure(f"AWS refused s3:DeleteObject on {self.name}/{item['Key']}: {item['Message']}")
            return False
        try:
            self.aws.delete("s3", "delete_bucket", **self._address)
        except ServiceError as error:
            if error.code != "BucketNotEmpty":  # a last log has arrived since
                raise
            time.sleep(poll_seconds())
            return False
        return True

    def _some_objects(self) -> list[Doc]:
        page = self.aws.find("s3", "list_object_versions", MaxKeys=_DELETE_BATCH, **self._address) or {}
        found = [*page.get("Versions", ()), *page.get("DeleteMarkers", ())]
        return [{"Key": item["Key"], "VersionId": item["VersionId"]} for item in found[:_DELETE_BATCH]]

    def _set_expiry(self, rules: list[Doc], days: int) -> None:
        expiry = {
            "ID": _EXPIRY_RULE,
            "Status": "Enabled",
            "Filter": {"Prefix": ""},
            "Expiration": {"Days": days},
            "NoncurrentVersionExpiration": {"NoncurrentDays": days},
            "AbortIncompleteMultipartUpload": {"DaysAfterInitiation": 7},
        }
        if rules := [*rules, *([expiry] if days else [])]:
            self._put("put_bucket_lifecycle_configuration", {"LifecycleConfiguration": {"Rules": rules}})
        else:
            self.aws.delete("s3", "delete_bucket_lifecycle", **self._address)

    @property
    def _address(self) -> Doc:
        return {"Bucket": self.name, "ExpectedBucketOwner": self.aws.caller.account}

    def _find(self, operation: str) -> Doc | None:
        return self.aws.find("s3", operation, **self._address)

    def _put(self, operation: str, params: Doc) -> Doc:
        return self.aws.change("s3", operation, **self._address, **params)


class JsonObject(Resource):
    """A small JSON document in a bucket of ours. It is deleted with the bucket."""

    kind = "S3 object"
    impacts = Impacts()
    computed = ()
    fields = (Field("content", impact=NO_IMPACT),)

    def __init__(self, aws: Aws, bucket: str, key: str, wanted: Options) -> None:
        super().__init__(f"{bucket}/{key}", wanted)
        self.aws = aws
        self.address: Doc = {"Bucket": bucket, "Key": key, "ExpectedBucketOwner": aws.caller.account}

    def read(self) -> Doc | None:
        found = self.aws.find("s3", "get_object", **self.address)
        try:
            return None if found is None else {"content": json.loads(found["Body"].read())}
        except ValueError:
            return {"content": None}

    def create(self, values: Doc) -> Doc:
        body = json.dumps(values["content"]).encode()
        self.aws.change("s3", "put_object", Body=body, ContentType="application/json", **self.address)
        return values

    def update(self, live: Doc, changes: Doc) -> Doc:
        return self.create(changes)
