"""Which module a variables file is for, and whether its cluster is HCP or Classic."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...module_utils.core.documents import Options
from ...module_utils.core.errors import Failure
from ..variables.terraform_names import CLASSIC, MOBB, PATTERN, RED_HAT, names_of
from .parsing import USE_EXPORT
from .surroundings import Surroundings
from .work import stated

_SWITCH = re.compile(
    r"(is_|use_|enable_|rosa_)?(?P<kind>hosted_control_plane|hosted_cp|hcp|hypershift|classic)(_enabled|_cluster)?"
)
_CHOICE = re.compile(r"(rosa|cluster|deployment)_(type|kind|topology|architecture|flavou?r|mode)|topology")
_ONLY_CLASSIC = re.compile(
    r"aws_private_link|default_mp_labels|disable_(scp_checks|workload_monitoring)|private_hosted_zone(_id|_role_arn)?"
    r"|aws_additional_infra_security_group_ids|(master|control_?plane)_role_arn"
    r"|autoscaler_(balanc|cores|gpus|ignore|log|memory|scale_down|skip)\w*"
    r"|default_ingress_(cluster_routes|excluded|load_balancer|route)_\w+"
)
_ONLY_HCP = re.compile(
    r"aws_additional_allowed_principals|etcd_kms_key_arn|external_auth_providers_enabled"
    r"|image_mirrors|kubelet_configs|log_forwarders|registry_config|wait_for_std_compute_nodes_complete|zero_egress"
    r"|default_ingress_listening_method|enable_autonode"
)
# The provider's own arguments, and the top-level keys of a configuration, a state and Terragrunt's file.
_NO_MODULE = ("cloud_region", "sts", "admin_credentials", "module", "resource", "resources", "variable", "inputs")
_LEAST_UNKNOWN = 3  # fewer may be slips


class Kind(NamedTuple):
    hosted: bool
    sign: str  # what says so


def kind_of(values: Options, options: Options, around: Surroundings) -> Kind | None:
    """Return the kind of cluster by the firmest sign of it, or None if there is none."""
    if options.get("hosted_control_plane") is not None:
        return Kind(options["hosted_control_plane"], "`hosted_control_plane`")
    for name, value in values.items():
        text = str(value).lower()
        if (switch := _SWITCH.fullmatch(name)) and text in ("true", "false"):
            return Kind((text == "true") != (switch["kind"] == "classic"), name)
        if _CHOICE.fullmatch(name) and re.search("classic|hcp|hosted", text):
            return Kind("classic" not in text, name)
    for kind, file in around.kinds.items():
        return Kind(kind == "hcp", file)
    pools = values.get("machine_pools")
    of_pools = (
        {key for pool in pools.values() if isinstance(pool, dict) for key in pool} if isinstance(pools, dict) else ()
    )
    for hosted, only, of_pool in ((False, _ONLY_CLASSIC, "machine_type"), (True, _ONLY_HCP, "aws_node_pool")):
        if sign := next(filter(only.fullmatch, stated(values)), "machine_pools" if of_pool in of_pools else ""):
            return Kind(hosted, sign)
    return None


def module_of(values: Options, told: str | None, kind: Kind | None) -> str:
    """Return the module that was told, or else the one that the names fit. Refuse one that builds the other kind."""
    module, *rivals = [told] if told else _fitting(values, kind)
    unknown = stated(values).keys() - names_of(module).keys()
    known = len(_known(values, module))
    is_foreign = len(unknown) >= max(known, _LEAST_UNKNOWN) or any(name in values for name in _NO_MODULE)
    if not known or (is_foreign and not told):
        raise Failure(
            "`tfvars`: these are not the variables of a module that from_tfvars knows, so they may be for a root of "
            f"your own or for the provider's resources. {USE_EXPORT} If you know better, add -e `tfvars_module`=NAME"
        )
    if rivals:
        raise Failure(
            f"`tfvars_module`: the names in the file fit {' and '.join([module, *rivals])}, whose defaults and node "
            f"counts differ. If it is for one of those, add -e `tfvars_module`= and its name. For Red Hat's modules, "
            f"{RED_HAT} builds HCP and {CLASSIC} Classic. A root of your own, or the provider's resources, cannot be "
            f"converted. {USE_EXPORT}"
        )
    if kind and module != MOBB and kind.hosted == (module == CLASSIC):
        wanted, built, switch = ("HCP", "Classic", "false") if kind.hosted else ("Classic", "HCP", "true")
        raise Failure(
            f"`tfvars_module`: {module} builds {built}, and {kind.sign} says {wanted}. Name another module, or for "
            f"{built} add -e `hosted_control_plane`={switch}. {USE_EXPORT}"
        )
    return module


def _fitting(values: Options, kind: Kind | None) -> list[str]:
    """Return the module that knows most of the names, and those that come near."""
    red_hat = CLASSIC if kind and not kind.hosted else RED_HAT
    known = {module: _known(values, module) for module in (PATTERN, red_hat, MOBB)}
    best, *others = sorted(known, key=lambda module: len(known[module]), reverse=True)
    # Names such as multi_az are the Classic module's, but roots of HCP clusters use them too.
    if kind is None and _known(values, CLASSIC) - known[best]:
        known[CLASSIC] = _known(values, CLASSIC)
        others.append(CLASSIC)
    # One name decides, unless another speaks for the rival.
    return [
        best,
        *(other for other in others if len(known[best] - known[other]) <= 2 * len(known[other] - known[best])),
    ]


def _known(values: Options, module: str) -> set[str]:
    return values.keys() & names_of(module).keys()
