"""Every check of an inventory that needs no service: the table's, the modules' own, and those across modules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...module_utils.core.documents import Options
from ...module_utils.core.problems import Problem, invalid, required
from ...module_utils.gitops.acm_import import ROSA_ACM_IMPORT
from ...module_utils.gitops.bootstrap import ROSA_GITOPS_BOOTSTRAP
from ...module_utils.module_spec import ModuleSpec
from ...module_utils.operations.cluster.cluster import ROSA_CLASSIC_CLUSTER, ROSA_HCP_CLUSTER
from ...module_utils.operations.iam.account_roles import ROSA_ACCOUNT_ROLES
from ...module_utils.operations.iam.kms_keys import ROSA_KMS_KEYS
from ...module_utils.operations.iam.workload_roles import ROSA_WORKLOAD_ROLES
from ...module_utils.operations.naming import is_hosted
from ...module_utils.operations.network.network import ROSA_NETWORK
from ...module_utils.operations.parts.logins import ROSA_IDENTITY_PROVIDER
from ...module_utils.operations.parts.machine_pool import ROSA_MACHINE_POOL
from ...module_utils.options.checks import kind_problems, limit_problems, switch_problems
from ...module_utils.options.option import Table
from ...module_utils.options.rules.cluster import classic_ingress_problems
from ...module_utils.options.rules.iam import NO_CONFIG_TO_BORROW
from ...module_utils.options.rules.identity import ADMIN_PROVIDER
from ...module_utils.options.rules.logs import principal_problems
from ...module_utils.options.rules.network import overlap_problems, reserved_problems
from ...module_utils.options.tables.identity import members_of
from ..variables.playbook_tables import WAVES
from ..variables.roles import ROSA_VARIABLES
from ..variables.types import RosaVariables
from .arguments import arguments, as_variable

_OF_BUILD = Table("", ROSA_VARIABLES.without(*WAVES))
# Between them they have every rule between the options that come straight from variables.
_MODULES: tuple[ModuleSpec[Any], ...] = (
    ROSA_NETWORK,
    ROSA_KMS_KEYS,
    ROSA_ACCOUNT_ROLES,
    ROSA_WORKLOAD_ROLES,
    ROSA_MACHINE_POOL,
    ROSA_IDENTITY_PROVIDER,
    ROSA_GITOPS_BOOTSTRAP,
    ROSA_ACM_IMPORT,
)


def names(options: Options, *more: str) -> Iterator[Problem]:
    """Check what names and tags a cluster's resources, and the variables in `more`."""
    return limit_problems(
        Table("", ROSA_VARIABLES.pick("cluster_name", "region", "aws_account_id", "tags", *more)), options
    )


def problems(options: RosaVariables) -> list[Problem]:
    """Check all that a build uses. A variable that several modules take is named once."""
    return list(dict.fromkeys(_problems(options)))


def _problems(options: RosaVariables) -> Iterator[Problem]:
    hosted = is_hosted(options)
    yield from limit_problems(_OF_BUILD, options)
    yield from switch_problems(ROSA_VARIABLES, options)
    if options["hosted_control_plane"] is not None:  # otherwise a live cluster may yet say which it is
        yield from kind_problems(ROSA_VARIABLES, options, hosted=hosted)
    for module in (ROSA_HCP_CLUSTER if hosted else ROSA_CLASSIC_CLUSTER, *_MODULES):
        yield from (as_variable(module.table, problem) for problem in module.rules(arguments(module, options)))
    yield from _across_modules(options)
    yield from _logins(options)


def oauth_settings(options: RosaVariables) -> list[str]:
    """List the variables that are set and need the built-in OAuth server."""
    return [name for name in ("enable_cluster_admin", "identity_providers", "group_members") if options[name]]


def _across_modules(options: RosaVariables) -> Iterator[Problem]:
    if not options["machine_cidr"]:
        ranges = {name: options[name] for name in ("vpc_cidr", "service_cidr", "pod_cidr")}
        yield from overlap_problems(ranges)
        if not options["private_subnet_ids"]:  # role network may run without role cluster, which judges the others
            own = {"vpc_cidr": options["vpc_cidr"]}
            yield from reserved_problems(own, hosted=is_hosted(options), no_cni=options["no_cni"])
    if not options["adopt"]:  # another tool's cluster brings its own config, and may be private without PrivateLink
        if options["create_oidc"] is False and not options["oidc_config_id"]:
            yield NO_CONFIG_TO_BORROW
        yield from () if is_hosted(options) else classic_ingress_problems(options)
    if options["enable_control_plane_log_forwarding"]:
        yield from principal_problems(
            "enable_control_plane_log_forwarding", options["region"], options["control_plane_log_principal_arn"]
        )
    if options["enable_efs_csi"] and options["enable_efs"] is False:
        yield invalid("enable_efs_csi", "needs `enable_efs`.")


def _logins(options: RosaVariables) -> Iterator[Problem]:
    for provider in options["identity_providers"] or ():
        if provider["name"] == ADMIN_PROVIDER and options["enable_cluster_admin"] is not None:
            yield invalid(
                ("identity_providers", ADMIN_PROVIDER), "that name is for the break-glass admin. Choose another."
            )
    removed = [member["name"] for member in members_of(options["group_members"]) if member["state"] == "absent"]
    if (
        options["enable_cluster_admin"]
        and (admin := f"{options['admin_group']}/{options['admin_username']}") in removed
    ):
        yield invalid("group_members", f"has {admin} as absent, and `enable_cluster_admin` keeps that member.")
    if options["external_auth_providers"]:
        for option in oauth_settings(options):
            yield invalid(option, "a cluster with `external_auth_providers` has no OAuth server for it.")
        if (options["enable_gitops_bootstrap"] or options["enable_efs_csi"]) and not options["api_token"]:
            yield required(
                "api_token",
                "is needed for the bootstrap, since a cluster with `external_auth_providers` has no admin "
                "to log in as. Build the cluster first, then give a cluster-admin's token.",
            )
