"""The cluster itself, HCP or Classic, and the two switches that have calls of their own."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterable

from ..core.documents import UNKNOWN, Doc, Options, dig, given, is_unknown, merged
from ..core.errors import Failure, ServiceError
from ..core.fields import Field
from ..core.impacts import LOSES_DATA, NO_IMPACT, REMOVES_NODES, Impacts
from ..core.problems import Problem, blocked, invalid
from ..core.resource import Resource
from ..core.waiting import retrying
from . import cluster_fields
from .client import Ocm, segment
from .cluster_ref import MARK, find_cluster
from .login import is_govcloud
from .parts import ClusterApi, aws_lag
from .versions import group_of, satisfies, version_id

_ASLEEP = ("powering_down", "hibernating")
_LOG_LINES = 20
_AUTONODE_FLOOR = "4.22"
_WAS_READY = (
    "It has been ready, so its workloads may still be running. Fix the cause, such as a role or key that was changed, "
    "or open a case with Red Hat support. Run again once it is ready."
)
_NEVER_READY = "Fix the cause first. OCM cannot retry an install, so then destroy the cluster and build again."
_PROXIES = ("http_proxy", "https_proxy")


class Cluster(Resource):
    kind = "cluster"
    impacts = Impacts(delete=(LOSES_DATA, REMOVES_NODES))
    computed = ("id", "state", "api.url", "console.url", "dns.base_domain", "infra_id", "external_id")
    settles_first = True
    lingers = True

    def __init__(self, ocm: Ocm, name: str, live: Doc | None, options: Options, *, hosted: bool) -> None:
        self.fields = cluster_fields.HOSTED if hosted else cluster_fields.CLASSIC
        super().__init__(name, {field.option: dig(options, field.option) for field in self.fields})
        self.ocm = ocm
        self.hosted = hosted
        self.creator_arn = ""
        self.dry_runs = False  # ask OCM for a dry run, which needs the roles and subnets to exist
        self.vpc_id = ""  # of a new one
        self.further_problems: Callable[[Doc | None, Doc], Iterable[Problem]] = lambda _live, _changes: ()
        self._live = live
        self._deleting = False

    def read(self) -> Doc | None:
        return self._live

    def reread(self, live: Doc | None) -> Doc | None:
        return self.ocm.find(_path(live)) if live else find_cluster(self.ocm, self.name, by_name_only=True)

    def remedy(self) -> str:
        return "build a new cluster with the other one"

    def summarise(self, live: Doc | None, values: Doc) -> str:
        parts = (
            f"{'HCP' if self.hosted else 'Classic'} {values.get('openshift_version') or ''}".strip(),
            "private" if values.get("private") else "public",
            *(values.get("availability_zones") or [values.get("region")]),
        )
        return ", ".join(part for part in parts if part and not is_unknown(part))

    def values(self, live: Doc) -> Doc:
        values = super().values(live)
        if self.hosted and not self.wanted.get("etcd_encryption"):
            # HCP always encrypts etcd, and may say so without a key of the customer's.
            values["etcd_encryption"] = bool(values["etcd_kms_key_arn"])
        if "no_proxy" in self.wanted:
            values["no_proxy"] = self._own_no_proxy(live, values)
        return values

    def follow(self, options: Options, account: str) -> None:
        """Have the record follow the settings that these options declare. `account` is the cluster's own."""
        declared = {field.option: dig(options, field.option) for field in self.fields}
        # Upgrades move the channel, and only its group lasts. The audit log's role is reported as a role.
        channel = declared.pop("channel")
        declared["channel_group"] = group_of(channel) if channel else declared["channel_group"]
        self.declared = {**declared, "cloudwatch_audit_logging_role_arn": None}
        self.usual = {"channel_group": "stable", "aws_billing_account_id": account}
        has = super().values(self._live or {})
        shared = {has.get(f"shared_vpc.{name}_role_arn") for name in ("route53", "vpc_endpoint")}
        defaults = {**cluster_fields.DEFAULTS, "aws_additional_allowed_principals": sorted(filter(None, shared))}
        if declared["no_proxy"] and not any(map(declared.get, _PROXIES)):  # OCM takes it only with a proxy
            defaults = {name: value for name, value in defaults.items() if name not in _PROXIES}
        self.defaults = defaults

    def live_settings(self, live: Doc, dropped: Collection[str]) -> Doc:
        values = super().values(live)
        return {**values, "no_proxy": self._own_no_proxy(live, values)} if "no_proxy" in dropped else values

    def revert(self, names: Collection[str]) -> None:
        keys = [name.partition(":")[2] for name in names if ":" in name]
        if keys:
            self.wanted["properties"] = {**self.wanted.get("properties", {}), **dict.fromkeys(keys)}
        super().revert([name for name in names if ":" not in name])

    def _own_no_proxy(self, live: Doc, values: Options) -> list[str] | None:
        """Return `no_proxy` without the hosts that zero egress adds."""
        hosts: list[str] | None = values["no_proxy"]
        if not (values.get("zero_egress") and hosts):
            return hosts
        inquired = self.ocm.get(_path(live), fetch_service_inquiries=True)
        added = set(dig(inquired, "aws.zero_egress.no_proxy_default_domains") or ())
        return [host for host in hosts if host not in added or host in self.wanted.get("no_proxy", ())]

    def predict(self, live: Doc | None, changes: Options) -> Doc:
        if live is not None:
            return super().predict(live, changes)
        known = merged(self._creation_body({**changes, "admin_credentials": None}), {"version": self._version(changes)})
        return merged(super().predict(None, {"base_dns_domain": changes.get("base_dns_domain")}), known)

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        yield from (found := list(self.further_problems(live, changes)))
        if live is None:
            yield from () if found else self._dry_run(changes)
            return
        # The API alone needs no public subnet: rosa CLI, tests/e2e/test_rosacli_cluster.go.
        has_public_subnet = len(dig(live, "aws.subnet_ids") or ()) > len(dig(live, "nodes.availability_zones") or ())
        opens_ingress = self.wanted.get("default_ingress_listening_method") != "internal"
        if changes.get("private") is False and opens_ingress and not has_public_subnet:
            yield invalid(
                "private",
                f"false makes the ingress public too, and {self} has no public subnet for it. To open only the API, "
                "set `default_ingress_listening_method` to internal.",
            )

    def removal_problems(self, live: Doc) -> Iterable[Problem]:
        if dig(self.ocm.find(f"{_path(live)}/delete_protection"), "enabled"):
            yield invalid(
                "enable_termination_protection", f"{self} is protected. Set it to false and apply that first."
            )

    def pending(self, live: Doc) -> str | None:
        state = live.get("state")
        if state == "error":
            raise Failure(self._failure_report(live, "install", _WAS_READY if _was_ready(live) else _NEVER_READY))
        if state == "uninstalling" or state in _ASLEEP:
            raise Failure(f"{self} ({live['id']}) is {state}, so it cannot be changed now.")
        return None if state == "ready" else _status(live)

    def leaving(self, live: Doc) -> str | None:
        if self._deleting and live.get("state") == "error":
            raise Failure(self._failure_report(live, "uninstall", "Fix the cause and run the same command again."))
        self._deleting = self._deleting or live.get("state") == "uninstalling"
        return _status(live) if live.get("state") == "uninstalling" else None

    def create(self, values: Doc) -> Doc:
        return retrying(lambda: self.ocm.post("/clusters", self._creation_body(values)), aws_lag, self.ocm.progress)

    def update(self, live: Doc, changes: Doc) -> Doc:
        now = {**self.values(live), **changes}
        if changes.keys() & {"http_proxy", "https_proxy"} and not (now["http_proxy"] or now["https_proxy"]):
            changes = {**changes, "http_proxy": "", "https_proxy": "", "no_proxy": []}  # OCM takes them only together
        if "properties" in changes:  # the map is replaced whole
            changes = {**changes, "properties": given({**live.get("properties", {}), **changes["properties"]})}
        retrying(lambda: self.ocm.patch(_path(live), self.body(changes)), aws_lag, self.ocm.progress)
        return self.ocm.get(_path(live))

    def delete(self, live: Doc) -> None:
        retrying(lambda: self.ocm.delete(_path(live)), aws_lag, self.ocm.progress)

    def _creation_body(self, values: Options) -> Doc:
        """Build the create request. Empty values are left out: at creation there is nothing to clear."""
        wanted = {key: value for key, value in values.items() if value or key in ("private", "total_min_replicas")}
        properties = {**wanted.pop("properties", {}), "rosa_creator_arn": self.creator_arn, MARK: self.name}
        subnets = [*wanted.get("private_subnet_ids", ()), *wanted.get("public_subnet_ids", ())]
        version = self._version(values)
        frame: Doc = {
            "name": self.name,
            "product": {"id": "rosa"},
            "cloud_provider": {"id": "aws"},
            "ccs": {"enabled": True},
            "multi_az": self.hosted or len(wanted.get("availability_zones", ())) > 1,
            "version": {"id": version_id(version["raw_id"], version["channel_group"])},
            "properties": properties,
            "aws": {
                "account_id": self.creator_arn.split(":")[4],
                "private_link": wanted["private"],
                "subnet_ids": subnets,
            },
            **({"hypershift": {"enabled": True}} if self.hosted else {}),
        }
        group = None if "channel" in wanted else version["channel_group"]  # OCM takes one or the other
        return merged(self.body({**wanted, "openshift_version": None, "channel_group": group}), frame)

    @staticmethod
    def _version(values: Options) -> Doc:
        group = group_of(values["channel"]) if values.get("channel") else values.get("channel_group") or "stable"
        return {"raw_id": values.get("openshift_version", UNKNOWN), "channel_group": group}

    def _dry_run(self, values: Doc) -> Iterable[Problem]:
        if not self.dry_runs or is_unknown(values):
            return
        try:
            retrying(
                lambda: self.ocm.post("/clusters", self._creation_body(values), dryRun=True), aws_lag, self.ocm.progress
            )
        except ServiceError as error:
            if error.status not in (400, 409):
                raise
            yield blocked(f"OCM would not create {self}. {error}")

    def _failure_report(self, live: Doc, log: str, remedy: str) -> str:
        status = live.get("status", {})
        cause = " ".join(filter(None, map(status.get, ("provision_error_code", "provision_error_message"))))
        lines = [f"{self} ({live['id']}) is in error: {cause or status.get('description') or 'no cause given'}"]
        with contextlib.suppress(ServiceError):  # the cause above matters more than a failure to add to it
            checks = self.ocm.items(f"{_path(live)}/inflight_checks")
            lines += [
                f"Failed check {item.get('name')}: {item.get('details')}"
                for item in checks
                if item.get("state") == "failed"
            ]
            if content := dig(self.ocm.find(f"{_path(live)}/logs/{log}", tail=_LOG_LINES), "content"):
                lines += [f"The end of the {log} log:", *(f"  {line}" for line in content.splitlines())]
        return "\n".join([*lines, remedy])


