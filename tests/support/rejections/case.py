"""A row of the rejection tables, which tests/integration/test_rejections.py runs.

Each other file here has one subject's `CASES`. Wherever a row needs something that must first be made, it holds a
function, which is called with the `Stage`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tests.support.runner import SMALL


@dataclass(frozen=True)
class Cluster:
    """A cluster that rows share. It is built once, in the lender's VPC, when the first row needs it."""

    name: str
    variables: dict = field(default_factory=dict)
    zones: int = 1
    is_new: bool = False

    @property
    def new(self):
        """One like it that does not exist yet. It gets roles and a VPC of its own, unless a row borrows them."""
        return replace(self, is_new=True)


_PUBLIC = {**SMALL, "multi_az": None, "private": False}
HCP = Cluster("hosted", _PUBLIC)
CLASSIC = Cluster("classic", {**_PUBLIC, "hosted_control_plane": False}, zones=3)
NEW_HCP, NEW_CLASSIC = HCP.new, CLASSIC.new

CLI_E2E = "rosa CLI, tests/e2e/test_rosacli_cluster.go"
CLI_CREATE = "rosa CLI, cmd/create/cluster"
RHCS_CREATE = "rhcs provider, tests/e2e/negative_day_one_test.go"
RHCS_EDIT = "rhcs provider, tests/e2e/cluster_edit_test.go"


@dataclass(frozen=True)
class Request:
    """What another client would send OCM. A key with dots in `body` is a path, and None there removes the field."""

    line: str  # such as "PATCH node_pools/workers", under the cluster unless the path starts with a slash
    body: dict | None
    reason: str  # a part of the simulator's answer


def create(change, reason):
    """The request that built the row's cluster, under another name and with `change`."""
    return Request("CREATE", change, reason)


def edit(change, reason):
    return Request("PATCH", change, reason)


@dataclass(frozen=True)
class Case:
    id: str
    source: str  # where the vendor shows the rejection
    on: Cluster
    variables: dict  # without `rosa_`, over the cluster's own
    variable: str  # the one that the refusal names, in full and without `rosa_`
    says: str | Callable[[Any], str] | tuple  # what its line holds: the value, unless that is secret
    request: Request | None  # None only if it is AWS that rejects, or no request to OCM can say it
    hides: str = ""  # a secret that the message must not hold
    step: str = "cluster"  # only this step of `site` is planned, with those that it needs
    # A cluster's rows of one batch are refused by one plan, and again by that of a cluster that is still to be built.
    batch: str = ""
    module: str = ""  # called alone in place of `site`, with `variables` as its options


def sent(title, source, on, variable, value, path, reason, *, says=None, wire=None, beside=None, body=None, **more):
    """A row in which one variable goes to one `path` of a cluster's creation or edit, as `wire` if that differs.

    `beside` has further variables, and `body` further fields.
    """
    name, *inner = variable.split(".")
    written = value
    for key in reversed(inner):
        written = {key: written}
    if says is None:
        says = value[-1] if isinstance(value, list) else value if callable(value) else str(value)
    request = (create if on.is_new else edit)({**(body or {}), path: value if wire is None else wire}, reason)
    return Case(title, source, on, {**(beside or {}), name: written}, variable, says, request, **more)
