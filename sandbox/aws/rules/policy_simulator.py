"""IAM's policy simulator, for identity policies, boundaries and service control policies. No other call obeys them."""

import json
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from ..call import Call, Refused
from .policies import as_list, statements
from .registry import rule

Statement = dict[str, Any]

_EVERYTHING = [{"Effect": "Allow", "Action": "*", "Resource": "*"}]
_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "StringEquals": str.__eq__,
    "Bool": str.__eq__,
    **dict.fromkeys(("StringLike", "ArnEquals", "ArnLike"), fnmatchcase),
}


@rule("iam", "SimulatePrincipalPolicy")
def simulate(call: Call) -> dict[str, Any]:
    identity, boundary = _policies_of(call, call.params["PolicySourceArn"])
    controls = [
        item for policy in call.state.settings.service_control_policies for item in statements(json.dumps(policy))
    ]
    keys = {
        entry["ContextKeyName"].lower(): entry["ContextKeyValues"] for entry in call.params.get("ContextEntries", ())
    }
    layers = (identity, boundary or _EVERYTHING, controls + _EVERYTHING)

    def evaluate(action: str, resource: str) -> dict[str, Any]:
        own, bounded, controlled = (_decision(layer, action, resource, keys) for layer in layers)
        named = (key for item in identity + boundary if _covers(item, action, resource) for key in _keys_of(item))
        result: dict[str, Any] = {
            "EvalResourceName": resource,
            "EvalResourceDecision": _worst([own, bounded, controlled]),
            "MissingContextValues": sorted({key for key in named if key.lower() not in keys}),
        }
        if boundary:
            result["PermissionsBoundaryDecisionDetail"] = {"AllowedByPermissionsBoundary": bounded == "allowed"}
        return result

    def result(action: str) -> dict[str, Any]:
        each = [evaluate(action, resource) for resource in call.params.get("ResourceArns") or ["*"]]
        is_controlled = all(_decision(layers[-1], action, item["EvalResourceName"], keys) == "allowed" for item in each)
        return {
            "EvalActionName": action,
            "EvalDecision": _worst([item["EvalResourceDecision"] for item in each]),
            "ResourceSpecificResults": each,
            **({"OrganizationsDecisionDetail": {"AllowedByOrganizations": is_controlled}} if controls else {}),
        }

    return {"EvaluationResults": list(map(result, call.params["ActionNames"])), "IsTruncated": False}


def _policies_of(call: Call, arn: str) -> tuple[list[Statement], list[Statement]]:
    """Return the statements of a principal's own policies, and those of its boundary."""
    iam = call.backend("iam")

    def of_managed(policy_arn: str) -> list[Statement]:
        versions = iam.managed_policies[policy_arn].versions
        return statements(next(version.document for version in versions if version.is_default))

    found = next((item for item in (*iam.roles.values(), *iam.users.values()) if item.arn == arn), None)
    if found is None and arn == call.client("sts").get_caller_identity()["Arn"]:
        return _EVERYTHING, []  # the sandbox's own keys belong to no user, and may do anything
    if found is None:
        raise Refused("NoSuchEntity", f"The principal {arn} cannot be found.", 404)
    inline = [item for document in found.policies.values() for item in statements(document)]
    boundary = getattr(found, "permissions_boundary_arn", None)
    return inline + [item for attached in found.managed_policies for item in of_managed(attached)], of_managed(
        boundary
    ) if boundary else []


def _decision(policy: list[Statement], action: str, resource: str, keys: dict[str, list[str]]) -> str:
    effects = {item["Effect"] for item in policy if _covers(item, action, resource) and _conditions_hold(item, keys)}
    return "explicitDeny" if "Deny" in effects else "allowed" if effects else "implicitDeny"


def _worst(decisions: list[str]) -> str:
    return next(decision for decision in ("explicitDeny", "implicitDeny", "allowed") if decision in decisions)


def _covers(statement: Statement, action: str, resource: str) -> bool:
    def names(element: str, value: str, spelt: Callable[[str], str]) -> bool:
        patterns = as_list(statement.get(element, statement.get(f"Not{element}")))
        return any(fnmatchcase(spelt(value), spelt(pattern)) for pattern in patterns) == (element in statement)

    return names("Action", action, str.lower) and names("Resource", resource, str)


def _keys_of(statement: Statement) -> Iterator[str]:
    return (key for tests in statement.get("Condition", {}).values() for key in tests)


def _conditions_hold(statement: Statement, keys: dict[str, list[str]]) -> bool:
    return all(
        _holds(
            operator,
            keys.get(key.lower()),
            [str(item).lower() if isinstance(item, bool) else item for item in as_list(wanted)],
        )
        for operator, tests in statement.get("Condition", {}).items()
        for key, wanted in tests.items()
    )


def _holds(operator: str, values: list[str] | None, wanted: list[str]) -> bool:
    quantifier, _colon, name = operator.rpartition(":")
    if name == "Null":
        return (values is None) == (wanted == ["true"])
    is_negated = "Not" in name
    if values is None:
        return name.endswith("IfExists") or quantifier == "ForAllValues" or (is_negated and not quantifier)
    compare = _COMPARISONS[name.replace("Not", "").removesuffix("IfExists")]
    matching = (any(compare(value, pattern) for pattern in wanted) != is_negated for value in values)
    return all(matching) if quantifier == "ForAllValues" else any(matching)
