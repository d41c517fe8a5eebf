"""Rules between the options for roles and keys. Those named `unused` apply only without the inventory."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.problems import Problem, invalid, no_effect, required
from ...core.quoting import shown
from ..types import (
    AccountRolesOptions,
    EfsOptions,
    KmsKeysOptions,
    OidcOptions,
    OperatorRolesOptions,
    WorkloadRolesOptions,
)
from .logs import principal_problems
from .unused import overruled, without_switch

NO_CONFIG_TO_BORROW = invalid("create_oidc", "false needs `oidc_config_id`.")
_FORWARDING = "control_plane_log_cloudwatch_enabled"


def key_region_problems(region: str | None, **arns: str | None) -> Iterator[Problem]:
    for option, arn in arns.items():  # rhcs provider, tests/e2e/negative_day_one_test.go
        if region and arn and arn.startswith("arn:") and arn.split(":")[3:4] not in ([], [region]):
            yield invalid(option, f"{shown(arn)} must be in the cluster's region, {region}.")


def key_problems(options: KmsKeysOptions) -> Iterator[Problem]:
    return key_region_problems(
        options["region"],
        kms_key_arn=options["kms_key_arn"],
        etcd_kms_key_arn=options["etcd_kms_key_arn"],
        efs_kms_key_arn=options["efs_kms_key_arn"],
    )


def unused_for_keys(options: KmsKeysOptions) -> Iterator[Problem]:
    borrows = options["kms_key_arn"] or options["etcd_kms_key_arn"] or options["efs_kms_key_arn"]
    if options["enable_efs"] and not options["create_kms_keys"]:
        yield no_effect("enable_efs", "has no effect without `create_kms_keys`.")
    if not (options["create_kms_keys"] or options["etcd_encryption"] or borrows):
        yield required("create_kms_keys", "it or `etcd_encryption` must be true, or there is no key to make.")


def file_system_problems(options: EfsOptions) -> Iterator[Problem]:
    return key_region_problems(options["region"], efs_kms_key_arn=options["efs_kms_key_arn"])


def account_role_problems(options: AccountRolesOptions) -> Iterator[Problem]:
    yield from key_region_problems(options["region"], kms_key_arn=options["kms_key_arn"])
    prefix = options["account_role_prefix"] or ""
    if options["hosted_control_plane"] is False and prefix.endswith("-HCP"):  # rosa CLI, cmd/create/accountroles/cmd.go
        yield invalid("account_role_prefix", f"{shown(prefix)} cannot end in -HCP on Classic.")
    if options["create_account_roles"] and options["installer_role_arn"]:
        yield invalid("create_account_roles", "cannot be true when `installer_role_arn` gives a role.")


def unused_for_oidc(options: OidcOptions) -> Iterator[Problem]:
    yield from overruled(options, "oidc_config_id", "installer_role_arn")
    if options["installer_role_arn"] and options["managed_oidc"] is not False:
        yield no_effect("installer_role_arn", "has no effect unless `managed_oidc` is false.")
    if options["managed_oidc"] is False and not (options["installer_role_arn"] or options["oidc_config_id"]):
        yield required("installer_role_arn", "is required when `managed_oidc` is false.")


def operator_role_problems(options: OperatorRolesOptions) -> Iterator[Problem]:
    return key_region_problems(options["region"], kms_key_arn=options["kms_key_arn"])


def unused_for_operator_roles(options: OperatorRolesOptions) -> Iterator[Problem]:
    if options["hosted_control_plane"] and options["account_role_prefix"]:
        yield no_effect("account_role_prefix", "only Classic's operators have policies that are named for it.")


def workload_role_problems(options: WorkloadRolesOptions) -> Iterator[Problem]:
    for item in (item for item in options["workload_roles"] or () if item["state"] == "present"):
        for option in (name for name in ("namespace", "service_account") if not item.get(name)):
            yield required(option, "is required.").under("workload_roles", item["name"])


def unused_for_workload_roles(options: WorkloadRolesOptions) -> Iterator[Problem]:
    switches = {
        "aws_private_ca_arn": "enable_cert_manager_iam",
        "additional_secrets": "enable_secrets_manager_iam",
        "cloudwatch_logging_service_account": "enable_cloudwatch_logging",
        "control_plane_log_cloudwatch_log_group_name": _FORWARDING,
        "control_plane_log_principal_arn": _FORWARDING,
    }
    yield from without_switch(options, switches)
    if options["control_plane_log_cloudwatch_enabled"]:
        yield from principal_problems(_FORWARDING, options["region"], options["control_plane_log_principal_arn"])
    if options["enable_cloudwatch_logging"] and not options["cloudwatch_logging_service_account"]:
        yield required("cloudwatch_logging_service_account", "`enable_cloudwatch_logging` needs it.")
