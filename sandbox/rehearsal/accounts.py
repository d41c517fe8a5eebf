"""Which AWS account each profile and each cluster is in, and what an account that uses ROSA has from the start."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..aws import DEFAULT_ACCOUNT
from ..box import Sandbox
from ..ocm.cloud import account_of
from .hosts import ACCOUNT, Host
from .notes import Notes

_PROFILE = r"[^\[\]\x00-\x1f]+"
# These are always in the cluster's account. A key usually is.
_OWN_ROLES = (
    *("installer_role_arn", "support_role_arn", "worker_role_arn", "controlplane_role_arn", "cert_manager_role_arn"),
    *("cloudwatch_audit_logging_role_arn", "autonode_role_arn", "control_plane_log_forwarding_role_arn"),
)
BOUNDARIES = ("permissions_boundary", "custom_permissions_boundary")
KEYS = ("kms_key_arn", "etcd_kms_key_arn", "efs_kms_key_arn")
_QUOTA_FACTOR = 100


@dataclass
class Logins:
    """The accounts that the real credentials would be for."""

    default: str = DEFAULT_ACCOUNT
    profiles: dict[str, str] = field(default_factory=dict)
    clusters: dict[str, str] = field(default_factory=dict)  # those that name no profile
    regions: dict[str, str] = field(default_factory=dict)  # of each profile


def _certain(host: Host) -> Iterator[str]:
    yield host.text("aws_account_id", ACCOUNT)
    if host.is_rosa:
        yield from (account_of(arn) for arn in map(host.role, _OWN_ROLES) if arn)
        boundaries = (host.text(name, r"arn:[\w-]+:iam::\w+:policy/.+") for name in BOUNDARIES)
        yield from (account_of(arn) for arn in boundaries if arn and account_of(arn).isdecimal())


def _likely(host: Host) -> Iterator[str]:
    keys = (host.text(name, host.arn_pattern("kms", "key")) for name in KEYS if host.is_rosa)
    return (account_of(arn) for arn in keys if arn)


def _implied(hosts: Sequence[Host]) -> str:
    """The account of the credentials that these hosts share. One that assumes a role says nothing of that."""
    direct = [host for host in hosts if not host.raw("aws_assume_role_arn")]
    found = (account for hints in (_certain, _likely) for host in direct for account in hints(host))
    return next(filter(None, found), DEFAULT_ACCOUNT)


def place_hosts(hosts: Sequence[Host], notes: Notes) -> Logins:
    """Give each host its account."""
    users: dict[str, list[Host]] = {}
    for host in hosts:
        users.setdefault(host.text("aws_profile", _PROFILE), []).append(host)
    logins = Logins(_implied(users.get("", [])))
    for profile, group in users.items():
        shared = _implied(group)
        if profile:
            logins.profiles[profile], logins.regions[profile] = shared, group[0].region
            notes.made(f"profile {profile}, for account {shared}")
        for host in group:
            role, stated = host.role("aws_assume_role_arn"), next(filter(None, _certain(host)), "")
            # Hosts with no profile may each be run from a shell with other keys.
            host.account = account_of(role) if role else shared if profile else stated or shared
            if not (role or profile):
                logins.clusters[host.cluster_name] = host.account
            if stated not in ("", host.account):
                notes.lacking(f"{host.name} in account {stated}: its role or profile is for {host.account}")
    return logins


def open_accounts(box: Sandbox, hosts: Sequence[Host], notes: Notes) -> None:
    linked = box.ocm.settings.billing_accounts
    for host in hosts:
        notes.made(f"account {host.account}" + ", linked to Red Hat for billing" * host.is_rosa)
        if host.is_rosa:
            if billing := host.text("aws_billing_account_id", ACCOUNT):
                notes.made(f"account {billing}, linked to Red Hat for billing")
            linked += [account for account in {host.account, billing or host.account} if account not in linked]
    if hosts:
        box.aws.settings.quotas = {code: value * _QUOTA_FACTOR for code, value in box.aws.settings.quotas.items()}
        notes.made(f"quotas {_QUOTA_FACTOR} times the usual ones: only the real accounts can show a lack")
