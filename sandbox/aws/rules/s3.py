"""S3: where a bucket may be made, what it starts with, and whose it is."""

import re
from typing import Any

from moto.s3.models import s3_backends
from werkzeug import Response

from .. import backends
from ..call import Call, Refused
from ..wire import DEFAULT_REGION
from .policies import check_policy
from .registry import check, rule

_PUBLIC_ACCESS_BLOCKS = ("BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets")
_SSE_S3 = {"Rules": [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}, "BucketKeyEnabled": False}]}


def _bucket(call: Call) -> Any:
    """The bucket that the call names, in whichever account it is, or None."""
    name = call.params.get("Bucket")
    if name not in s3_backends.bucket_accounts:
        return None
    _, owner = s3_backends.bucket_accounts[name]
    return backends.backend("s3", owner, call.region).buckets.get(name)


@check("s3")
def owner_is_as_expected(call: Call) -> None:
    expected, bucket = call.params.get("ExpectedBucketOwner"), _bucket(call)
    if expected and bucket and bucket.account_id != expected:
        raise Refused("AccessDenied", "Access Denied", 403)


@check("s3", "PutBucketPolicy")
def policy_is_valid(call: Call) -> None:
    check_policy(call, call.message.http.get_data(as_text=True), "MalformedPolicy")


@check("s3", "PutBucketPolicy")
def account_allows_a_public_policy(call: Call) -> None:
    blocks = call.backend("s3control").public_access_block
    is_public = re.search(r'"Principal":\s*"\*"', call.message.http.get_data(as_text=True))
    if is_public and blocks and blocks.block_public_policy == "true":
        raise Refused("AccessDenied", "Public policies are blocked by the BlockPublicPolicy setting", 403)


@rule("s3", "CreateBucket")
def create_bucket(call: Call) -> Response:
    configuration = call.params.get("CreateBucketConfiguration") or {}
    location = configuration.get("LocationConstraint")
    if location == DEFAULT_REGION:
        raise Refused("InvalidLocationConstraint", "The specified location-constraint is not valid")
    if call.region != DEFAULT_REGION and location != call.region:
        reason = f"The {location or 'unspecified'} location constraint is incompatible with the region's endpoint."
        raise Refused("IllegalLocationConstraintException", reason)
    if not location:
        call.replace_body(b"")  # moto takes a configuration that holds only tags for malformed.
    existed = _bucket(call) is not None
    response = call.proceed()
    if not existed:
        _apply_initial_settings(call.client("s3"), call.params["Bucket"], configuration.get("Tags"))
    return response


def _apply_initial_settings(s3: Any, name: str, tags: list[dict[str, str]] | None) -> None:
    s3.put_bucket_encryption(Bucket=name, ServerSideEncryptionConfiguration=_SSE_S3)
    s3.put_public_access_block(Bucket=name, PublicAccessBlockConfiguration=dict.fromkeys(_PUBLIC_ACCESS_BLOCKS, True))
    if tags:
        s3.put_bucket_tagging(Bucket=name, Tagging={"TagSet": tags})


@rule("s3", "GetObject", "HeadObject", "PutObject", "DeleteObject", "DeleteObjects")
def count_as_tls(call: Call) -> Response | None:
    """The sandbox speaks plain HTTP, so a policy that demands TLS would lock the bucket's owner out."""
    bucket = _bucket(call)
    if bucket is None or b"aws:SecureTransport" not in (bucket.policy or b""):
        return None
    policy, bucket.policy = bucket.policy, None
    try:
        return call.proceed()
    finally:
        bucket.policy = policy
