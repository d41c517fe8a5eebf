"""The cluster autoscaler."""

from __future__ import annotations

from ...context import Context
from ...core.documents import Doc, first_given, given
from ...module_spec import ModuleSpec
from ...ocm.autoscaler import HOSTED_DEFAULTS, Autoscaler
from ...ocm.parts import ClusterApi
from ...options.checks import kind_problems
from ...options.tables.parts import AUTOSCALER
from ...options.types import AutoscalerOptions
from ..connect import connect, connect_if_exists


def present(context: Context, options: AutoscalerOptions) -> Doc:
    api = connect(context, options["cluster"])
    settings = {name: value for name, value in given(options).items() if name in AUTOSCALER}
    context.run.refuse(*kind_problems(AUTOSCALER, settings, hosted=api.cluster.hosted))
    wanted = first_given(options["cluster_autoscaler_enabled"], bool(settings) or None)
    return {"autoscaler": _declare(context, api, settings, wanted)}


def absent(context: Context, options: AutoscalerOptions) -> None:
    if api := connect_if_exists(context, options["cluster"]):
        _declare(context, api, {}, False)


def _declare(context: Context, api: ClusterApi, settings: Doc, wanted: bool | None) -> Doc | None:
    """Switch the autoscaler on or off. HCP's cannot be deleted, so there off restores its defaults."""
    hosted, run = api.cluster.hosted, context.run
    resource = Autoscaler(api, HOSTED_DEFAULTS if hosted and wanted is False else settings)
    resource.first_fixed_nodes = context.known.first_fixed_nodes
    if hosted or wanted:
        resource.declared = dict(resource.wanted)
    if wanted is None and run.settings.has(resource.settings_owner) and (hosted or _stays(context, resource)):
        resource.declared = {}
        run.ensure(resource)
        if not hosted:
            run.outcome.leave_undeclared(resource)
        return None
    if hosted and wanted is None:
        return None
    live = run.declare(resource, hosted or wanted)
    return None if live is None else given(resource.values(live))


def _stays(context: Context, resource: Autoscaler) -> bool:
    """Tell whether a Classic autoscaler that has left the inventory is there, and is not to be pruned."""
    is_pruned = context.run.prune and resource.name in context.memory.added(resource.kind)
    return not is_pruned and resource.read() is not None


ROSA_AUTOSCALER = ModuleSpec("rosa_autoscaler", present, absent)
