"""One host's share of an audit: its cluster, and each wider scan that no other host has claimed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import MissingLibrary
from ...module_utils.core.plan import Outcome
from ..controller import masked
from ..engine.execution import Execution
from ..rosa.known import RosaContext
from ..variables.inputs import Inputs
from . import cluster, organization, region
from .ours import Ours
from .procedure import AUDIT


def audit_host(
    inputs: Inputs, claim: Callable[[str], bool], run_on_delegate: Callable[[str, Doc], Doc] | None = None
) -> Doc:
    """Audit one host. `claim` is true for the first host that asks with a key. Only a missing library raises."""
    ours = Ours()
    execution = Execution(ours.watching(AUDIT), inputs.options, check_mode=True)
    context = execution.context
    context.run_on_delegate = run_on_delegate
    try:
        entry = cluster.inspect(execution, inputs, ours)
    except MissingLibrary:
        raise
    except Exception as error:  # an answer that nobody foresaw must not cost the fleet its report
        entry = cluster.entry(inputs, Outcome(errors=[_unexpected(error)]), secrets=context.secrets)
    scans, wanted = [], list(_scopes(execution))
    for kind, title, scan in wanted:
        if claim(f"{title} {context.ocm.login.url} {dig(execution.outputs, 'ocm_login.organization')}"):
            try:
                found = scan(context)
            except Exception as error:
                found = {"errors": [_unexpected(error)]}
            errors = [f"{title}: {inputs.spell(text)}" for text in found["errors"]]
            shown = masked(errors, inputs.secrets | context.secrets)
            scans.append({**found, "kind": kind, "title": title, "errors": shown})
    return {
        "cluster": entry,
        "scans": scans,
        "is_covered": any(kind == "region" for kind, *_rest in wanted),
        "borrows": [context.options[key] for key in ("oidc_config_id", "base_dns_domain") if context.options.get(key)],
    }


def _scopes(execution: Execution) -> Iterator[tuple[str, str, Callable[[RosaContext], Doc]]]:
    account, owner = dig(execution.outputs, "aws_login.account"), dig(execution.outputs, "ocm_login.organization")
    if owner:
        yield "organization", f"Red Hat organisation {owner}", organization.scan
    if owner and account:
        yield "region", f"Account {account}, {execution.context.options['region']}", region.scan


def _unexpected(error: Exception) -> str:
    return f"The audit stopped on {type(error).__name__}: {error}"
