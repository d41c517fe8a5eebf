"""Writes docs/variables.md from the roles' argument specs: make docs"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/variables.md"

_FIRST = ("preflight", "network", "iam", "cluster", "efs", "bootstrap")
_LAST = ("rke2", "rancher")
# Ansible's own markup for code, an environment variable, an option and a value.
_MARKUP = re.compile(r"\b[CEOV]\(([^)]*)\)")
_INTRODUCTION = """\
# Variables

<!-- Generated from roles/*/meta/argument_specs.yml by `make docs`. -->

Each cluster is one inventory host, in the group `rosa`. Only `rosa_region` is required.

- A blank or null value means "not given". `rosa_clear` empties a setting.
- Text is converted: `"false"`, `yes`, `"3"`, `a, b` for a list, JSON for a map, and any letter case for a choice.
- Versions and account ids need quotes, because YAML reads `4.20` as 4.2 and drops leading zeros. So does a tag such as
  `0123` or `yes`, or it arrives as `83` or `true`.
- In INI, a host's line needs two pairs of quotes, as in `'"4.20"'`.
  Under `[rosa:vars]`, a comment after a value is part of it.
- An inventory file that holds `rosa_` variables and that Ansible cannot parse stops the run.
- An unknown `rosa_` name is refused, with the name that was probably meant.
- A default "at creation" changes nothing that exists. A value that you write keeps applying.
- A switch with no default has three states. True makes the feature. False removes its access and keeps its data.
  Left out, what exists stays and is reported as undeclared, until `rosa_prune` removes it.
- An edit to something "fixed at creation" is refused before any write.
"""


def page() -> str:
    specs = {path.parents[1].name: path for path in ROOT.glob("roles/*/meta/argument_specs.yml")}
    lines = [_INTRODUCTION]
    for role in (*_FIRST, *sorted(specs.keys() - {*_FIRST, *_LAST}), *_LAST):
        entry_points = yaml.safe_load(specs[role].read_text())["argument_specs"].values()
        options = {name: spec for entry in entry_points for name, spec in entry.get("options", {}).items()}
        if options:
            lines += [
                f"## Role {role}\n",
                "| Variable | Type | Default | Meaning |",
                "|---|---|---|---|",
                *_rows(options),
                "",
            ]
    return "\n".join(lines)


def _rows(options: dict[str, Any], parent: str = "") -> Iterator[str]:
    for name, spec in options.items():
        kind = "named items" if spec.get("type") == "raw" and "options" in spec else spec.get("type", "str")
        default = (
            "required" if spec.get("required") else f"`{json.dumps(spec['default'])}`" if "default" in spec else ""
        )
        text = spec["description"] if isinstance(spec["description"], str) else " ".join(spec["description"])
        text = _MARKUP.sub(r"`\1`", text)
        choices = f" Choices: {', '.join(f'`{choice}`' for choice in spec['choices'])}." if "choices" in spec else ""
        meaning = f"{text.strip()}{choices}{' Secret.' if spec.get('no_log') else ''}".replace("|", r"\|")
        yield f"| `{parent}{name}` | {kind} | {default} | {meaning} |"
        yield from _rows(spec.get("options", {}), f"{parent}{name}.")


if __name__ == "__main__":
    PAGE.write_text(page())
