"""The saved plan as Markdown for a pull request. What a user or a service wrote stands only in code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...module_utils.core.documents import Doc

FIRST_LINE = "<!-- rosette.aws plan -->"


def markdown(plan: Doc, reports: Sequence[Sequence[str]], table: Sequence[str] = ()) -> str:
    """Render the plan. `reports` are its clusters' as the console shows them, and `table` is one for the fleet."""
    clusters = plan["clusters"]
    blocks = [f"{FIRST_LINE}\n# Plan of {_code(plan['playbook'])}", *_impacts(plan), _totals(plan)]
    if "cost" in plan:
        from ..cost.text import headline

        blocks.append(headline(plan["cost"]))
    if refused := [entry["name"] for entry in clusters if entry["refused"]]:
        blocks.append(f"**Refused, so nothing in it can be approved:** {', '.join(map(_code, refused))}")
    if table:
        blocks.append(fenced(table, "text"))
    for entry, report in zip(clusters, reports, strict=True):
        place = ", ".join(_code(entry[key]) for key in ("aws_account_id", "region") if entry[key])
        # In a diff, a line's first character gives its colour.
        lines = [line.removeprefix("  ") for text in report for line in text.splitlines()]
        blocks += [f"## {_code(entry['name'])}", place, fenced(lines, "text" if entry["refused"] else "diff")]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _impacts(plan: Doc) -> Iterator[str]:
    rows = [
        f"| **{impact}** | {_cell(entry['name'])} | {_cell('{action} {kind} {name}'.format(**change))} |"
        for impact in plan["impacts"]
        for entry in plan["clusters"]
        for change in entry["changes"]
        if impact in change["impacts"]
    ]
    if rows:
        yield "\n".join(["| Impact | Cluster | Change |", "|---|---|---|", *rows])


def _totals(plan: Doc) -> str:
    changing, count = sum(bool(entry["changes"]) for entry in plan["clusters"]), len(plan["clusters"])
    if not changing:
        return "**No changes.**"
    totals = "**{create} to create, {update} to change, {delete} to delete**".format(**plan["totals"])
    return f"{totals}, in {changing} of {count} cluster{'s' * (count > 1)}.{'' if plan['impacts'] else ' No impacts.'}"


def _code(text: str) -> str:
    text = " ".join(text.split())
    ticks = "`" * (_longest_ticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _cell(text: str) -> str:
    # A table is cut at each pipe before code is looked for, and a backslash before one would undo its escape.
    return _code(re.sub(r"(\\*)\|", lambda found: found[1] * 2 + "\\|", text))


def fenced(lines: Sequence[str], language: str) -> str:
    text = "\n".join(lines)
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
