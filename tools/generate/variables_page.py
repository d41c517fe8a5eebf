"""The page docs/variables.md."""

import json
from collections.abc import Iterator, Sequence

from ansible_collections.rosette.aws.plugins.module_utils.options.option import Table
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.roles import EntryPoint

from .ansible_docs import NOTICE, as_markdown, meaning

_INTRODUCTION = f"""\
# Variables

<!-- {NOTICE} -->

Each cluster is one inventory host, in the group `rosa`. Only `rosa_region` is required.
Your editor can [complete and check these](editor.md).

- A blank or null value means "not given". `rosa_clear` empties a setting.
- Text is converted: `"false"`, `yes`, `"3"`, `a, b` for a list, JSON for a map, and any letter case for a choice.
- Versions and account ids need quotes, because YAML reads `4.20` as 4.2 and drops leading zeros. So does a tag such as
  `0123` or `yes`, or it arrives as `83` or `true`.
- In INI, a host's line needs two pairs of quotes, as in `'"4.20"'`.
  Under `[rosa:vars]`, a comment after a value is part of it.
- An inventory file that holds `rosa_` variables and that Ansible cannot parse stops the run. With `rosa_prune`, so
  does any inventory source that is broken or missing. To stop every run for one, set `any_unparsed_is_failed = true`
  under `[inventory]` in your `ansible.cfg`, as a checkout's does.
- An unknown `rosa_` name is refused, with the name that was probably meant. So is an unknown key in a map whose keys
  are fixed.
- An entry that a list has twice is refused if the two disagree or the service rejects it, as with names, users, subnets
  and taints. Otherwise it draws a warning.
- A message does not quote what may hold a secret, such as `password:x` with no space, or a login in an address. In a
  proxy's login, percent-encode `/`, `?`, `#`, brackets and spaces. Ansible's own messages do quote: those for a file
  that it cannot parse, and its check of a role's arguments in a play where `preflight` does not come first.
- A default "at creation" changes nothing that exists. A value that you write keeps applying.
- A switch with no default has three states. True makes the feature. False removes its access and keeps its data.
  Left out, what exists stays and is reported as undeclared, until `rosa_prune` removes it.
- A setting that does nothing while its switch is off draws a warning.
- An edit to something "fixed at creation" is refused before any write.
"""


def page(entry_points: Sequence[EntryPoint]) -> str:
    lines = [_INTRODUCTION]
    for role in dict.fromkeys(entry.role for entry in entry_points):
        if rows := [row for entry in entry_points if entry.role == role for row in _rows(entry.variables)]:
            lines += [f"## Role {role}\n", "| Variable | Type | Default | Meaning |", "|---|---|---|---|", *rows, ""]
    return "\n".join(lines)


def _rows(table: Table) -> Iterator[str]:
    for name, option in table.flattened():
        kind = "named items" if option.named else option.type
        default = "required" if option.required else "" if option.default is None else f"`{json.dumps(option.default)}`"
        text = as_markdown(meaning(option, in_inventory=True))
        choices = f" Choices: {', '.join(f'`{choice}`' for choice in option.choices)}." if option.choices else ""
        cell = f"{text}{choices}{' Secret.' if option.secret else ''}".replace("|", r"\|")
        yield f"| `{name}` | {kind} | {default} | {cell} |"
