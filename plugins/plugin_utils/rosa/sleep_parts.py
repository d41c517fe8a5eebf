"""A cluster's named parts across a sleep that deletes it. Declared ones keep their settings, and the rest are named."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...module_utils.core.documents import Doc, Options, dig, given
from ...module_utils.ocm.identity import GROUPS, SETTINGS, ExternalAuth, GroupMember, IdentityProvider, type_of
from ...module_utils.ocm.log_forwarders import LogForwarder
from ...module_utils.ocm.node_configs import ImageMirror, TuningConfig, kubelet_config_class
from ...module_utils.ocm.parts import ClusterApi, Part
from ...module_utils.ocm.pools import default_names
from ...module_utils.operations.parts import admin
from ...module_utils.operations.parts.named import where_offered
from ...module_utils.operations.parts.pools import Pools
from ...module_utils.options.rules.identity import ADMIN_PROVIDER
from ...module_utils.options.tables.identity import members_of
from .known import RosaContext
from .sleep_settings import beyond_defaults, declared_pools


def of_parts(context: RosaContext, pools: Pools) -> Doc:
    """Return the settings of the declared parts, by variable and name, and warn of the parts that a wake would lose."""
    api, options = pools.api, context.options
    staying = {*declared_pools(context, api.cluster), *default_names(api.cluster)}
    if names := [name for name in pools.names() if name not in staying]:
        context.run.warn(f"`machine_pools`: does not declare {', '.join(names)}, which a wake will not bring back.")
    settings: Doc = {} if api.cluster.external_auth else admin.as_it_is(context, api)
    lost = [] if api.cluster.external_auth else _lost_members(context, api)
    for variable, part, live in _parts(context, api):
        found = beyond_defaults(part, live)
        if isinstance(part, LogForwarder):  # its other fields have defaults, or come from other steps
            settings |= given({"control_plane_log_s3_bucket_prefix": found.get("bucket_prefix")})
            lost += [str(part)] if options.get(f"control_plane_log_{part.name}_enabled") is None else []
        elif part.name in _names(dig(options, variable)):
            settings.setdefault(variable, {})[part.name] = found
        elif str(part) != f"{IdentityProvider.kind} {ADMIN_PROVIDER}" or options["enable_cluster_admin"] is None:
            lost.append(str(part))
    if lost:
        context.run.warn(f"The inventory does not declare {', '.join(lost)}, which a wake will not bring back.")
    return settings


def _names(items: Iterable[Options] | None) -> set[str]:
    return {item["name"] for item in items or ()}


def _lost_members(context: RosaContext, api: ClusterApi) -> list[str]:
    options = context.options
    declared = _names(members_of(options["group_members"]))
    if options["enable_cluster_admin"] is not None:
        declared |= {f"{group}/{options['admin_username']}" for group in GROUPS}
    return [str(GroupMember(api, name)) for name in GroupMember.names(api) if name not in declared]


def _parts(context: RosaContext, api: ClusterApi) -> Iterator[tuple[str, Part, Doc]]:
    """Yield each live part but the pools and group members, with its variable and its document."""
    kinds: dict[str, type[Part]] = {"kubelet_configs": kubelet_config_class(api)}
    if api.cluster.hosted:
        kinds |= {"tuning_configs": TuningConfig, "image_mirrors": ImageMirror, "log_forwarders": LogForwarder}
    if api.cluster.external_auth:
        kinds["external_auth_providers"] = ExternalAuth
    else:
        for live in api.items(IdentityProvider.collection):
            options = {"type": type_of(live)} if type_of(live) in SETTINGS else None
            yield "identity_providers", IdentityProvider(api, dig(live, "name"), options), live
    for variable, kind in kinds.items():
        names: list[str] = []
        with where_offered(context, f"{kind.kind}s"):
            names = kind.names(api)
        for part in (kind(api, name) for name in names):
            yield variable, part, part.read() or {}
