"""JSON Schemas for a YAML inventory, and for a file in group_vars or host_vars.

Each takes what `variables/conversion.py` takes. A value's other forms stand under `if` and its plain form under `else`,
so that an error names the plain form, where `anyOf` would list them all.
"""

import json
import re
from collections.abc import Iterable, Sequence

from ansible.module_utils.parsing.convert_bool import BOOLEANS

from ansible_collections.rosette.aws.plugins.module_utils.core.documents import Doc, given
from ansible_collections.rosette.aws.plugins.module_utils.options.option import Option, Table
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import OWN_NAMES, TEXT_MAPS
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.roles import EntryPoint

from .ansible_docs import NOTICE, as_markdown, meaning

_PREFIX = "(rosa|rke2|rancher)"
_NUMBER = r"^\s*[-+]?([0-9][0-9_]*{0}|{1})([eE][-+]?[0-9]+)?\s*$"
_NOT_TEXT = 'Must be text. Put a number such as "4.20" in quotes.'
_VAULTED = r"^\s*\$ANSIBLE_VAULT;"
_JSON_MAP, _JSON_LIST = r"^\s*\{", r"^\s*\["


def for_inventories(entry_points: Sequence[EntryPoint]) -> str:
    # Ansible also takes one name in the place of a map of hosts or children.
    names = {"type": ["object", "string", "null"]}
    parts = {
        "hosts": {"description": "The group's hosts, one for each cluster.", **names, **_values("variables")},
        "vars": {"description": "Variables for every host of the group.", "allOf": [_ref("variables")]},
        "children": {"description": "The groups inside this one.", **names, **_values("group")},
    }
    group = {"type": ["object", "null"], "properties": parts, "additionalProperties": False}
    known = {"all": "Every host.", "rosa": "ROSA clusters.", "rancher": "Rancher on RKE2."}
    groups = {
        "type": ["object", "null"],
        "properties": {name: {"description": text, "allOf": [_ref("group")]} for name, text in known.items()},
        "patternProperties": {r"^(\.|x-)": True},  # the usual names for what only holds YAML anchors
        **_values("group"),
    }
    of_a_plugin = {"type": "object", "required": ["plugin"], "properties": {"plugin": {"type": "string"}}}
    root = {"if": {"anyOf": [of_a_plugin, _text(_VAULTED)]}, "else": groups}
    return _file("rosette.aws inventory", root, group=group, variables=_variables(entry_points))


def for_vars_files(entry_points: Sequence[EntryPoint]) -> str:
    root = {"if": _text(_VAULTED), "else": _ref("variables")}
    return _file("rosette.aws variables", root, variables=_variables(entry_points))


def _file(title: str, root: Doc, **definitions: Doc) -> str:
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": NOTICE, "title": title}
    return json.dumps({**head, **root, "definitions": {**definitions, **_forms()}}, indent=1) + "\n"


def _forms() -> Doc:
    """Return the forms that many variables share."""
    vaulted_in_json = {"type": "object", "required": ["__ansible_vault"]}
    words = sorted(word for word in BOOLEANS if isinstance(word, str))
    return {
        # Not given, or known only to Ansible: blank, Jinja or vaulted.
        "unchecked": {"anyOf": [{"type": "null"}, _text(r"^\s*$|\{[{%#]|" + _VAULTED), vaulted_in_json]},
        # Any other number loses digits, as 4.20 does.
        "str": _either({"type": "string", "errorMessage": _NOT_TEXT}, {"type": ["integer", "boolean"]}),
        "bool": _either(
            {"type": "boolean"}, {"type": "integer", "minimum": 0, "maximum": 1}, _text(rf"^\s*{_any_case(words)}\s*$")
        ),
        "int": _either({"type": "integer"}, _text(_NUMBER.format(r"(\.0*)?", r"\.0+"))),
        "float": _either({"type": "number"}, _text(_NUMBER.format(r"(\.[0-9]*)?", r"\.[0-9]+"))),
    }


def _variables(entry_points: Iterable[EntryPoint]) -> Doc:
    table = Table("", *(entry.variables for entry in entry_points))
    not_ours = {rf"^(?!{_PREFIX}[_-])": True, rf"^{_PREFIX}_({'|'.join(OWN_NAMES)})$": True}
    return {**_map(table), "type": ["object", "null"], "patternProperties": not_ours}


def _map(table: Table, required: Sequence[str] = ()) -> Doc:
    properties = {name: _described(name, option) for name, option in table.items()}
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**closed, "required": list(required)} if required else closed


def _described(name: str, option: Option) -> Doc:
    text = as_markdown(meaning(option, in_inventory=True))
    text += f" Choices: {', '.join(option.choices)}." if option.choices else ""
    text += "" if option.default is None else f" Default: {json.dumps(option.default)}."
    text += " Secret." if option.secret else ""
    offered = [True, False] if option.type == "bool" else list(option.choices) if option.type == "str" else []
    return {**given({"description": text, "examples": offered or None}), **_value(name, option, option.type)}


def _value(name: str, option: Option, kind: str) -> Doc:
    """Return the schema of an option's value, or with the kind of its elements, of one of them."""
    if kind == "raw":
        return {}
    if option.named:
        return _named(option.options or Table(""))
    if kind == "list":
        return _list(name, option)
    if kind == "dict" and option.options is not None:
        required = [key for key, inner in option.options.items() if inner.required]
        return _either(_map(option.options, required), _text(_JSON_MAP))
    if kind == "dict":
        return _either({"type": "object", **(_values("str") if TEXT_MAPS.search(name) else {})}, _text(_JSON_MAP))
    if option.choices:
        unquoted = [json.loads(choice) for choice in option.choices if re.fullmatch("true|false|[0-9]+", choice)]
        return _either({"enum": [*option.choices, *unquoted]}, _text(rf"^\s*{_any_case(option.choices)}\s*$"))
    return {"allOf": [_ref("str" if kind == "path" else kind)]}


def _list(name: str, option: Option) -> Doc:
    item = _value(name, option, option.elements or "raw")
    plain = {"type": "array", "items": {**item, "examples": list(option.choices)} if option.choices else item}
    if option.elements == "dict":
        return _either(plain, _text(_JSON_LIST))
    if option.choices:
        return _either(plain, _text(rf"{_JSON_LIST}|^[\s,]*({_any_case(option.choices)}([\s,]+|$))+$"))
    return _either(plain, {"type": ["string", "integer", "boolean"]})


def _named(table: Table) -> Doc:
    """Return the schema of things that come as a map by name, or as a list of items with a name."""
    item = _either(_map(table))
    both = {"type": ["object", "array"], "additionalProperties": item, "items": {**item, "required": ["name"]}}
    return _either(both, _text(f"{_JSON_MAP}|{_JSON_LIST}"))


def _either(plain: Doc, *others: Doc) -> Doc:
    return {"if": {"anyOf": [_ref("unchecked"), *others]} if others else _ref("unchecked"), "else": plain}


def _any_case(words: Iterable[str]) -> str:
    """Return a pattern for the words in any letter case. JSON Schema's patterns take no flags."""

    def either_case(character: str) -> str:
        if character.isalpha():
            return f"[{character.lower()}{character.upper()}]"
        return f"\\{character}" if character in r"^$\.*+?()[]{}|" else character

    return f"({'|'.join(''.join(map(either_case, word)) for word in words)})"


def _text(pattern: str) -> Doc:
    return {"type": "string", "pattern": pattern}


def _values(definition: str) -> Doc:
    return {"additionalProperties": _ref(definition)}


def _ref(definition: str) -> Doc:
    return {"$ref": f"#/definitions/{definition}"}
