"""Rancher's chart values: ours, the user's, or the user's laid over ours."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils.core.documents import Doc, Options
from ...module_utils.core.quoting import shown
from ..rke2.context import RancherOptions

_SEGMENT = re.compile(r"((?:\\\.|[^.\[\]])+)((?:\[\d{1,3}\])*)")
_KEY = re.compile(rf"{_SEGMENT.pattern}(?:\.{_SEGMENT.pattern})*")
# Where Kubernetes or the chart wants text, even if it reads like a number or a boolean.
_TEXTUAL = re.compile(r"password|annotations|labels|selector|tag$|version$|^values?$", re.IGNORECASE)
_SECRET = re.compile(r"password|token|credential", re.IGNORECASE)
_SHORTEST_MASKED = 8  # masking a word such as "admin" or "true" would garble messages, and give it away

# Those of our own values that follow from the cluster's ingress controller.
BY_INGRESS_CLASS = ("ingress.ingressClassName", "ingress.includeDefaultExtraAnnotations")

PathPart = str | int


class BadKey(ValueError):
    pass


def chart_values(options: RancherOptions, *, private_ca: bool, ingress_class: str | None = None) -> Doc:
    strategy = options["rancher_helm_chart_use_strategy"]
    values = {} if strategy == "provide" else _default_values(options, private_ca, ingress_class)
    if strategy != "default":
        seen: dict[tuple[PathPart, ...], Any] = {}
        for path, written in _leaves(options["rancher_helm_chart_values"]):
            value = _typed(path, written)
            if seen.setdefault(tuple(path), value) != value:
                raise BadKey(f"sets {shown('.'.join(map(str, path)))} twice, with different values")
            _put(values, path, value)
    return values


def secrets_in(written: Options | None) -> Iterator[str]:
    for path, value in _leaves(written):
        if isinstance(value, str) and len(value) >= _SHORTEST_MASKED and _SECRET.search(str(path[-1])):
            yield value


def _default_values(options: RancherOptions, private_ca: bool, ingress_class: str | None) -> Doc:
    """Return our own chart values. They have no bootstrapPassword: Rancher makes one, and it is read back."""
    ingress: Doc = {"tls": {"source": "secret", "secretName": "tls-rancher-ingress"}}
    if ingress_class:
        ingress["ingressClassName"] = ingress_class
    if ingress_class == "nginx":  # the long proxy timeouts that agents and shells need
        ingress["includeDefaultExtraAnnotations"] = True
    return {
        "hostname": options["fqdn"],
        "ingress": ingress,
        "privateCA": private_ca,
        "additionalTrustedCAs": private_ca,
        # A public authority changes its intermediates, and agents pinned to the old ones would be cut off.
        "agentTLSMode": "strict" if private_ca else "system-store",
    }


def _leaves(written: Options | None) -> Iterator[tuple[list[PathPart], Any]]:
    """Yield the path and value of each setting that the user wrote.

    Keys at the top are paths, as for helm --set. Maps below them are taken as in a values file.
    """

    def walk(path: list[PathPart], value: Any) -> Iterator[tuple[list[PathPart], Any]]:
        if isinstance(value, Mapping) and value:
            for key, item in value.items():
                yield from walk([*path, str(key)], item)
        else:
            yield path, value

    for key, value in (written or {}).items():
        yield from walk(_path(str(key)), value)


def _path(key: str) -> list[PathPart]:
    if not _KEY.fullmatch(key):
        raise BadKey(f"{shown(key)} is not a path such as ingress.tls.source or extraEnv[0].name")
    path: list[PathPart] = []
    for name, indexes in _SEGMENT.findall(key):
        path += [name.replace("\\.", "."), *map(int, re.findall(r"\d+", indexes))]
    return path


def _typed(path: list[PathPart], value: Any) -> Any:
    """Convert a value to the type that the chart expects at this path.

    The text "false" is true in a template, and the chart's schema refuses a number in quotes.
    """
    if any(_TEXTUAL.search(str(step)) for step in path):
        if isinstance(value, bool):
            return str(value).lower()
        return str(value) if isinstance(value, int) else value
    if value in ("true", "false"):
        return value == "true"
    return int(value) if isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,14}", value) else value


def _put(values: Doc, path: list[PathPart], value: Any) -> None:
    holder: Any = values
    for step, following in zip(path, [*path[1:], None], strict=True):
        fits = isinstance(holder, list if isinstance(step, int) else dict)
        if not fits:
            raise BadKey(f"{'.'.join(map(str, path))} goes into a value that is not a list or map there")
        if isinstance(step, int):
            holder += [None] * (step + 1 - len(holder))
        if following is None:
            holder[step] = copy.deepcopy(value)
            return
        if (holder[step] if isinstance(step, int) else holder.get(step)) is None:
            holder[step] = [] if isinstance(following, int) else {}
        holder = holder[step]
