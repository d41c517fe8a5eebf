"""The shapes of AWS's and OCM's values, as limits that several tables use."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from ipaddress import IPv4Network
from typing import Any

from ..aws.policy import listed
from ..core.limits import Limit, between, each, matches
from ..core.quoting import shown
from ..ocm.versions import VERSION

_TAG_TEXT = re.compile(r"[\w .:/=+@-]+")  # rosa CLI, pkg/aws/helpers.go
# AWS's, ours, and those that OCM sets itself.
_RESERVED_TAGS = ("aws:", "rosette:", "kubernetes.io/cluster/", "api.openshift.com/")
_RESERVED_KEYS = ("Name", "red-hat-managed", "red-hat-clustertype")
_MAX_TAGS = 25  # HyperShift, api/hypershift/v1beta1/aws.go: OpenShift keeps the other half of AWS's 50

_POLICY_VERSIONS = ("2012-10-17", "2008-10-17")
_MAX_INLINE_POLICY = 10240  # without white space
_STATEMENT_KEYS = {"Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Condition"}
_POLICY_VALUES = {"Action": (r"\*|[^:]+:[^:]+", "SERVICE:ACTION"), "Resource": (r"(?s)\*|arn:.+", "an ARN")}


def arn(service: str, resource: str) -> Limit:
    pattern = rf"arn:aws[\w-]*:{service}:[\w-]*:(\d{{12}}|aws):{resource}/\S+"
    return matches(pattern, f"the ARN of a {service} {resource}")


def url_login(url: str) -> Iterator[str]:
    """Demand a proxy's login that every parser reads alike. The rosa CLI refuses the same slips."""
    login = url.partition("://")[2].rpartition("@")[0]
    if re.search(r"[/?#\[\]\s]", login):
        yield "its user name or password has one of /?#[] or a space. Write those percent-encoded, as %2F for /."


def is_cidr(text: str) -> bool:
    try:
        return str(IPv4Network(text)) == text
    except ValueError:
        return False


def cidr(widest: int = 0, narrowest: int = 32) -> Limit:
    def check(text: str) -> Iterator[str]:
        if not is_cidr(text):
            yield f"{shown(text)} must be an IPv4 network such as 10.0.0.0/16, with no host bits set."
        elif not widest <= IPv4Network(text).prefixlen <= narrowest:
            yield f"{text} must be from /{widest} to /{narrowest}."

    return each(check)


@each
def version(text: str) -> Iterator[str]:
    if not VERSION.fullmatch(text):
        yield f'{shown(text)} must be a version such as "4.20" or "4.20.8".'
    elif re.fullmatch(r"4\.\d", text):
        yield f'{text} is what YAML makes of {text}0 without quotes. Write "{text}0".'


def aws_tags(tags: Mapping[str, Any]) -> Iterator[str]:
    if len(tags) > _MAX_TAGS:
        yield f"at most {_MAX_TAGS} are allowed, not {len(tags)}."
    for key, value in tags.items():
        is_text = isinstance(value, str) and _TAG_TEXT.fullmatch(key) and _TAG_TEXT.fullmatch(value)
        if key.lower().startswith(_RESERVED_TAGS) or key in _RESERVED_KEYS:
            yield f"the key {shown(key)} is reserved."
        elif not (is_text and len(key) <= 128 and len(value) <= 256):
            wanted = "text of letters, digits, spaces and _.:/=+-@, and not empty"
            yield f"{shown(key)} and its value, {shown(value)}, must be {wanted}, of up to 128 and 256 characters."


ACCOUNT_ID = matches(r"\d{12}", "12 digits, in quotes")
MINUTES = between(0.001)


def role_policy(policy: Mapping[str, Any]) -> Iterator[str]:
    """Demand what IAM's policy grammar and its quotas demand of a role's inline policy."""
    if not policy:
        return
    if unknown := sorted(map(str, policy.keys() - {"Version", "Id", "Statement"})):
        yield f"a policy has Version and Statement, and no {shown(unknown[0])}."
    if policy.get("Version", _POLICY_VERSIONS[0]) not in _POLICY_VERSIONS:
        yield f'its Version must be "{_POLICY_VERSIONS[0]}".'
    if (size := len(re.sub(r"\s", "", json.dumps(policy, default=str)))) > _MAX_INLINE_POLICY:
        yield f"has {size} characters, and IAM takes {_MAX_INLINE_POLICY}. Put some in a managed policy."
    statements = policy.get("Statement")
    if not statements:
        yield "needs a Statement."
    for number, statement in enumerate(listed(statements or None), 1):
        yield from (f"statement {number} {fault}." for fault in _statement_faults(statement))


def _statement_faults(statement: object) -> Iterator[str]:
    if not isinstance(statement, Mapping):
        yield "must be a map"
        return
    for key in sorted(map(str, statement.keys() - _STATEMENT_KEYS)):
        yield f"cannot have {shown(key)} in a role's policy"
    if statement.get("Effect") not in ("Allow", "Deny"):
        yield "needs Effect, as Allow or Deny"
    for key in ("Action", "Resource"):
        given = [listed(statement[name]) for name in (key, f"Not{key}") if name in statement]
        if len(given) != 1 or not given[0] or not all(isinstance(text, str) for text in given[0]):
            yield f"needs either {key} or Not{key}, as text or a list of texts"
        elif wrong := [text for text in given[0] if not re.fullmatch(_POLICY_VALUES[key][0], text)]:
            yield f"has the {key} {shown(wrong[0])}, which must be * or {_POLICY_VALUES[key][1]}"
    condition = statement.get("Condition", {})
    if not (isinstance(condition, Mapping) and all(isinstance(keys, Mapping) for keys in condition.values())):
        yield "must have its Condition as a map of operators, each with a map of keys"
