"""`start` and `stop`: a sandbox in a process of its own, which outlives the command that started it."""

import argparse
import os
import signal
import socket
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import IO, NoReturn

from .exports import allow_blank_profile
from .launch import launched
from .messages import fail, say
from .state import State, is_locked

_ENDING = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP)
_STOP_SECONDS = 20


def start(options: argparse.Namespace) -> int:
    state = State(options.name)
    # Where the caller closed a standard stream, a file of ours would get its number, and be replaced with it.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    answer, ready = os.pipe()
    # Held back until each side of the fork has its handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING)
    pid = os.fork()
    if pid == 0:
        os.close(answer)
        _be_the_sandbox(state, options, ready)
    os.close(ready)
    received: list[int] = []

    def relay(number: int, frame: object) -> None:
        received.append(number)
        with suppress(ProcessLookupError):
            os.kill(pid, number)

    for number in _ENDING:
        signal.signal(number, relay)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING)
    if os.read(answer, 1) and not received:
        say(f"started {state.title}, as process {pid}. Its messages go to {state.log}.")
        say(f'use it with `eval "$({state.command("env")})"`, and end it with `{state.command("stop")}`.')
        return 0
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if status < 0:
        state.remove_if_dead()
        status = 128 - status
    if status > 128:
        say(f"the start was ended by {signal.Signals(status - 128).name}, and nothing is left running.")
    return status or 1


def stop(options: argparse.Namespace) -> int:
    """Succeeds whenever no sandbox is left, so that a clean-up step can always run it."""
    state = State(options.name)
    record = state.read()
    if record is None:
        say(f"no sandbox is running {state.title}, so there is nothing to stop.")
        return 0
    for line in state.last_messages():
        print(line, file=sys.stderr)
    if record.alive:
        # A home folder can be shared, and the process id means nothing here.
        if record.machine != socket.gethostname() or record.pid <= 0:
            fail(f"the sandbox {state.title} was not started on this machine. Stop it where it was: see {state.path}.")
        with suppress(FileNotFoundError, ProcessLookupError), state.path.open() as file:
            if not (_ends(file, record.pid, signal.SIGTERM) or _ends(file, record.pid, signal.SIGKILL)):
                fail(f"process {record.pid}, the sandbox {state.title}, does not end.")
    state.remove_if_dead()
    say(f"stopped the sandbox {state.title}." if record.alive else f"the sandbox {state.title} had died. Cleaned up.")
    return 0


def _ends(record_file: IO[str], pid: int, number: signal.Signals) -> bool:
    if is_locked(record_file):
        os.kill(pid, number)
    deadline = time.monotonic() + _STOP_SECONDS
    while is_locked(record_file):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _be_the_sandbox(state: State, options: argparse.Namespace, ready: int) -> NoReturn:
    status = 1
    try:
        _serve(state, options, ready)
    except SystemExit as ending:
        if isinstance(ending.code, int):
            status = ending.code
        else:
            print(ending.code, file=sys.stderr)
    except BrokenPipeError:
        pass  # `start` was killed, so nobody knows of this sandbox.
    except OSError as error:
        say(f"cannot start: {error}")
    except BaseException:
        traceback.print_exc()
    finally:
        # An interrupted start can leave a server's threads, for which an ordinary exit would wait.
        os._exit(status)


def _serve(state: State, options: argparse.Namespace, ready: int) -> None:
    def end(number: int, frame: object) -> None:
        for other in _ENDING:  # A second signal must not cut the clean-up short.
            signal.signal(other, lambda *_: None)
        sys.exit(128 + number)

    with state.claimed() as record:
        for number in _ENDING:
            signal.signal(number, end)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING)
        tempfile.tempdir = record.scratch
        with launched(options) as box:
            allow_blank_profile(box.env)
            record.env = box.env
            state.update(record)
            _detach(state.log)
            os.write(ready, b".")
            # Without its record, no command could find this sandbox to stop it.
            while state.is_ours():
                time.sleep(1)


def _detach(log: Path) -> None:
    """Leave the caller's terminal, which until now has shown the start's messages and could interrupt it."""
    print(end="", flush=True)
    os.setsid()
    with Path(os.devnull).open() as nothing, log.open("a") as messages:
        for source, descriptor in ((nothing, 0), (messages, 1), (messages, 2)):
            os.dup2(source.fileno(), descriptor)
    # Whoever reads a pipe that the caller passed on would wait for as long as we held it.
    for descriptor in [int(path.name) for path in Path("/dev/fd").iterdir()]:
        with suppress(OSError):
            if descriptor > 2 and os.get_inheritable(descriptor):
                os.close(descriptor)
