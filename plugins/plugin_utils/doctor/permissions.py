"""Whether the builder's IAM policies allow what the plan needs, as IAM's simulator tells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...module_utils.aws.role import Role
from ...module_utils.aws.session import Aws
from ...module_utils.aws.tags import Owner
from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import ServiceError
from ...module_utils.core.parallel import each
from .check import Check, failure, not_checked, ok, warning
from .needs import Need

_AT_ONCE = 4  # IAM's rate limit is low
# Keys that a real request has only if `needs` gives them, so that their absence leaves no doubt.
_GIVEN_KEYS = (
    *("aws:requesttag/", "aws:resourcetag/", "aws:tagkeys", "ec2:createaction", "kms:viaservice"),
    *("iam:awsservicename", "iam:passedtoservice", "iam:permissionsboundary"),
)
# By cause: what denies, and the remedy.
_DENIALS = {
    "organization": ("A service control policy denies", "Ask the organisation's administrator to allow them."),
    "boundary": ("The permissions boundary does not allow", "Add them to the boundary."),
    "explicitDeny": ("A policy denies", "Find the Deny statement, and exempt the builder from it."),
    "implicitDeny": (
        "No policy allows",
        "Attach those of docs/permissions.md. If another identity will build, name it in `doctor_principal_arn`.",
    ),
}


@dataclass(frozen=True)
class _Result:
    need: Need
    denial: str | None  # a key of _DENIALS
    unknown_keys: frozenset[str]


def checks(owner: Owner, principal: str, needs: Iterable[Need]) -> Iterator[Check]:
    """Simulate each action for the user or role that `principal` names."""
    aws, kind = owner.aws, principal.split(":", 5)[-1].partition("/")[0]
    if kind not in ("user", "role", "assumed-role") or principal.split(":")[4] != aws.caller.account:
        yield not_checked(
            f"IAM simulates only the users and roles of this account, and {principal} is none.",
            "Name the builder's role in `doctor_principal_arn`.",
        )
        return
    if kind == "assumed-role":  # a session's ARN lacks the role's path
        principal = dig(Role(owner, principal.split("/")[1], "builder").read(), "Arn") or principal
    groups, results = _grouped(needs), list[_Result]()
    try:
        for start in range(0, len(groups), _AT_ONCE):
            results += each(lambda group: _simulate(aws, principal, group), groups[start : start + _AT_ONCE])
    except ServiceError as error:
        if error.code != "NoSuchEntity":
            raise
        yield failure(f"{principal} does not exist.", "Correct `doctor_principal_arn`.")
        return
    yield from _verdicts(results, principal)


def _grouped(needs: Iterable[Need]) -> list[list[Need]]:
    """Put together what one call can ask. The simulator refuses some actions side by side, so each has its own."""
    groups = defaultdict(list)
    for need in needs:
        own_keys = sorted((key, str(value)) for key, value in need.keys.items() if not key.startswith("aws:"))
        place = (need.resource == "*", any(key.endswith("/rosette:cluster") for key in need.keys))
        groups[need.action, need.is_certain, place, *own_keys].append(need)
    return list(groups.values())


def _simulate(aws: Aws, principal: str, group: list[Need]) -> _Result:
    need, resources = group[0], sorted({need.resource for need in group})
    entries = [
        {
            "ContextKeyName": key,
            "ContextKeyType": "stringList" if isinstance(value, list) else "string",
            "ContextKeyValues": value if isinstance(value, list) else [value],
        }
        for key, value in {"aws:RequestedRegion": _region(aws, need.action), **need.keys}.items()
    ]
    question = {"PolicySourceArn": principal, "ActionNames": [need.action], "ResourceArns": resources}
    found = aws.items("iam", "simulate_principal_policy", "EvaluationResults", ContextEntries=entries, **question)
    found += [item for result in found for item in result.get("ResourceSpecificResults", ())]
    missing = (key for item in found for key in item.get("MissingContextValues", ()))
    unknown = frozenset(key for key in missing if not key.lower().startswith(_GIVEN_KEYS))
    return _Result(need, _denial(found), unknown)


def _region(aws: Aws, action: str) -> str:
    """Return the region that AWS sees. A global service has its one endpoint in the partition's first region."""
    first = "us-gov-west-1" if aws.caller.partition == "aws-us-gov" else "us-east-1"
    return first if action.startswith(("iam:", "route53:")) else aws.region


def _denial(results: list[Doc]) -> str | None:
    decisions = {item.get("EvalDecision") or item["EvalResourceDecision"] for item in results}
    if decisions == {"allowed"}:
        return None
    if any(dig(item, "OrganizationsDecisionDetail.AllowedByOrganizations") is False for item in results):
        return "organization"
    if any(dig(item, "PermissionsBoundaryDecisionDetail.AllowedByPermissionsBoundary") is False for item in results):
        return "boundary"
    return "explicitDeny" if "explicitDeny" in decisions else "implicitDeny"


def _verdicts(results: list[_Result], principal: str) -> Iterator[Check]:
    def named(some: Iterable[_Result]) -> str:
        return ", ".join(sorted({result.need.action for result in some}))

    decided = [result for result in results if not result.unknown_keys]
    for cause, (who, remedy) in _DENIALS.items():
        denied = [result for result in decided if result.denial == cause]
        if certain := named(result for result in denied if result.need.is_certain):
            yield failure(f"{who} {certain}", remedy)
        if possible := named(result for result in denied if not result.need.is_certain):
            yield warning(f"{who} these, which the run may do without: {possible}", remedy)
    if undecided := [result for result in results if result.unknown_keys]:
        keys = ", ".join(sorted({key for result in undecided for key in result.unknown_keys}))
        yield not_checked(
            f"the policies make these depend on {keys}: {named(undecided)}",
            "See that the builder's requests meet those conditions.",
        )
    if not results:
        yield ok("The plan needs no write.", principal)
    elif not undecided and not any(result.denial for result in results):
        yield ok(f"All {len({result.need.action for result in results})} actions of the plan are allowed.", principal)
