"""YAML as ansible-lint and readers expect it."""

from __future__ import annotations

import yaml


class PlainDumper(yaml.SafeDumper):
    """A dumper that indents lists and repeats equal values."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True
