"""A draft as the text of an inventory file."""

from __future__ import annotations

import re
import textwrap

import yaml

from ...module_utils.core.documents import without_url_passwords
from .draft import PREFIX, Draft, Vault, leaves
from .dumper import PlainDumper

_TEXT = "tag:yaml.org,2002:str"
_JINJA = re.compile(r"\{[{%#]|^#jinja2:")
# What YAML 1.1 or 1.2 could read as a number, a date, a boolean or null.
_NOT_TEXT = re.compile(r"[-+.\d~].*|y|n|yes|no|on|off|true|false|null|", re.IGNORECASE)
_TAKEN_HOST_NAMES = ("rosa", "all", "ungrouped", "localhost")
_WIDTH = 116


class _InventoryDumper(PlainDumper):
    """Holds the representers below, which PyYAML keeps by class."""


def _text(dumper: _InventoryDumper, value: str) -> yaml.ScalarNode:
    tag = "!unsafe" if _JINJA.search(value) else _TEXT
    # Only double quotes keep every line break and control character as it is.
    quoted = tag != _TEXT or _NOT_TEXT.fullmatch(value) or not value.replace("\n", "").isprintable()
    return dumper.represent_scalar(tag, value, '"' if quoted else "|" if "\n" in value else None)


_InventoryDumper.add_representer(str, _text)
_InventoryDumper.add_representer(
    Vault, lambda dumper, vault: dumper.represent_scalar(_TEXT, f"{{{{ {vault.name} }}}}", '"')
)


def host_name(draft: Draft) -> str:
    return f"{draft.name}_cluster" if draft.name in _TAKEN_HOST_NAMES else draft.name


def remarks(draft: Draft) -> list[str]:
    """Return the notes, with variables spelt out and on one line each, and where the secrets go."""
    vaults: list[Vault] = []
    leaves(draft.settings, lambda leaf: vaults.append(leaf) if isinstance(leaf, Vault) else None)
    notes = list(draft.notes)
    if vaults:
        notes.append(
            f"No secret was copied. Define {', '.join(vault.name for vault in vaults)} in "
            f"host_vars/{host_name(draft)}.yml (in this folder), each as printed by: "
            "ansible-vault encrypt_string --prompt"
        )
    spell = draft.inputs().spell
    return [_printable(without_url_passwords(spell(note))) for note in dict.fromkeys(notes)]


def render(draft: Draft) -> str:
    host = host_name(draft)
    settings = {**({"cluster_name": draft.name} if host != draft.name else {}), **draft.settings}
    variables = {PREFIX + option: value for option, value in settings.items()}
    lines = [f"# Written from {_printable(draft.source)}."]
    for remark in remarks(draft):
        lines += textwrap.wrap(
            remark,
            _WIDTH,
            initial_indent="# - ",
            subsequent_indent="#   ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    document = {"rosa": {"hosts": {host: variables}}}
    return "\n".join(
        [*lines, yaml.dump(document, Dumper=_InventoryDumper, sort_keys=False, allow_unicode=True, width=2**20)]
    )


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
