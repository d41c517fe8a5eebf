"""The command line: `rosette-sandbox` when installed, and `python -m sandbox` in a checkout."""

import argparse
import re
import sys

from .background import start, stop
from .command import run_command
from .exports import FORMS, env
from .launch import add_options, launched
from .messages import fail, program
from .questions import snapshot, writes


def run(options: argparse.Namespace) -> int:
    with launched(options) as box:
        return run_command(options.command, box.environment())


def _name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", text, re.ASCII):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a name: use up to 100 letters, digits, _, . and -, and start with a letter or digit"
        )
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=program(), description="A local Red Hat and AWS.")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    named = argparse.ArgumentParser(add_help=False)
    named.add_argument("--name", type=_name, help="the sandbox with this name (default: that of this project folder)")

    def add(name: str, text: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.", parents=parents)

    runner = add("run", "run a command against a new sandbox, which ends with it")
    add_options(runner)
    runner.add_argument("command", nargs="+", metavar="COMMAND", help="the command and its arguments, after --")
    runner.set_defaults(action=run)

    starter = add("start", "start a sandbox in the background, and return when it is ready", named)
    add_options(starter)
    starter.set_defaults(action=start)

    exporter = add("env", f'print what puts a shell inside the started sandbox: eval "$({program()} env)"', named)
    exporter.add_argument(
        "--format", choices=FORMS, default="sh", help="for a shell (the default), a program, or CI's environment file"
    )
    exporter.set_defaults(action=env)

    add("stop", "end the started sandbox, and forget what it held", named).set_defaults(action=stop)

    lister = add("writes", "list the requests that asked a running sandbox for a change", named)
    lister.add_argument("--clear", action="store_true", help="then forget all requests so far")
    lister.set_defaults(action=writes)

    add("snapshot", "print what exists in a running sandbox, as JSON", named).set_defaults(action=snapshot)
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    try:
        return int(arguments.action(arguments))
    except OSError as error:
        fail(str(error))


if __name__ == "__main__":
    sys.exit(main())
