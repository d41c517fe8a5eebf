"""What IAM, KMS and S3 all check in a policy that names principals."""

import json
import re
from typing import Any

from ..call import Call, Refused
from .visibility import is_hidden


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def statements(document: str) -> list[dict[str, Any]]:
    """The statements of a policy, or none when it is not one."""
    try:
        found = as_list(json.loads(document)["Statement"])
    except (ValueError, KeyError, TypeError):
        return []
    return found if all(isinstance(statement, dict) for statement in found) else []


def check_policy(call: Call, document: str, code: str) -> None:
    """Refuse with `code` what is not a policy, or names a role that the caller's account lacks."""
    if not statements(document):
        raise Refused(code, "The policy is not a JSON document with statements")
    local_role = re.compile(rf"arn:[\w-]+:iam::{call.account}:role/")
    roles = {role.arn for role in call.backend("iam").roles.values()}
    for statement in statements(document):
        principal = statement.get("Principal")
        for arn in as_list(principal.get("AWS", [])) if isinstance(principal, dict) else []:
            if local_role.match(str(arn)) and (arn not in roles or is_hidden(call, "CreateRole", arn)):
                raise Refused(code, f'Invalid principal in policy: "AWS":"{arn}"')
