"""Where a started sandbox is noted, and whether it is alive.

A sandbox holds a lock on its record for as long as its process lives. So a record without a lock is a dead sandbox's,
whichever process has its id by now.
"""

import fcntl
import hashlib
import json
import os
import shutil
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from .messages import fail, program, say

_PROJECT_FILES = ("ansible.cfg", "molecule.yml", ".git")
_LOG_LINES = 20


@dataclass
class Record:
    alive: bool
    pid: int = 0
    machine: str = ""
    scratch: str = ""  # holds all its temporary files
    env: dict[str, str] = field(default_factory=dict)  # empty until it is ready


class State:
    """The files of the sandbox with this name, or else of the working directory's project."""

    def __init__(self, name: str | None) -> None:
        if name:
            key, self.title, self._option = f"name-{name}", f"named {name}", f" --name {name}"
        else:
            project = _project()
            key, self.title, self._option = hashlib.sha256(bytes(project)).hexdigest()[:16], f"for {project}", ""
        self._folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "rosette/sandboxes"
        self.path, self.log = self._folder / f"{key}.json", self._folder / f"{key}.log"

    def command(self, action: str) -> str:
        """What the user types to do that with this sandbox."""
        return f"{program()} {action}{self._option}"

    def read(self) -> Record | None:
        if not self.path.exists():
            return None
        with self._alone():
            return self._read()

    def ready(self) -> Record:
        """The record of a sandbox that can be used, or an exit with the reason."""
        record = self.read()
        if record is None:
            fail(f"no sandbox is running {self.title}. Start one with `{self.command('start')}`.")
        if not record.alive:
            fail(f"the sandbox {self.title} has died, and what it held is lost. Run `{self.command('start')}` again.")
        if not record.env:
            fail(f"the sandbox {self.title} is still starting. Wait for `{self.command('start')}` to return.")
        return record

    @contextmanager
    def claimed(self) -> Iterator[Record]:
        """Note this process as the sandbox until the block ends, or exit if another is."""
        with self._alone():
            if (other := self._read()) and other.alive:
                fail(
                    f"a sandbox is already {'running' if other.env else 'starting'} {self.title}, as process "
                    f"{other.pid}. Use it with `{self.command('env')}`, end it with `{self.command('stop')}`, "
                    "or start another with --name."
                )
            if other:
                say(f"the last sandbox {self.title} had died. Starting a new one.")
                self._remove(other)
            # Never closed: `stop` takes the lock's release for the end of the process.
            self._held = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            fcntl.flock(self._held, fcntl.LOCK_EX)
            self.log.touch(0o600)
            record = Record(True, os.getpid(), socket.gethostname(), tempfile.mkdtemp(prefix="rosette-"))
            self._write(record)
        try:
            yield record
        finally:
            shutil.rmtree(record.scratch, ignore_errors=True)
            if self.is_ours():
                with self._alone():
                    self._remove(record)

    def is_ours(self) -> bool:
        """False once someone has deleted the record that this process claimed."""
        return os.fstat(self._held).st_nlink > 0

    def update(self, record: Record) -> None:
        with self._alone():
            self._write(record)

    def remove_if_dead(self) -> None:
        with self._alone():
            if (record := self._read()) and not record.alive:
                self._remove(record)

    def last_messages(self) -> list[str]:
        try:
            return self.log.read_text(errors="replace").splitlines()[-_LOG_LINES:]
        except FileNotFoundError:
            return []

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Let one command at a time look at the records or change them."""
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        self._folder.chmod(0o700)
        with (self._folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _read(self) -> Record | None:
        try:
            with self.path.open() as file:
                alive = is_locked(file)
                try:
                    return Record(**json.load(file) | {"alive": alive})
                except (ValueError, TypeError):  # as after a power cut
                    return Record(alive)
        except FileNotFoundError:
            return None

    def _write(self, record: Record) -> None:
        os.ftruncate(self._held, 0)
        os.pwrite(self._held, json.dumps(vars(record)).encode(), 0)

    def _remove(self, record: Record) -> None:
        if record.scratch:
            shutil.rmtree(record.scratch, ignore_errors=True)
        self.log.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


def is_locked(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def _project() -> Path:
    """The nearest folder that looks like a project's or a molecule scenario's, or else the working directory."""
    here = Path.cwd()
    folders = (here, *here.parents)
    return next((folder for folder in folders if any((folder / name).exists() for name in _PROJECT_FILES)), here)
