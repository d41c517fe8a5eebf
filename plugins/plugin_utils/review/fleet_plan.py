"""Gathering the hosts' plans, each made in a worker of its own, into one saved plan."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ...module_utils.core.documents import Doc
from ..engine.run_files import RunFiles, locked
from .document import document
from .files import write_plan
from .markdown import markdown


@dataclass
class HostPlan:
    entry: Doc  # as the document has it
    report: list[str]
    plan_file: str | None
    fails_on_changes: bool


class FleetPlan:
    def __init__(self, play_id: str, hosts: Sequence[str], files: RunFiles | None = None) -> None:
        self._play_id, self._hosts, self._files = play_id, hosts, files or RunFiles("reviews")

    def add(self, host: str, plan: HostPlan) -> None:
        self._files.save(f"{self._play_id} {host}", asdict(plan))

    def of(self, host: str) -> HostPlan | None:
        saved = self._files.load(f"{self._play_id} {host}")
        return HostPlan(**saved) if saved else None

    def lines(self, *, with_names: bool) -> list[str]:
        """Return the hosts' plans so far as the console shows them, each after its cluster's name if asked for."""
        lines = []
        for plan in filter(None, map(self.of, self._hosts)):
            lines += [f"Plan for {plan.entry['name']}:"] if with_names else []
            lines += [line for text in plan.report for line in text.splitlines()]
        return lines

    def save(self, playbook: str, table: Sequence[str] = ()) -> tuple[Doc | None, list[Path]]:
        """Write each file with the hosts that name it so far. Returns the plan of them all, and the files."""
        with locked(self._files.lock_path(self._play_id)):
            plans = [plan for plan in map(self.of, self._hosts) if plan and plan.plan_file]
            written = []
            for path in dict.fromkeys(str(plan.plan_file) for plan in plans):
                its = [plan for plan in plans if plan.plan_file == path]
                whole = document(playbook, (plan.entry for plan in its))
                written += write_plan(path, whole, markdown(whole, [plan.report for plan in its], table))
        return document(playbook, (plan.entry for plan in plans)) if plans else None, written
