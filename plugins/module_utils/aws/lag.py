"""Which of AWS's errors pass, and how long each is waited out."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator

from ..core.documents import Doc
from ..core.errors import ServiceError
from .errors import is_throttling, not_found

_BUSY = re.compile(r"ConcurrentModification|OperationAborted|IncorrectFileSystemLifeCycleState|PriorRequestNotComplete")
# terraform-provider-aws, internal/service: iam/role.go, iam/instance_profile.go, secretsmanager/secret.go
_LAGGING = (
    "Invalid principal",
    "Invalid IAM Instance Profile",
    "no associated IAM Roles",
    "for deletion",
    "was deleted",
    # It waits for these two after each write, in ec2/vpc_.go and ec2/vpc_internet_gateway.go.
    "requires both enableDnsSupport and enableDnsHostnames",
    "has no internet gateway",
)
# The minutes for a code that passes only for one call, or takes longer to pass there.
_OF_CALL = {
    ("create_alias", "NotFoundException"): 10,  # terraform-provider-aws, kms/alias.go
    ("create_bucket", "OperationAborted"): 20,  # s3/bucket.go: one of that name was deleted just before
    ("create_route", "InvalidParameterException"): 5,  # ec2/vpc_route.go
    ("delete_route", "InvalidParameterException"): 5,
    ("enable_key_rotation", "DisabledException"): 10,  # kms/key.go: the key has only just been enabled
    ("enable_key_rotation", "NotFoundException"): 10,
    ("modify_vpc_endpoint", "OperationInProgress"): 10,  # it is still being made or changed
    ("register_targets", "InvalidTarget"): 10,  # elbv2/target_group_attachment.go: the instance is not yet running
    ("start_instances", "IncorrectInstanceState"): 10,  # it is still stopping
}

_NEW_SECONDS = 120
_NAME = re.compile(r"^(Name|Bucket|RoleName|InstanceProfileName|logGroupName)$")
_ID = re.compile(r"(?<!Owner)(?<!Account)(Id|Arn|ARN)$")


def write_minutes(operation: str, error: ServiceError) -> float:
    """Return the minutes to retry a write. It names what was just read or made, so "not found" is lag."""
    if minutes := _OF_CALL.get((operation, error.code)):
        return minutes
    if not_found(error) or is_throttling(error.code) or error.status == 429:
        return 5
    if _BUSY.search(error.code) or any(text in error.reason for text in _LAGGING):
        return 2
    return 0


class JustMade:
    """What this process has just made. Not all of AWS knows it yet, nor its tags, on which a policy may depend."""

    def __init__(self) -> None:
        self._since: dict[str, float] = {}

    def note(self, params: Doc, answer: Doc) -> None:
        """Note the name in a request, and the ids that only its answer has."""
        ids = {text for key, text in _texts(answer) if _ID.search(key)} - {text for _key, text in _texts(params)}
        names = {value for key, value in params.items() if _NAME.search(key)}
        self._since.update(dict.fromkeys(ids | names, time.monotonic()))

    def minutes(self, params: Doc, error: ServiceError) -> float:
        """Return the minutes to retry a call that names such a thing."""
        if not (error.denied or not_found(error)):
            return 0
        made = [self._since[text] for _key, text in _texts(params) if text in self._since]
        if not made or time.monotonic() - max(made) > _NEW_SECONDS:
            return 0
        # terraform-provider-aws, logs/group.go, gives this denial two minutes.
        return 1 if error.denied and not error.request.startswith("logs:PutRetentionPolicy") else 2


def _texts(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """List the texts in a document, each with its key. Tags are left out: a value may be any thing's name."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, dict):
        for name in (name for name in value if name.lower() != "tags"):
            yield from _texts(value[name], name)
