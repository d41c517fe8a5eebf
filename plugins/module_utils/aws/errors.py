"""What AWS's errors mean, and how a failed call is named."""

from __future__ import annotations

import re
from typing import Any

from ..core.documents import Doc
from ..core.errors import ServiceError

_THROTTLED = re.compile(r"Throttl|RequestLimitExceeded|TooManyRequests|TooManyUpdates|SlowDown")
_NOT_FOUND = re.compile(r"NotFound|NoSuch|^404$", re.IGNORECASE)
_EXISTS = re.compile(r"AlreadyExists|AlreadyOwnedByYou|Duplicate$|ResourceExists|MountTargetConflict")
# The parameters that name what a call acts on, for error messages.
_SUBJECT = re.compile(
    r"(Names?|NamePrefix|Ids?|Arn|ARN|Identifier|Bucket|Path|Url|Resources|CidrBlock|CreationToken|Code)$"
)

# Where a policy must allow another action than the call's own name.
_IAM_ACTIONS = {
    "s3:DeleteBucketLifecycle": "s3:PutLifecycleConfiguration",
    "s3:DeleteObjects": "s3:DeleteObjectVersion",
    "s3:GetBucketEncryption": "s3:GetEncryptionConfiguration",
    "s3:GetBucketLifecycleConfiguration": "s3:GetLifecycleConfiguration",
    "s3:GetPublicAccessBlock": "s3:GetBucketPublicAccessBlock",
    "s3:HeadBucket": "s3:ListBucket",
    "s3:ListObjectVersions": "s3:ListBucketVersions",
    "s3:PutBucketEncryption": "s3:PutEncryptionConfiguration",
    "s3:PutBucketLifecycleConfiguration": "s3:PutLifecycleConfiguration",
    "s3:PutPublicAccessBlock": "s3:PutBucketPublicAccessBlock",
    "s3control:GetPublicAccessBlock": "s3:GetAccountPublicAccessBlock",
    "tagging:GetResources": "tag:GetResources",
}


def not_found(error: ServiceError) -> bool:
    """Tell whether something was not found. Only `gone_codes` tells whether that was the call's own subject."""
    return bool(_NOT_FOUND.search(error.code))


def already_exists(error: ServiceError) -> bool:
    return bool(_EXISTS.search(error.code))


def is_throttling(code: str) -> bool:
    return bool(_THROTTLED.search(code))


def call_name(service_model: Any, operation: str) -> str:
    """Name a call by the prefix of its service's actions. S3 Control signs as S3, and has calls of the same names."""
    return f"{'s3control' if service_model.service_name == 's3control' else service_model.signing_name}:{operation}"


def iam_action(call: str) -> str:
    """Return the action that a policy must allow for a call such as s3:HeadBucket."""
    return _IAM_ACTIONS.get(call, call)


def request_text(action: str, params: Doc, region: str) -> str:
    """Name a call's IAM action and its subject."""
    subjects = [str(value) for key, value in params.items() if _SUBJECT.search(key)]
    filters = [item for key in ("Filters", "Filter", "TagFilters") for item in params.get(key, ())]
    subjects += [f"{item.get('Name', item.get('Key'))}={item.get('Values')}" for item in filters]
    subject = ", ".join(subjects) or f"the account in {region}"
    return f"{iam_action(action)} on {subject}"
