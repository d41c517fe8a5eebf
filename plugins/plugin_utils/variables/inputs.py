"""The step that reads every variable against the schema. Role validation neither converts nor sees a misspelling."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils.core.documents import Doc, Options, given
from ...module_utils.core.names import near
from ...module_utils.core.problems import Code, OptionPath, Problem, invalid, required
from ...module_utils.core.quoting import HIDDEN, may_hold_secret, shown
from ...module_utils.core.unknown_keys import why_run_together
from ...module_utils.options.option import Table
from .conversion import BOM, Converter, holds_secret, text
from .schema import schema, table_of
from .terraform_names import hint

# Set by the collection itself: its facts, and the inventory plugin's description of a cluster.
OWN_NAMES = ("outputs", "live")

# Among the options: the names of those that hold their default because they were not given.
_DEFAULTED = "_defaulted"

TEXT_MAPS = re.compile(r"(^|_)(tags|labels|properties|selectors|parameters)$")
_HARMLESS_CAUSE = re.compile(
    r"'\w+' is undefined|has no attribute '\w+'|no vault secrets (were )?found|Decryption failed|undecryptable variable"
    r"|lookup plugin '[\w.]+'( failed)?"
)
_NULL_MEANS = {"control_plane_log_s3_retention_days": 0}  # as in Terraform: keep for ever
_PROXY = ("http_proxy", "https_proxy", "no_proxy")


@dataclass
class Inputs:
    options: Doc  # by name without the first prefix; None where not given and without a default
    problems: list[Problem]
    secrets: set[str]
    prefixes: tuple[str, ...]

    def spell(self, message: object, but: Collection[str] = ()) -> str:
        """Show each option in backticks as its variable, `but` for those that a task gave itself."""

        def variable(match: re.Match[str]) -> str:
            if match[1].startswith(self.prefixes):
                return match[1]
            name = match[1].split(".")[0]
            return self.prefixes[0] + match[1] if name in self.options and name not in but else match[0]

        return re.sub(r"`([^`\n]+)`", variable, str(message))


def read_inputs(variables: Mapping[str, Any], host: str, prefixes: tuple[str, ...] = ("rosa_",)) -> Inputs:
    """Convert variables that are already templated, and collect what is wrong with their form."""
    prefix, specs, converter = prefixes[0], schema(prefixes), Converter()
    for name in sorted(name for name in variables if is_input(name, prefixes) and name not in specs):
        label = name if name.isidentifier() else ascii(name)
        advice = hint(name.removeprefix(prefix)) or near(name, specs)
        if len(parts := re.split(r"[:= ]", name.strip(), maxsplit=1)) > 1:
            label, advice = f"{parts[0]!a} and more {HIDDEN}", f" {why_run_together(name, specs)}"
        converter.problems.append(Problem((), Code.UNKNOWN, f"{label}: no such variable.{advice}"))
    options: Doc = {}
    for name, spec in specs.items():
        option, before = name.removeprefix(prefix), len(converter.problems)
        value = variables[name] if name in variables else spec.get("default")
        value = _NULL_MEANS.get(option) if value is None and name in variables else value
        value = converter.convert((option,), value, spec)
        options[option] = value if option == "approved_plan" else _with_text_maps(converter, (option,), value)
        if spec.get("required") and options[option] is None and len(converter.problems) == before:
            converter.problems.append(required(option))
    defaulted = (name for name, spec in specs.items() if "default" in spec and variables.get(name) in (None, ""))
    options[_DEFAULTED] = [name.removeprefix(prefix) for name in defaulted]
    if "cluster_name" in options and options["cluster_name"] is None:
        options["cluster_name"] = host
    converter.problems += _clear(options, table_of(prefixes))
    return Inputs(options, converter.problems, converter.secrets, prefixes)


def is_given(options: Options, name: str) -> bool:
    """Tell whether the inventory has this variable. A default is not given."""
    return options.get(name) is not None and name not in options[_DEFAULTED]


def without_refused(table: Table, options: Options, problems: Iterable[Problem]) -> Doc:
    """Put the default in the place of each value that has a problem. Of named items, only that item goes."""
    left = dict(options)
    for name, *below in (problem.path for problem in problems if problem.path and problem.path[0] in table):
        if not table[name].named:
            left[name] = table[name].default
        else:
            left[name] = [item for item in left[name] or () if item["name"] != below[0]] if below else None
    return left


def is_input(name: str, prefixes: tuple[str, ...]) -> bool:
    return name.startswith(prefixes) and name not in {prefix + own for prefix in prefixes for own in OWN_NAMES}


def why_unreadable(name: str, error: Exception, prefixes: tuple[str, ...]) -> str:
    """Say why a variable's template failed. Ansible's own words quote the value."""
    reason = str(error).splitlines()[0]
    if not (holds_secret(schema(prefixes).get(name, {"no_log": True})) or may_hold_secret(reason)):
        return reason
    if cause := _HARMLESS_CAUSE.search(str(error)):
        return cause[0]
    return f"its template fails {HIDDEN}. If a password has {{{{, {{% or {{# in it, write !unsafe before it."


def disguised(names: Collection[str], prefixes: tuple[str, ...]) -> Iterator[str]:
    """Yield a message for each variable that would go unread because its prefix is slightly wrong.

    That is, wrong only by letter case, a hyphen or an invisible character.
    """
    for name in names:
        meant = name.replace(BOM, "").strip().lower().replace("-", "_")
        if name.startswith(prefixes) or not meant.startswith(prefixes):
            continue
        # ROSA_REGION beside rosa_region may well be the user's own.
        if meant in schema(prefixes) and (meant not in names or not name.isidentifier()):
            cause = ", which has a byte order mark in it" if BOM in name else ""
            yield f"{name!a}{cause}: no such variable. Write {meant}."


def _with_text_maps(converter: Converter, path: OptionPath, value: Any) -> Any:
    """Turn the values of tags, labels and the like into text, whatever YAML made of each."""
    if isinstance(value, list):
        return [
            _with_text_maps(converter, (*path, str(item["name"])), item) if _is_named(item) else item for item in value
        ]
    if not isinstance(value, dict) or path[1:][-1:] == ("spec",):
        return value
    if not TEXT_MAPS.search(path[-1]):
        return {key: _with_text_maps(converter, (*path, str(key)), item) for key, item in value.items()}
    return given(
        {text(str(key)): converter.convert((*path, str(key)), item, {"default": ""}) for key, item in value.items()}
    )


def _is_named(item: Any) -> bool:
    return isinstance(item, dict) and "name" in item


def _clear(options: Doc, table: Table) -> Iterator[Problem]:
    """Empty the settings that `clear` names. A blank would mean "not given"."""
    clearable = sorted(name for name, option in table.items() if option.clearable)
    for written in options.get("clear") or ():
        name = written.removeprefix("rosa_")
        for option in _PROXY if name == "proxy" else (name,):
            if option not in clearable:
                yield invalid("clear", f"{shown(written)} cannot be emptied. These can: proxy, {', '.join(clearable)}.")
            elif options[option]:
                yield invalid("clear", f"names {option}, which is also set. Remove one of the two.")
            else:
                options[option] = {"list": [], "dict": {}}.get(table[option].type, "")
