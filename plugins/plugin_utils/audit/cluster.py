"""One cluster's entry in the report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.plan import Change, Outcome
from ...module_utils.ocm.versions import pools_behind
from ..controller import masked
from ..engine.execution import Execution
from ..variables.inputs import Inputs
from ..variables.playbook_tables import FINDINGS
from .foreign import Access, examine
from .ours import Ours
from .procedure import noting

STATUSES = (*FINDINGS, "clean")

_PRESENCE = {"create": ("present", "missing"), "delete": ("absent", "present")}


def inspect(execution: Execution, inputs: Inputs, ours: Ours) -> Doc:
    problems = execution.plan(inputs.problems)
    outcome, outputs = execution.outcome(), execution.outputs
    outcome.problems[:0] = problems
    outcome.warnings += execution.context.deprecations()
    asleep = bool(dig(outputs, "audit_sleep.asleep"))
    if not execution.results:
        outcome.errors.append("Nothing was read, since the cluster's name or region is unusable.")
    postponed = (result.postponed for result in execution.results.values() if result.postponed)
    outcome.unchecked += [f"what site leaves for later, because {reason}" for reason in dict.fromkeys(postponed)]
    live = outputs.get("audit_cluster")
    if live == {} and dig(outputs, "audit_sleep.scaled_down"):  # site looks no further than the sleep
        outcome.blocked.append(Change("create", "cluster", inputs.options["cluster_name"]))
    return entry(
        inputs,
        outcome,
        secrets=execution.context.secrets,
        account=dig(outputs, "aws_login.account"),
        live={**live, "pools": dig(outputs, "audit_pools.pools")} if live else None,
        asleep=asleep,
        access=_access(execution, ours, asleep=asleep),
    )


def _access(execution: Execution, ours: Ours, *, asleep: bool) -> Access:
    errors = ours.plan_as_awake(execution.context) if asleep else []
    if "aws_login" in execution.outputs:
        with noting(errors):
            ours.complete(execution)
    access = examine(ours.found.values())
    known = execution.outcome().errors
    access.unchecked += [
        f"foreign rules and policies on some resources: {text}" for text in errors if text not in known
    ]
    return access


def entry(
    inputs: Inputs,
    outcome: Outcome,
    *,
    secrets: set[str],
    account: str | None = None,
    live: Doc | None = None,
    asleep: bool = False,
    access: Access | None = None,
) -> Doc:
    def told(texts: Iterable[object]) -> Any:
        return masked([inputs.spell(text) for text in dict.fromkeys(texts)], inputs.secrets | secrets)

    access = access or Access()
    unchecked = [*outcome.unchecked, *access.unchecked]
    drift = [
        *(row for change in outcome.blocked for row in _rows(change, mendable=False)),
        *(row for change in outcome.changes for row in _rows(change, mendable=True)),
    ]
    end_of_life = dig(live, "end_of_life")
    versions = {pool["name"]: pool["version"] for pool in dig(live, "pools") or ()}
    behind = pools_behind(versions, dig(live, "version"))
    found = {
        "unreadable": outcome.errors,
        "drift": drift,
        "refused": outcome.problems,
        "exposed": any(row["exposed"] for row in access.rows),
        "end_of_life": end_of_life and end_of_life <= datetime.now(UTC).date().isoformat(),
        "asleep": asleep,
        "incomplete": unchecked,
        "waiting": outcome.waits,
        "undeclared": outcome.undeclared,
        "workers_behind": behind,
    }
    findings = [finding for finding in FINDINGS if found[finding]]
    for pool in dig(live, "pools") or ():
        pool["status"] = _pool_status(f"machine pool {pool['name']}", drift, outcome.undeclared_resources)
    for row in drift:
        row |= masked({side: row[side] for side in ("declared", "live")}, inputs.secrets | secrets)
    return {
        "name": inputs.options["cluster_name"],
        "region": inputs.options.get("region"),
        "aws_account_id": account,
        "status": findings[0] if findings else "clean",
        "findings": findings,
        "live": live,
        "drift": drift,
        "foreign": [{**row, "what": masked(row["what"], inputs.secrets | secrets)} for row in access.rows],
        "errors": told(outcome.errors),
        "problems": told(outcome.problems),
        "unchecked": told(unchecked),
        "foreign_unchecked": told(access.unchecked),
        "under_way": told(outcome.waits),
        "undeclared": told(outcome.undeclared),
        "workers_behind": [behind] if behind else [],
        "kept": told(outcome.kept),
        "warnings": told(outcome.warnings),
    }


def _rows(change: Change, *, mendable: bool) -> Iterator[Doc]:
    """Yield a change's rows of drift. A field of None stands for the resource as a whole."""

    def row(field: str | None, declared: Any, live: Any) -> Doc:
        resource = f"{change.kind} {change.name}"
        return {"resource": resource, "field": field, "declared": declared, "live": live, "mendable": mendable}

    if change.action in _PRESENCE:
        yield row(None, *_PRESENCE[change.action])
        return
    for field, declared in change.after.items():
        live = change.before.get(field)
        if field == "tags" and isinstance(declared, Mapping):  # the other tags are not drift, and would bury these
            differing = (key for key in declared if (live or {}).get(key) != declared[key])
            yield from (row(f"tags.{key}", declared[key], (live or {}).get(key)) for key in differing)
        else:
            yield row(field, declared, live)


def _pool_status(resource: str, drift: list[Doc], undeclared: list[str]) -> str | None:
    if any(row["resource"] == resource for row in drift):
        return "drift"
    return "undeclared" if resource in undeclared else None
