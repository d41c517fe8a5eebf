"""The scan for our resources in one account and region, done once for all the clusters there.

Records and tags give only names. What is left of a cluster that is gone comes from the plan of `destroy`, since the
tagging API goes on listing what was deleted, and knows nothing of IAM's roles or of what other clusters share.
"""

from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import dataclass, field

from ...module_utils.aws.record import LEASE, ROOT, decode
from ...module_utils.aws.session import Aws
from ...module_utils.aws.tags import CLUSTER_TAG, REGION_TAG, RESOURCE_TAG, to_map
from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.plan import Outcome
from ...module_utils.ocm.client import Ocm, literal
from ...module_utils.ocm.cluster_ref import account_of, search_clusters
from ...module_utils.ocm.organization import organization
from ...module_utils.operations.cluster import dns_domain, lookup
from ...module_utils.operations.iam import oidc
from ..engine.execution import Execution
from ..rosa import rules, sleep_state
from ..rosa.destroy import DESTROY
from ..rosa.known import RosaContext
from ..variables.inputs import read_inputs
from .procedure import noting

_NAMES_IN_A_SEARCH = 40  # keeps the address short enough for a proxy


@dataclass
class Traces:
    record: dict[str, Doc] = field(default_factory=dict)
    tagged: list[str] = field(default_factory=list)

    @property
    def is_leased(self) -> bool:
        leases = (content for concern, content in self.record.items() if concern.startswith(LEASE))
        return any(lease.get("expires", 0) > time.time() for lease in leases)


def scan(context: RosaContext) -> Doc:
    """Find what clusters that are gone left in the account and region.

    `named` are the OIDC configs and DNS domains that records hold, which is all of them only if `has_records`.
    """
    aws, errors = context.aws, list[str]()
    traces: defaultdict[str, Traces] = defaultdict(Traces)
    with noting(errors):
        _read_records(aws, traces, errors)
    has_records = not errors
    with noting(errors):
        _read_tags(aws, traces)
    # Other names are another platform's, or are not of our making.
    names = sorted(name for name in traces if name and not any(rules.names({"cluster_name": name})))
    gone = []
    with noting(errors):
        places = _places(context.ocm, names)
        away = [name for name in names if places.get(name) != (aws.caller.account, aws.region)]
        gone = [_leftovers(context, name, traces[name], places.get(name), errors) for name in away]
    ids = (
        dig(item.record, f"{concern}.id") for item in traces.values() for concern in (oidc.CONCERN, dns_domain.CONCERN)
    )
    return {
        "gone": [item for item in gone if item["resources"] or item["kept"] or item["standing"] == "unreadable"],
        "named": sorted(filter(None, ids)),
        "has_records": has_records,
        "errors": errors,
    }


def _read_records(aws: Aws, traces: dict[str, Traces], errors: list[str]) -> None:
    for parameter in aws.items("ssm", "get_parameters_by_path", "Parameters", Path=ROOT.rstrip("/"), Recursive=True):
        name, _slash, concern = parameter["Name"].removeprefix(ROOT).partition("/")
        with noting(errors):
            traces[name].record[concern] = decode(parameter)


def _read_tags(aws: Aws, traces: dict[str, Traces]) -> None:
    marked = [{"Key": CLUSTER_TAG}, {"Key": RESOURCE_TAG}]
    for item in aws.items(
        "resourcegroupstaggingapi", "get_resources", "ResourceTagMappingList", TagFilters=marked, ResourcesPerPage=100
    ):
        tags = to_map(item["Tags"])
        if tags.get(REGION_TAG, aws.region) == aws.region:  # IAM's resources are listed in one region for all
            traces[tags.get(CLUSTER_TAG, "")].tagged.append(item["ResourceARN"])


def _places(ocm: Ocm, names: list[str]) -> dict[str, tuple[str | None, str]]:
    """Return the account and region of each of these clusters that exists."""
    places = {}
    for start in range(0, len(names), _NAMES_IN_A_SEARCH):
        listed = ", ".join(map(literal, names[start : start + _NAMES_IN_A_SEARCH]))
        for cluster in search_clusters(ocm, f"name in ({listed})"):
            places[cluster["name"]] = account_of(cluster), dig(cluster, "region.id")
    return places


def _leftovers(
    context: RosaContext, name: str, traces: Traces, elsewhere: tuple[str | None, str] | None, errors: list[str]
) -> Doc:
    def found(standing: str, resources: list[str], kept: list[str] | None = None) -> Doc:
        where = {"aws_account_id": context.aws.caller.account, "region": context.aws.region}
        return {"cluster": name, **where, "standing": standing, "resources": resources, "kept": kept or []}

    noted = [f"record {ROOT}{name}/"] if traces.record else []
    if dig(traces.record, f"{lookup.CONCERN}.organization") not in (None, organization(context.ocm)["id"]):
        return found("other_organization", noted)
    if traces.is_leased:
        return found("busy", noted)
    if elsewhere:  # `destroy` refuses such a name, so it has no plan to ask
        # What has no region in its ARN, such as a bucket, may be that cluster's own.
        is_other_account = elsewhere[0] != context.aws.caller.account
        return found("moved", [*noted, *sorted(arn for arn in traces.tagged if is_other_account or arn.split(":")[3])])
    outcome = _destroy_plan(context, name)
    errors += [f"What is left of {name}: {error}" for error in outcome.errors]
    left = [f"{change.kind} {change.name}" for change in outcome.changes if change.action == "delete"]
    if dig(traces.record, f"{sleep_state.CONCERN}.mode") == sleep_state.DELETE_CLUSTER:
        return found("asleep", left, outcome.kept)
    return found("leftover" if left else "unreadable" if outcome.errors else "kept", left, outcome.kept)


def _destroy_plan(context: RosaContext, name: str) -> Outcome:
    """Plan `destroy` for a cluster, with this host's logins and none of its other settings."""
    plan = Execution(DESTROY, read_inputs({"rosa_region": context.aws.region}, name).options, check_mode=True)
    borrowed = context.with_run(context.run, afresh=True)
    borrowed.options, plan.context = plan.context.options, borrowed
    plan.plan()
    return plan.outcome()
