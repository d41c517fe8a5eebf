"""The settings that a sleep saved, as variables wherever the inventory is silent."""

from __future__ import annotations

from typing import Any

from ...module_utils.core.documents import Doc, Options
from ...module_utils.operations.iam.account_roles import ROLES
from ...module_utils.options.option import Option, Table
from ..variables.inputs import is_given
from ..variables.roles import ROSA_VARIABLES

_OWN_NETWORK = ("vpc_cidr", "network_type", "private_subnet_ids")
# By saved setting: the variables that decide the same thing another way, if they are set.
_DECIDED_BY = {
    "kms_key_arn": ("create_kms_keys",),  # keys of ours are found again, and stay ours
    "etcd_kms_key_arn": ("etcd_encryption",),
    "private_subnet_ids": _OWN_NETWORK,
    "public_subnet_ids": _OWN_NETWORK,
    "enable_persistent_dns_domain": ("base_dns_domain",),
    **dict.fromkeys((f"{kind}_role_arn" for kind in ROLES), ("account_role_prefix",)),
}


def filled_in(options: Options, saved: Options) -> Doc:
    """Return the variables that `saved` adds to. What it has under other names is passed on as it is."""
    found: Doc = {}
    for name, value in saved.items():
        if name not in ROSA_VARIABLES:
            found[name] = value
        elif _applies(options, name, value):
            found[name] = _filled(ROSA_VARIABLES[name], options[name] if is_given(options, name) else None, value)
    if "properties" in saved:  # they are only ever added
        found["properties"] = {**saved["properties"], **(options["properties"] or {})}
    return found


def _applies(options: Options, name: str, value: Any) -> bool:
    if name == "default_ingress_listening_method" and value == "external":
        return not options["private"]  # an ingress follows an API that the inventory makes private
    is_off = any(options[switch.name] is False for switch in ROSA_VARIABLES[name].needs)
    return not is_off and not any(options[other] for other in _DECIDED_BY.get(name, ()))


def _filled(option: Option, written: Any, saved: Any) -> Any:
    if option.named:  # only what the inventory declares comes back
        return written and [_item(option.options or Table(""), item, saved.get(item["name"], {})) for item in written]
    if option.options is not None and option.type == "dict":
        return _item(option.options, written or {}, saved)
    return saved if written is None else written


def _item(table: Table, written: Options, saved: Options) -> Doc:
    if written.get("state") == "absent" or written.get("type") != saved.get("type", written.get("type")):
        return dict(written)
    return {
        name: _filled(option, written.get(name), saved[name]) if name in saved else written.get(name)
        for name, option in table.items()
    }
