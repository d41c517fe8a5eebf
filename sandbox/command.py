"""Runs a command as a shell would: same terminal, same signals, same exit status."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .messages import say

_RELAYED = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP)
_FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)


def run_command(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Wait for the command whatever the signal, so that it can still use the sandbox while it cleans up."""
    process: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def relay(number: int, frame: object) -> None:
        if process is None:
            early.append(number)
        # A terminal signals its whole foreground group, and a second Ctrl-C would cut the clean-up short.
        elif number not in _FROM_KEYBOARD or not _in_foreground():
            process.send_signal(number)

    # Installed first: a signal just after the start must not end the sandbox and orphan the command.
    previous = {number: signal.signal(number, relay) for number in _RELAYED}
    try:
        process = subprocess.Popen(command, env=environment)
        for received in early:
            process.send_signal(received)
        status = process.wait()
    except OSError as error:
        say(f"cannot run {command[0]}: {error.strerror}")
        return 127 if isinstance(error, FileNotFoundError) else 126
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    return 128 - status if status < 0 else status


def _in_foreground() -> bool:
    try:
        with Path("/dev/tty").open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
