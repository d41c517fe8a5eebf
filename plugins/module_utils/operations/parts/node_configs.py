"""Settings for nodes: kubelet and tuning configs, which pools name, and image mirrors."""

from __future__ import annotations

from ...context import Context
from ...core.documents import Doc, Options
from ...core.problems import invalid
from ...module_spec import ModuleSpec
from ...ocm.node_configs import MAX_CONFIGS, ImageMirror, PoolConfig, TuningConfig, kubelet_config_class
from ...ocm.parts import ClusterApi
from ...options.checks import kind_problems
from ...options.items import IMAGE_MIRRORS, KUBELET_CONFIGS, TUNING_CONFIGS
from ...options.tables.pools import POOLS
from ...options.types import KubeletConfigOptions, TuningConfigOptions
from ..connect import connect
from .named import NamedParts, tidy

KUBELET = NamedParts(
    KUBELET_CONFIGS,
    lambda api, name, options: kubelet_config_class(api)(api, name, options),
    lambda api: kubelet_config_class(api).names(api),
    "kubelet_config",
)
TUNING = NamedParts(TUNING_CONFIGS, TuningConfig, TuningConfig.names, "tuning_config", hosted_only=True)
MIRRORS = NamedParts(
    IMAGE_MIRRORS, ImageMirror, ImageMirror.names, "image_mirror", hosted_only=True, optional_api="image mirrors"
)


def kubelet_present(context: Context, options: KubeletConfigOptions) -> Doc:
    api = connect(context, options["cluster"])
    context.run.refuse(*kind_problems(POOLS, options, hosted=api.cluster.hosted))
    return _converge(context, api, options, KUBELET, kubelet_config_class(api))


def tuning_present(context: Context, options: TuningConfigOptions) -> Doc:
    return _converge(context, connect(context, options["cluster"], hosted_only=True), options, TUNING, TuningConfig)


def _converge(
    context: Context,
    api: ClusterApi,
    options: KubeletConfigOptions | TuningConfigOptions,
    parts: NamedParts,
    kind: type[PoolConfig],
) -> Doc:
    result = {}
    if options["only"] != "absent":
        _check_count(context, api, options, parts, kind)
        result = parts.ensure(context, api, options)
    if options["name"]:
        return result
    wanted, live = {item.name: item.is_present for item in parts.listed.items(options)}, kind.names(api)
    if not api.cluster.hosted and live and wanted:  # Classic's one config is the declared one, whatever its name
        live = [max(wanted, key=wanted.__getitem__)]

    def make(api: ClusterApi, name: str, _options: Options | None) -> PoolConfig:
        config = kind(api, name)
        config.pools = context.known.pools  # as this run leaves them
        return config

    if options["only"] != "present":
        tidy(context, api, make, live, wanted)
    return {"_names": [name for name in dict.fromkeys([*live, *wanted]) if wanted.get(name, True)]}


def _check_count(
    context: Context, api: ClusterApi, options: Options, parts: NamedParts, kind: type[PoolConfig]
) -> None:
    """Refuse new configs for which the cluster has no room. Those that are to go still count, as they go last."""
    wanted = {item.name for item in parts.listed.items(options) if item.is_present}
    live = set(kind.names(api)) if api.cluster.hosted and wanted else wanted
    if wanted - live and (count := len(wanted | live)) > MAX_CONFIGS:
        option = "name" if options["name"] else parts.listed.option
        context.run.refuse(invalid(option, f"the cluster would have {count}, and OCM takes at most {MAX_CONFIGS}."))


ROSA_IMAGE_MIRROR = ModuleSpec(
    "rosa_image_mirror",
    MIRRORS.present,
    MIRRORS.absent,
    MIRRORS.listed.problems,
    MIRRORS.listed.missing,
    named_by=("name", "image_mirrors"),
)
ROSA_KUBELET_CONFIG = ModuleSpec(
    "rosa_kubelet_config",
    kubelet_present,
    KUBELET.absent,
    KUBELET.listed.problems,
    KUBELET.listed.missing,
    named_by=("name", "kubelet_configs"),
)
ROSA_TUNING_CONFIG = ModuleSpec(
    "rosa_tuning_config",
    tuning_present,
    TUNING.absent,
    TUNING.listed.problems,
    TUNING.listed.missing,
    named_by=("name", "tuning_configs"),
)
