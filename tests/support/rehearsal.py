"""A rehearsal of variables that need no reading, in this process, and a loopback port that nothing may call."""

import contextlib
import os
import select
import socket
from unittest.mock import patch

from sandbox.rehearsal.hosts import Host
from sandbox.rehearsal.notes import Notes
from sandbox.rehearsal.preparation import confined, furnish


@contextlib.contextmanager
def rehearsed(box, inventory, prefix="rosa_"):
    """Yields what the sandbox says. Variables are given without their prefix."""
    notes = Notes()
    hosts = [
        Host(name, prefix, {prefix + key: value for key, value in options.items()}, notes)
        for name, options in inventory.items()
    ]
    with confined(box):
        furnish(box, hosts, notes)
        with patch.dict(os.environ, {**box.env, "ROSETTE_POLL_SECONDS": "0.02"}):
            yield "\n".join(notes.sections())


class Decoy(socket.socket):
    """Stands for a tunnel to a real service."""

    def __init__(self):
        super().__init__()
        self.bind(("127.0.0.1", 0))
        self.listen(64)
        self.port = self.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def was_called(self):
        return bool(select.select([self], [], [], 0)[0])
