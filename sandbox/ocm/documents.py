"""Small operations on the JSON documents of the API."""

import copy
import random
import string
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

Doc = dict[str, Any]

CLUSTERS_API = "/api/clusters_mgmt/v1"
ACCOUNTS_API = "/api/accounts_mgmt/v1"

# Objects whose keys are the caller's own. A PATCH replaces them whole, where it merges any other object.
FREE_FORM = frozenset(
    {
        "additional_trusted_ca",
        "compute_labels",
        "extra_authorize_parameters",
        "labels",
        "properties",
        "route_selectors",
        "spec",
        "tags",
    }
)


def dig(document: Doc, path: str, default: Any = None) -> Any:
    value: Any = document
    for key in path.split("."):
        if not isinstance(value, dict) or key not in value:
            return default
        value = value[key]
    return value


def merged(base: Doc, change: Doc) -> Doc:
    """A copy of `base` after a PATCH with `change`."""
    result = copy.deepcopy(base)
    for key, value in change.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict) and key not in FREE_FORM
        result[key] = merged(base[key], value) if nested else copy.deepcopy(value)
    return result


def leaf_paths(document: Doc, prefix: str = "") -> Iterator[str]:
    for key, value in document.items():
        if isinstance(value, dict) and value and key not in FREE_FORM:
            yield from leaf_paths(value, f"{prefix}{key}.")
        else:
            yield prefix + key


def without(value: Any, *names: str) -> Any:
    """A copy that lacks the named fields at every depth."""
    if isinstance(value, list):
        return [without(item, *names) for item in value]
    if isinstance(value, dict):
        return {k: dict(v) if k in FREE_FORM else without(v, *names) for k, v in value.items() if k not in names}
    return value


def new_id(length: int = 32) -> str:
    return "".join(random.choices(string.ascii_lowercase + string.digits, k=length))


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
