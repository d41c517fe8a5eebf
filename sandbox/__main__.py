"""The command line: `python -m sandbox run -- COMMAND`, and the questions that COMMAND may ask."""

import argparse
import json
import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from .command import run_command
from .environment import CONTROL_URL_VARIABLE, is_hidden
from .sample_vpc import create_sample_vpc


def run(options: argparse.Namespace) -> int:
    # moto reads the AWS profile as it is imported, so the caller's has to go first.
    for name in list(filter(is_hidden, os.environ)):
        del os.environ[name]
    os.environ |= {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
    from .box import Sandbox

    with ExitStack() as stack:
        try:
            stream = stack.enter_context(options.log.open("w")) if options.log else None
            sandbox = Sandbox(options.latency_ms, options.ocm_port, stream, options.kube, options.rancher)
            box = stack.enter_context(sandbox)
        except OSError as error:
            sys.exit(f"sandbox: cannot start: {error}")
        if options.existing_vpc:
            vpc = create_sample_vpc(box.client("ec2"))
            box.env |= {name.upper(): ",".join(vpc[name]) for name in ("private_subnet_ids", "public_subnet_ids")}
        threading.Thread(target=box.aws.warm_up, daemon=True).start()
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
        sys.exit("sandbox: this works only inside `python -m sandbox run -- COMMAND`.")
    try:
        with urlopen(Request(url + path, method=method), timeout=60) as response:
            return json.loads(response.read() or "null")
    except OSError as error:
        sys.exit(f"sandbox: no answer from {url}: {error}")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _milliseconds(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of milliseconds")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m sandbox", description="A local Red Hat and AWS.")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    runner = actions.add_parser("run", help="run a command against a new, empty sandbox")
    runner.add_argument("--existing-vpc", action="store_true", help="start with a VPC in us-east-1 to borrow")
    runner.add_argument("--ocm-port", type=_port, default=0, metavar="N", help="OCM's port (default: a free one)")
    runner.add_argument("--latency-ms", type=_milliseconds, default=0, metavar="N", help="delay every request")
    runner.add_argument("--log", type=Path, metavar="FILE", help="write each request as a JSON line, redacted")
    runner.add_argument("--kube", action="store_true", help="give each cluster a real Kubernetes API server")
    runner.add_argument("--rancher", action="store_true", help="add hosts, RKE2, ACME and Rancher, for that playbook")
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
