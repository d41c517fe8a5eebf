"""The saved plan as JSON. It is a stored format: see docs/stored-formats.md."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from ...module_utils.core.documents import Doc, without_secrets
from ...module_utils.core.impacts import IMPACTS
from ...module_utils.core.plan import Outcome, reviewed, totals
from ..engine.approved_plan import FORMAT

_OF_CHANGE = ("name", "before", "after", "summary")
_REMARKS = ("waits", "undeclared", "kept", "unchecked", "warnings")


def cluster_entry(
    place: Doc, outcome: Outcome, secrets: Collection[str], refused: Sequence[str], spell: Callable[[str], str]
) -> Doc:
    """Describe one cluster's plan. `place` has its name, host, region and account. A refused plan has no changes."""
    changes = [] if refused else reviewed(outcome.changes)
    remarks = {name: getattr(outcome, name) for name in _REMARKS}
    return {
        **place,
        "totals": totals(changes),
        "changes": [
            {
                "action": change.action,
                "kind": change.kind,
                **{key: without_secrets(getattr(change, key), secrets) for key in _OF_CHANGE},
                "impacts": change.impacts,
            }
            for change in changes
        ],
        **{
            name: without_secrets(list(map(spell, texts)), secrets)
            for name, texts in {**remarks, "notes": [*outcome.scheduled, *outcome.notes], "refused": refused}.items()
        },
    }


def document(playbook: str, clusters: Iterable[Doc]) -> Doc:
    entries = list(clusters)
    impacts = Counter(name for entry in entries for change in entry["changes"] for name in change["impacts"])
    return {
        "format": FORMAT,
        "playbook": playbook,
        "totals": {action: sum(entry["totals"][action] for entry in entries) for action in totals(())},
        "impacts": {name: impacts[name] for name in IMPACTS if impacts[name]},
        **_cost([entry.get("cost") for entry in entries]),
        "clusters": entries,
    }


def _cost(estimates: list[Doc | None]) -> Doc:
    if not any(estimates):
        return {}
    from ..cost.totals import fleet_cost

    return {"cost": fleet_cost(estimates)}


def as_text(plan: Doc) -> str:
    """Return the plan as JSON text with no Jinja delimiter in it, which survives being a job's extra variable.

    The document does not: AWX tags each text in it !unsafe, and ansible-core 2.19 then reads "4.20" as a number.
    """
    return re.sub(r"\{(?=[{%#])", r"\\u007b", json.dumps(plan))
