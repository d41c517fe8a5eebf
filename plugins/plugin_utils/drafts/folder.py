"""The inventory folder: one file for each cluster, whose first line tells whether anyone has edited it."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ...module_utils.core.documents import Doc
from ...module_utils.core.errors import Failure, Refused
from ...module_utils.core.names import digest
from ...module_utils.core.problems import blocked
from ..files import replace_file
from .draft import Draft
from .rendering import render

FORMAT = 1

_MARKER = re.compile(r"# rosette\.aws (?P<writer>\w+), format (?P<format>\d{1,9}), checksum (?P<checksum>\w+)")
_CHECKSUM_LENGTH = 16


@dataclass
class File:
    path: Path
    text: str
    before: str | None  # None if there is no file yet
    why_not_ours: str  # why what is there is not ours to replace

    @property
    def changed(self) -> bool:
        return self.text != self.before

    def diff(self) -> Doc:
        # The user may have put a secret in it.
        before = f"(not shown: it {self.why_not_ours})\n" if self.why_not_ours else self.before or ""
        return {"before_header": str(self.path), "after_header": str(self.path), "before": before, "after": self.text}


def plan_files(folder: Path, writer: str, drafts: Iterable[Draft], *, overwrite: bool) -> list[File]:
    """Return the file for each draft, without writing it. Refuse them all if one may not be written."""
    files = []
    for draft in drafts:
        path, body = folder / f"{draft.name}.yml", render(draft)
        marker = f"# rosette.aws {writer}, format {FORMAT}, checksum {digest(body, _CHECKSUM_LENGTH)}"
        before = _read(path)
        files.append(File(path, f"{marker}\n{body}", before, "" if before is None else _why_not_ours(before, writer)))
    if not overwrite and (kept := [file for file in files if file.why_not_ours]):
        raise Refused(
            blocked(
                f"{file.path} {file.why_not_ours}. To replace it and keep a .bak copy, add -e `export_overwrite`=true, "
                "or choose another `export_dir`."
            )
            for file in kept
        )
    return files


def write_file(file: File) -> None:
    """Write the file whole or not at all. Ansible reads neither hidden files nor .bak files as inventory."""
    path = file.path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.why_not_ours:
            backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            shutil.copy2(path, next(backup for backup in backups if not backup.exists()))
        replace_file(path, file.text)
    except OSError as error:
        raise Failure(f"`export_dir`: cannot write {path}: {error.strerror}.") from None


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")  # a checkout's CRLF is no edit
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Failure(f"`export_dir`: cannot use {path}: {error.strerror}.") from None


def _why_not_ours(text: str, writer: str) -> str:
    first, _newline, body = text.partition("\n")
    marker = _MARKER.fullmatch(first)
    if marker is None:
        return "was edited, or not written by this playbook"
    if int(marker["format"]) > FORMAT:
        return "was written by a later release"
    if marker["checksum"] != digest(body, _CHECKSUM_LENGTH):
        return "was edited"
    return "" if marker["writer"] == writer else f"was written by the playbook {marker['writer']}"
