"""The keys, buckets and log groups that an inventory borrows."""

from collections.abc import Sequence

from ..aws import DEFAULT_REGION, backends
from ..box import Sandbox
from ..ocm.cloud import LOG_DISTRIBUTOR, account_of
from .accounts import KEYS
from .given_ids import given_id
from .hosts import Host
from .notes import Notes
from .roles import PRINCIPAL, policy_document

_BUCKET = r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]"


def make_storage(box: Sandbox, hosts: Sequence[Host], notes: Notes) -> None:
    buckets: dict[str, list[Host]] = {}
    writers: dict[str, set[str]] = {}
    groups = {}
    for host in hosts:
        for arn in filter(None, (host.text(name, host.arn_pattern("kms", "key")) for name in KEYS)):
            with notes.making(f"key {arn}"):
                _make_key(box, host, arn)
        if flow := host.text("flow_log_s3_bucket", rf"(arn:[\w-]+:s3:::)?{_BUCKET}(/.*)?"):
            buckets.setdefault(flow.rpartition(":::")[2].partition("/")[0], []).append(host)
        if principal := host.text("control_plane_log_principal_arn", PRINCIPAL):
            box.ocm.settings.further_log_principals.add(principal)
        if name := _borrowed(host, "s3", "bucket_name", _BUCKET):
            buckets.setdefault(name, []).append(host)
            writers.setdefault(name, set()).add(principal or LOG_DISTRIBUTOR)
        if name := _borrowed(host, "cloudwatch", "log_group_name", r"[\w./#-]{1,512}"):
            groups[name, host.place] = host
    for name, (host, *_) in buckets.items():
        with notes.making(f"bucket {name} in {host.place}"):
            _make_bucket(box, host, name, sorted(writers.get(name, ())))
    for (name, place), host in groups.items():
        with notes.making(f"log group {name} in {place}"):
            box.client("logs", host.region, host.account).create_log_group(logGroupName=name)


def _borrowed(host: Host, service: str, option: str, pattern: str) -> str:
    """A destination's name, unless it has a retention: that is only for one that the collection makes."""
    start = f"control_plane_log_{service}_"
    switch = host.flag(f"{start}enabled")
    is_on = host.flag("enable_control_plane_log_forwarding") and (service == "s3" if switch is None else switch)
    return host.text(start + option, pattern) if is_on and host.raw(f"{start}retention_days") is None else ""


def _make_key(box: Sandbox, host: Host, arn: str) -> None:
    key_id, owner = arn.partition(":key/")[2], account_of(arn)
    keys = backends.backend("kms", owner, host.region).keys
    if key_id not in keys:
        with given_id("key", key_id):
            box.client("kms", host.region, owner).create_key(Tags=[{"TagKey": "red-hat", "TagValue": "true"}])
    # moto looks for a key only in the caller's account.
    backends.backend("kms", host.account, host.region).keys[key_id] = keys[key_id]


def _make_bucket(box: Sandbox, host: Host, name: str, writers: list[str]) -> None:
    s3 = box.client("s3", host.region, host.account)
    location = {"CreateBucketConfiguration": {"LocationConstraint": host.region}}
    s3.create_bucket(Bucket=name, **({} if host.region == DEFAULT_REGION else location))
    if writers:
        delivery = {"Principal": {"AWS": writers}, "Action": "s3:PutObject"}
        policy = policy_document({**delivery, "Resource": f"arn:{host.partition}:s3:::{name}/*"})
        s3.put_bucket_policy(Bucket=name, Policy=policy)
