"""The options that `run` and `start` share, and the sandbox that they describe."""

import argparse
import errno
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from .environment import is_hidden
from .messages import fail, say
from .rehearsal import request
from .sample_vpc import create_sample_vpc
from .server import LOOPBACK

if TYPE_CHECKING:
    from .box import Sandbox


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--existing-vpc", action="store_true", help="start with a VPC in us-east-1 to borrow")
    parser.add_argument("--ocm-port", type=_port, default=0, metavar="N", help="OCM's port (default: a free one)")
    parser.add_argument("--latency-ms", type=_milliseconds, default=0, metavar="N", help="delay every request")
    parser.add_argument("--log", type=Path, metavar="FILE", help="write each request as a JSON line, redacted")
    parser.add_argument("--kube", action="store_true", help="give each cluster a real Kubernetes API server")
    parser.add_argument("--rancher", action="store_true", help="add hosts, RKE2, ACME and Rancher, for that playbook")
    request.add_options(parser)


@contextmanager
def launched(options: argparse.Namespace) -> Iterator["Sandbox"]:
    """A ready sandbox, or an exit with the reason. Whatever a command needs to use it is in its `env`."""
    _require_free(options.ocm_port)
    if options.rancher and not find_spec("dns"):
        fail("cannot start: --rancher needs dnspython. Install rosette-sandbox with its extra `rancher`.")
    try:
        inventory = request.request_of(options)
    except request.InventoryError as error:
        fail(str(error))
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
            fail(f"cannot start: {error}")
        if options.existing_vpc:
            vpc = create_sample_vpc(box.client("ec2"))
            box.env |= {name.upper(): ",".join(vpc[name]) for name in ("private_subnet_ids", "public_subnet_ids")}
        if inventory:
            _rehearse(stack, box, inventory)
        threading.Thread(target=box.aws.warm_up, daemon=True).start()
        yield box


def _require_free(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        reason = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {error.strerror}"
        fail(f"cannot start: port {port} {reason}. Give another --ocm-port, or none for a free one.")


def _rehearse(stack: ExitStack, box: "Sandbox", inventory: request.Request) -> None:
    from .rehearsal.preparation import rehearsing

    try:
        notes = stack.enter_context(rehearsing(box, inventory))
    except request.InventoryError as error:
        fail(str(error))
    for section in notes.sections():
        say(section)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _milliseconds(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of milliseconds")
    return int(text)
