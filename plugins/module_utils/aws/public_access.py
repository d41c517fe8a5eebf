"""Block Public Access for a whole account, which outranks each bucket's own."""

from __future__ import annotations

from ..core.documents import dig
from .session import Aws


def blocks_on_public_policies(aws: Aws) -> list[str]:
    """List the account's settings that keep a bucket's policy from making it public. A denial is raised."""
    found = aws.find("s3control", "get_public_access_block", AccountId=aws.caller.account)
    settings = dig(found, "PublicAccessBlockConfiguration") or {}
    return [name for name in ("BlockPublicPolicy", "RestrictPublicBuckets") if settings.get(name)]
