"""What a cluster depends on, in one form for a running and a sleeping one."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ...context import Context
from ...core.documents import Doc, dig
from ...core.errors import ServiceError
from ...ocm.client import segment
from ...ocm.cluster_ref import account_of
from ...ocm.log_forwarders import NO_FORWARDERS, LogForwarder
from ...ocm.login import is_govcloud

KINDS = ("subnets", "keys", "roles", "oidc", "buckets", "log_groups", "domains")
ANY = "*"  # in a name, for what a record does not tell. No name of these kinds can hold it.

_KEY = re.compile(r"arn:[\w-]+:kms:[^\"]+")


@dataclass(frozen=True)
class User:
    """Something that depends on what a run would remove."""

    name: str
    is_certain: bool = True  # False if its record does not tell


@dataclass(frozen=True)
class Dependencies:
    user: str
    names: Mapping[str, Iterable[str]]  # by kind. A kind that is left out is unknown.

    def user_of(self, kind: str, names: Iterable[str]) -> User | None:
        used = [item for name in names for item in self.names.get(kind, [ANY]) if fnmatchcase(name, item)]
        return User(self.user, is_certain=ANY not in used) if used else None


def of_cluster(context: Context, cluster: Doc, forwarders: Iterable[Doc] = ()) -> dict[str, list[str]]:
    """Return, by kind, the names that the cluster and these forwarders of it have for things of this account."""
    account, forwarders = context.aws.caller.account, list(forwarders)
    is_here = (account_of(cluster), dig(cluster, "region.id")) == (account, context.aws.region)
    # Every ARN counts, so that a field which OCM adds later does too.
    text = json.dumps([cluster.get("aws"), forwarders])
    found = {
        "subnets": dig(cluster, "aws.subnet_ids") or (),
        "keys": _KEY.findall(text),
        "roles": re.findall(rf":iam::{account}:role/(?:[^\"]*/)?([^\"/]+)", text),
        "oidc": [dig(cluster, "aws.sts.oidc_config.id"), dig(cluster, "aws.sts.oidc_endpoint_url")],
        "buckets": [dig(item, "s3.bucket_name") for item in forwarders],
        "log_groups": [dig(item, "cloudwatch.log_group_name") for item in forwarders if is_here],
        "domains": [dig(cluster, "dns.base_domain")],
    }
    return {kind: sorted(set(filter(None, found[kind]))) for kind in KINDS}


def forwarders_of(context: Context, cluster: Doc) -> list[Doc]:
    def read() -> list[Doc]:
        try:
            return context.ocm.items(f"/clusters/{segment(cluster['id'])}/{LogForwarder.collection}")
        except ServiceError as error:
            # It has just gone, or this OCM has no forwarders. Elsewhere a denial says nothing of them.
            if error.status not in NO_FORWARDERS or (error.denied and not is_govcloud(dig(cluster, "region.id"))):
                raise
            return []

    return context.cache.get(("forwarders", cluster["id"]), read) if dig(cluster, "hypershift.enabled") else []