class _Switch(Resource):
    """A setting of a cluster that has its own call. It is off on a cluster that a plan would create."""

    computed = ()

    def __init__(self, api: ClusterApi, wanted: Options) -> None:
        super().__init__(f"of {api.cluster.name}", wanted)
        self.api = api


class TerminationProtection(_Switch):
    kind = "termination protection"
    impacts = Impacts()
    fields = (Field("enable_termination_protection", "enabled", impact=NO_IMPACT),)

    def read(self) -> Doc:
        return self.api.find("delete_protection") or {"enabled": False}

    def update(self, live: Doc, changes: Doc) -> None:
        self.api.patch("delete_protection", self.body(changes))


class AutoNode(_Switch):
    """A cluster's AutoNode setting. Never part of the create call, where OCM drops the mode and keeps the role."""

    kind = "AutoNode"
    impacts = Impacts()
    fields = (
        Field(
            "enable_autonode",
            "auto_node.mode",
            encode=lambda on: "enabled",
            decode=lambda mode: mode == "enabled",
            impact=NO_IMPACT,
        ),
        Field("autonode_role_arn", "aws.auto_node.role_arn", impact=NO_IMPACT),
    )

    def read(self) -> Doc:
        return self.api.find("") or {}

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if changes.get("enable_autonode") and is_govcloud(self.api.cluster.region):  # rosa CLI, cmd/edit/cluster/cmd.go
            yield invalid("enable_autonode", "cannot be true in GovCloud, which has no AutoNode.")
        elif changes.get("enable_autonode") is False:  # rhcs provider, provider/clusterrosa/hcp/resource.go
            yield invalid(
                "enable_autonode",
                "cannot be false, since OCM cannot switch AutoNode off again. Only a new cluster can be without it.",
            )
        elif live is not None and not self.values(live)["enable_autonode"]:
            if not changes.get("enable_autonode"):
                yield invalid("autonode_role_arn", "needs `enable_autonode`.")
            elif not self.wanted.get("autonode_role_arn"):
                yield invalid("enable_autonode", "needs `autonode_role_arn`.")

    def cautions(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        # Red Hat's console demands it. The CLI and the provider do not, and it has run on older ones.
        if changes.get("enable_autonode") and not satisfies(_AUTONODE_FLOOR, version := self.api.cluster.version):
            text = f"Red Hat documents it for {_AUTONODE_FLOOR} or later, so OCM may refuse it once {version} is ready."
            yield invalid("enable_autonode", text)

    def update(self, live: Doc, changes: Doc) -> None:
        self.api.patch("", self.body(self.wanted if "enable_autonode" in changes else changes))


def _path(cluster: Doc) -> str:
    return f"/clusters/{segment(cluster['id'])}"


def _was_ready(cluster: Doc) -> bool:
    """Tell whether the install has ever ended well. OCM learns the console's address last."""
    return bool(dig(cluster, "console.url"))


def _status(cluster: Doc) -> str:
    description = dig(cluster, "status.description")
    return f"{cluster.get('state')}{f', {description}' if description else ''} [id {cluster['id']}]"
