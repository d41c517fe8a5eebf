"""The command line: `python -m sandbox run -- COMMAND`, and the questions that COMMAND may ask."""

import argparse
import json
import os
import sys
from typing import Any
from urllib.request import Request, urlopen

from .command import run_command
from .environment import CONTROL_URL_VARIABLE
from .launch import add_options, launched
from .messages import fail, program


def run(options: argparse.Namespace) -> int:
    with launched(options) as box:
        return run_command(options.command, box.environment())


def writes(options: argparse.Namespace) -> int:
    for request in _ask("GET", "/writes"):
        print(request["service"], request["action"], request["status"])
    if options.clear:
        _ask("DELETE", "/requests")
    return 0


def snapshot(options: argparse.Namespace) -> int:
    print(json.dumps({kind: names for kind, names in _ask("GET", "/snapshot").items() if names}, indent=2))
    return 0


def _ask(method: str, path: str) -> Any:
    url = os.environ.get(CONTROL_URL_VARIABLE)
    if not url:
        fail(f"this works only inside `{program()} run -- COMMAND`.")
    try:
        with urlopen(Request(url + path, method=method), timeout=60) as response:
            return json.loads(response.read() or "null")
    except OSError as error:
        fail(f"no answer from {url}: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=program(), description="A local Red Hat and AWS.")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    runner = actions.add_parser("run", help="run a command against a new, empty sandbox")
    add_options(runner)
    runner.add_argument("command", nargs="+", metavar="COMMAND", help="the command and its arguments, after --")
    runner.set_defaults(action=run)

    lister = actions.add_parser("writes", help="inside a run: list the requests that asked for a change")
    lister.add_argument("--clear", action="store_true", help="then forget all requests so far")
    lister.set_defaults(action=writes)

    actions.add_parser("snapshot", help="inside a run: print what exists, as JSON").set_defaults(action=snapshot)
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    return int(arguments.action(arguments))


if __name__ == "__main__":
    sys.exit(main())
