"""`writes` and `snapshot`: what the command line asks a running sandbox."""

import argparse
import json
import os
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from .environment import CONTROL_URL_VARIABLE
from .messages import fail, program
from .state import State


def writes(options: argparse.Namespace) -> int:
    url = _control_url(options.name)
    for request in _ask("GET", f"{url}/writes"):
        print(request["service"], request["action"], request["status"])
    if options.clear:
        _ask("DELETE", f"{url}/requests")
    return 0


def snapshot(options: argparse.Namespace) -> int:
    everything = _ask("GET", f"{_control_url(options.name)}/snapshot")
    print(json.dumps({kind: names for kind, names in everything.items() if names}, indent=2))
    return 0


def _control_url(name: str | None) -> str:
    """That of the named sandbox, else of the one that the caller is inside, else of the project's."""
    if not name and (url := os.environ.get(CONTROL_URL_VARIABLE)):
        return url
    state = State(name)
    if state.read() is None:
        fail(
            f"no sandbox is running {state.title}. "
            f"This works only inside `{program()} run -- COMMAND`, or after `{state.command('start')}`."
        )
    return state.ready().env[CONTROL_URL_VARIABLE]


def _ask(method: str, url: str) -> Any:
    try:
        # The caller may have a proxy of their own, which could not reach our loopback address.
        with build_opener(ProxyHandler({})).open(Request(url, method=method), timeout=60) as response:
            return json.loads(response.read() or "null")
    except OSError as error:
        fail(
            f"no answer from {url}: {error}. If that sandbox has ended, "
            f'run `{program()} start` and `eval "$({program()} env)"` again.'
        )
