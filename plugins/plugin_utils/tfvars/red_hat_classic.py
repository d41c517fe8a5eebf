"""The conversions that Red Hat's Classic module needs beyond those that it shares with the HCP module."""

from __future__ import annotations

from ...module_utils.core.documents import Doc
from ...module_utils.ocm.pools import RESERVED_NAME
from . import red_hat
from .pools import least_per_zone, per_zone, pool
from .work import Work, stated, typed

_POOL_NAMES = {"machine_type": "instance_type", "aws_additional_security_group_ids": "additional_security_group_ids"}
_COUNTS = ("replicas", "min_replicas", "max_replicas")
_INGRESS = (
    "route_selectors",
    "excluded_namespaces",
    "route_wildcard_policy",
    "route_namespace_ownership_policy",
    "load_balancer_type",
)


def reshape(work: Work) -> None:
    work.settings["hosted_control_plane"] = False
    _privacy(work)
    listed = len(work.peek("aws_availability_zones", "list") or ())
    zones = 3 if work.take("multi_az", "bool") else listed or 1
    has_vpc = "aws_subnet_ids" in work.left
    red_hat.shared(work)
    if work.take_govcloud() and "private" not in work.written:
        work.left["private"] = True
    if not has_vpc:
        work.settings["multi_az"] = zones > 1
    shared_vpc = {
        "ingress_private_hosted_zone_id": work.take("private_hosted_zone_id", "str"),
        "route53_role_arn": work.take("private_hosted_zone_role_arn", "str"),
    }
    ingress = {key: work.left.pop(f"default_ingress_{key}", None) for key in _INGRESS}
    work.settings.update(stated({"shared_vpc": stated(shared_vpc), "ingress": stated(ingress)}))
    _autoscaler(work)
    _pools(work, zones)


def _privacy(work: Work) -> None:
    if work.take("aws_private_link", "bool"):
        work.left["private"] = True
    elif work.peek("private"):
        work.draft.notes.append("`private`: brings PrivateLink here, which the file does not ask for.")


def _autoscaler(work: Work) -> None:
    for resource in ("cores", "memory"):
        name = f"autoscaler_{resource}"
        limits = work.pick(name, stated(work.take(name, "dict") or {}), ["min", "max"])
        work.settings.update({f"autoscaler_{end}_{resource}": value for end, value in limits.items()})
    gpus = [dict(typed("autoscaler_gpus", gpu, "dict")) for gpu in work.take("autoscaler_gpus", "list") or ()]
    flat = [{**(typed("autoscaler_gpus.range", gpu.pop("range", None), "dict") or {}), **gpu} for gpu in gpus]
    work.settings.update(stated({"autoscaler_gpus": flat}))


def _pools(work: Work, zones: int) -> None:
    named: dict[str, Doc] = {}
    defaults: dict[str, Doc] = {}
    for name, (scope, theirs) in red_hat.by_name(work, "machine_pools").items():
        item = {_POOL_NAMES.get(key, key): value for key, value in theirs.items()}
        scales = bool(typed(f"{scope}.autoscaling_enabled", item.pop("autoscaling_enabled", None), "bool"))
        if RESERVED_NAME.fullmatch(name):
            defaults[scope] = _per_zone(f"{scope}.", pool(work, scope, item, scales=scales), zones)
            continue
        # The provider spreads a pool over all zones unless it is placed.
        if zones > 1 and not item.keys() & {"subnet_id", "availability_zone"}:
            item.setdefault("multi_availability_zone", True)
        named[name] = pool(work, scope, item, scales=scales)
    scales = bool(work.take("autoscaling_enabled", "bool"))
    if defaults:
        work.drop(_COUNTS, "machine_pools sizes the default pool")
    else:
        work.drop(_COUNTS[:1] if scales else _COUNTS[1:], f"autoscaling_enabled is {str(scales).lower()}")
        counts = _per_zone("", {name: work.left.pop(name) for name in _COUNTS if name in work.left}, zones)
        defaults["worker"] = {"min_replicas" if scales else "replicas": least_per_zone(zones), **counts}
    red_hat.default_pools(work, defaults)
    work.left |= stated({"machine_pools": named})


def _per_zone(scope: str, item: Doc, zones: int) -> Doc:
    return {key: per_zone(scope + key, value, zones) if key in _COUNTS else value for key, value in item.items()}
