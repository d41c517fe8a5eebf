"""In a module, an omitted option means "leave it", also where it only shapes a larger field such as a policy."""

from __future__ import annotations

from collections.abc import Mapping

from ..context import Context
from ..core.documents import Options
from ..core.resource import Resource


def leave_omitted(context: Context, resource: Resource, options: Options, shaped_by: Mapping[str, str]) -> None:
    """`shaped_by` maps fields to the options that they are built from. An empty field is still filled in."""
    omitted = [field for field, option in shaped_by.items() if field in resource.wanted and options.get(option) is None]
    if omitted and not context.in_role and (live := resource.read()) is not None:
        values = resource.values(live)
        for field in filter(values.get, omitted):
            del resource.wanted[field]
