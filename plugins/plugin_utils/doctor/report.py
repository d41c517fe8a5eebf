"""The doctor's table, for the console and for doctor.md."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...module_utils.core.errors import Failure
from ..engine.judging import judge
from ..files import replace_file
from ..review.markdown import fenced
from .anonymous import Anonymiser
from .check import FAILURE, STATUSES, Check
from .host import Examined
from .plan import AS_IT_SAYS

_WIDTH = 88  # of a finding
_HEADINGS = ("Host", "Status", "Check", "Finding")
_ABOUT = "Ids, names and addresses are replaced, each always by the same placeholder. Read it before you send it."


def judge_together(hosts: Sequence[Examined], spell: Callable[[object], str]) -> None:
    """Add what only the hosts' plans together show, such as a quota that is too small for them all."""
    summaries = [host.summary for host in hosts if host.summary]
    verdicts = judge(summaries, summaries)
    for host in (host for host in hosts if host.host in verdicts):
        texts = map(spell, verdicts[host.host].problems)
        host.checks += [Check(FAILURE, text, AS_IT_SAYS, topic="All hosts") for text in texts]


def table(hosts: Sequence[Examined]) -> list[str]:
    rows = [_HEADINGS, *(row for host in hosts for check in host.checks for row in _rows(host.host, check))]
    widths = [max(len(row[column]) for row in rows) for column in range(len(_HEADINGS))]
    counts = Counter(check.status for host in hosts for check in host.checks)
    total = ", ".join(
        f"{counts[status]} {status}{'s' * (counts[status] != 1 and status != 'ok')}" for status in STATUSES
    )
    return [*("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), f"{total}."]


def _rows(host: str, check: Check) -> Iterator[tuple[str, ...]]:
    paragraphs = [*check.text.splitlines(), check.identity, check.remedy and f"Remedy: {check.remedy}"]
    wrapper = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
    first = (host, check.status.upper() if check.status == FAILURE else check.status, check.topic)
    for number, line in enumerate(line for text in paragraphs for line in wrapper.wrap(text)):
        yield (*(("", "", "") if number else first), line)


def markdown(hosts: Sequence[Examined]) -> str:
    """Render the table with nothing that names the user, their account or their clusters."""
    anonymiser = Anonymiser(name for host in hosts for name in host.names)

    def without_names(check: Check) -> Check:
        if check.is_anonymous:
            return check
        return replace(check, text=anonymiser.text(check.text), remedy=anonymiser.text(check.remedy), identity="")

    shown = [Examined(anonymiser.placeholder(host.host), list(map(without_names, host.checks)), []) for host in hosts]
    return f"# Report of rosette.aws doctor\n\n{_ABOUT}\n\n{fenced(table(shown), 'text')}\n"


def write(text: str, folder: str) -> Path:
    path = Path(folder).expanduser().absolute() / "doctor.md"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, text)
    except OSError as error:
        raise Failure(f"`report_dir`: cannot write the report in {path.parent}: {error.strerror}.") from None
    return path
