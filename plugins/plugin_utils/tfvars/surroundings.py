"""What the Terraform files beside a variables file say about its cluster. None of their values is carried over."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.core.documents import Doc, Options
from ...module_utils.core.errors import Failure
from .parsing import Expression, read_blocks, read_tfvars
from .work import stated

_MENTION = re.compile(rb"rosa[-_](cluster-)?(classic|hcp)")
_CLUSTER = re.compile(
    r"^resource\.rhcs_cluster_rosa_(classic|hcp)$"
    r"|rosa-(?:cluster-)?(classic|hcp)(?:/rhcs|\.git)?/?(?:\?.*)?$"  # a module's source, and not its VPC or roles
)
_LOADED_ALWAYS = ("terraform.tfvars", "terraform.tfvars.json", "*.auto.tfvars", "*.auto.tfvars.json")
_NO_SETTINGS = ("source", "version", "count", "for_each", "depends_on", "providers", "provider")


@dataclass
class Surroundings:
    kinds: dict[str, str] = field(default_factory=dict)  # a file that builds "classic" or "hcp"
    settings: dict[str, Doc] = field(default_factory=dict)  # by file, what it sets and the variables file does not
    unread: list[str] = field(default_factory=list)

    @property
    def has_more(self) -> bool:
        return bool(self.settings or self.unread)


def surroundings(path: Path, values: Options) -> Surroundings:
    """Read the cluster's module call or resource, and the variables files that Terraform loads unasked."""
    found = Surroundings()
    for other in (other for pattern in ("*.tf", *_LOADED_ALWAYS) for other in sorted(path.parent.glob(pattern))):
        try:
            if other.suffix == ".tf":
                settings = _of_configuration(other, values, found.kinds)
            else:
                settings = {} if other.name == path.name else _of_variables(other, path, values)
        except (Failure, OSError):
            found.unread.append(other.name)
        else:
            found.settings |= stated({other.name: stated(settings)})
    if len(found.kinds) > 1:  # such a root chooses by a variable, as terraform-rosa's does
        found.kinds = {}
        found.settings = {file: settings for file, settings in found.settings.items() if not file.endswith(".tf")}
    return found


def _of_configuration(path: Path, values: Options, kinds: dict[str, str]) -> Doc:
    """Return the cluster's arguments that are not the variable of the same name, and add its kind to `kinds`."""
    settings: Doc = {}
    for labels, arguments in read_blocks(path) if _MENTION.search(path.read_bytes()) else ():
        origin = str(arguments.get("source")) if labels[0] == "module" else ".".join(labels[:2])
        if match := _CLUSTER.search(origin):
            kinds.setdefault(match[1] or match[2], path.name)
        if match and not origin.startswith("./modules/rosa-cluster-"):  # that is Red Hat's module itself
            settings |= {
                name: values.get(value.variable, value) if isinstance(value, Expression) else value
                for name, value in arguments.items()
                if name not in _NO_SETTINGS
            }
    return {name: value for name, value in settings.items() if name not in values or value != values[name]}


def _of_variables(other: Path, path: Path, values: Options) -> Doc:
    """Return what another variables file adds. It outranks only a file that Terraform loads unasked too."""
    may_outrank = any(map(path.match, _LOADED_ALWAYS))
    return {
        name: value
        for name, value in read_tfvars(other, may_be_empty=True).items()
        if name not in values or (may_outrank and value != values[name])
    }
