"""Which inventory to read and how, from the sandbox's options and from an Ansible command that it is to run."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class InventoryError(Exception):
    """The inventory cannot be read. The text quotes nothing of it."""


@dataclass(frozen=True)
class Request:
    sources: Sequence[str]
    arguments: Sequence[str] = ()  # further ones for `ansible`
    program: str = "ansible"


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a real inventory", "All but the first are as for Ansible, and help to read it.")
    group.add_argument("-i", "--inventory", action="append", metavar="PATH", help="first make what this one names")
    _add_ansible_options(group)


def _add_ansible_options(parser: Any) -> None:
    parser.add_argument("-e", "--extra-vars", action="append", metavar="VARS", help="variables that outrank its own")
    parser.add_argument("--vault-id", action="append", metavar="ID", help="a vault identity")
    names = ("--vault-password-file", "--vault-pass-file")
    parser.add_argument(*names, action="append", metavar="FILE", help="a vault password's file or script")
    parser.add_argument("-J", "--ask-vault-pass", "--ask-vault-password", action="store_true", help="ask for one")
    parser.add_argument("--playbook-dir", metavar="DIR", help="the playbook's folder, for its group_vars and lookups")


def request_of(options: argparse.Namespace) -> Request | None:
    """What the options ask for. A command that is `ansible-playbook` adds its own vault options and variables."""
    if not options.inventory:
        if given := _arguments(options):
            raise InventoryError(f"{given[0].partition('=')[0]} needs --inventory.")
        return None
    for source in options.inventory:
        if "," not in source and not (source and Path(source).expanduser().exists()):
            raise InventoryError(f"--inventory: {source!r} does not exist.")
    program, *words = getattr(options, "command", None) or [""]
    if Path(program).name not in ("ansible-playbook", "ansible"):
        return Request(options.inventory, _arguments(options))
    beside = program.removesuffix("-playbook")
    return Request(options.inventory, list(dict.fromkeys([*_of_command(words), *_arguments(options)])), beside)


def _of_command(words: Sequence[str]) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("-i", "--inventory", "--inventory-file")
    _add_ansible_options(parser)
    try:
        options, others = parser.parse_known_args(words)
    except argparse.ArgumentError:  # Ansible will say what is wrong with them.
        return []
    playbooks = (Path(word) for word in others if word.endswith((".yml", ".yaml")) and Path(word).is_file())
    options.playbook_dir = options.playbook_dir or next((str(path.parent) for path in playbooks), None)
    return _arguments(options)


def _arguments(options: argparse.Namespace) -> list[str]:
    repeated = ("extra_vars", "vault_id", "vault_password_file")
    return [
        *(f"--{name.replace('_', '-')}={value}" for name in repeated for value in getattr(options, name) or ()),
        *(["--ask-vault-pass"] if options.ask_vault_pass else ()),
        *([f"--playbook-dir={options.playbook_dir}"] if options.playbook_dir else ()),
    ]
