"""Converting values as people write them to the types that the schema declares."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ansible.module_utils.parsing.convert_bool import boolean

from ...module_utils.core.documents import Doc
from ...module_utils.core.problems import OptionPath, Problem, invalid, required
from ...module_utils.core.quoting import HIDDEN, is_file_with_secret, may_hold_secret, shown
from ...module_utils.core.unknown_keys import unknown_key
from .form import swallowed_secrets

MAX_NAMED_ITEMS = 500
BOM = "\ufeff"

# On a host line the INI parser takes one pair of quotes off, and then reads what is left as Python.
_QUOTE = """Put it in quotes, as in "{0}", or on a host's line of an INI file in two pairs, as in '"{0}"'"""


class Unusable(ValueError):
    """A value cannot be converted. The text says what is wanted, and must not quote the value, which may be secret."""


class Converter:
    """A converter of values that collects the problems, and puts None in the place of each value that has one."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.secrets: set[str] = set()

    def convert(self, path: OptionPath, value: Any, spec: Doc) -> Any:
        value = value.removeprefix(BOM) if isinstance(value, str) else value  # from a file that a lookup read
        if value is None or (isinstance(value, str) and not value.strip()):
            value = spec.get("default")
        if value is None:
            return None
        try:
            converted = self._typed(path, value, spec)
        except Unusable as wanted:
            is_hidden = holds_secret(spec) or isinstance(value, Mapping | list) or _is_encrypted(value)
            is_hidden = is_hidden or may_hold_secret(value)
            self.problems.append(invalid(path, f"{wanted}." if is_hidden else f"{wanted}. It is {value!r}."))
            return None
        if spec.get("no_log") and isinstance(converted, str):
            self.secrets.add(converted)
        return converted

    def _typed(self, path: OptionPath, value: Any, spec: Doc) -> Any:
        if _is_encrypted(value):
            raise Unusable(
                "is still encrypted. In YAML write !vault before it. INI cannot hold a vaulted value, "
                "and JSON only without a byte order mark"
            )
        kind = spec.get("type", "str")
        if kind == "raw" and "options" in spec:
            return self._named(path, _structure(value), spec["options"])
        if kind == "list":
            item_spec = {**spec, "type": spec.get("elements", "raw"), "default": None}
            items = [self.convert(path, item, item_spec) for item in _as_list(value)]
            return [item for item in items if item is not None]
        if kind == "dict":
            mapping = _structure(value)
            if not isinstance(mapping, Mapping):
                raise Unusable("must be a map")
            return self._object(path, mapping, spec["options"]) if "options" in spec else dict(mapping)
        if "".join(path).endswith("account_id") and isinstance(value, int | float) and not _is_whole_account_id(value):
            raise Unusable(f"was read as a number, which loses leading zeros. {_QUOTE.format('012345678901')}")
        converted = _SCALARS[kind](value)
        return _choice(converted, spec["choices"]) if "choices" in spec else converted

    def _object(self, path: OptionPath, mapping: Mapping[str, Any], options: Doc) -> Doc | None:
        before = len(self.problems)
        for key in mapping.keys() - options.keys():
            has_secret = holds_secret({"options": options})
            self.problems.append(unknown_key(path, key, mapping[key], options, has_secret=has_secret))
        secrets = [key for key, spec in options.items() if spec.get("no_log")]
        self.problems += swallowed_secrets(secrets, {key: mapping.get(key) for key in options}, path)
        result = {key: self.convert((*path, key), mapping.get(key), spec) for key, spec in options.items()}
        usable = len(self.problems) == before
        missing = [key for key, spec in options.items() if usable and spec.get("required") and result[key] is None]
        self.problems += [required((*path, key)) for key in missing]
        return result if usable and not missing else None

    def _named(self, path: OptionPath, value: Any, options: Doc) -> list[Doc]:
        """Convert named things to a list. They come as a map by name, or as a list of items with `name`."""
        if isinstance(value, Mapping) and all(isinstance(item, Mapping | None) for item in value.values()):
            if any((item or {}).get("name", key) != key for key, item in value.items()):
                raise Unusable("has an item whose name differs from its key")
            value = [{**(item or {}), "name": key} for key, item in value.items()]
        if not isinstance(value, list) or not all(isinstance(item, Mapping) and item.get("name") for item in value):
            raise Unusable("must be a map from names to settings, or a list of items that each have a name")
        if len(value) > MAX_NAMED_ITEMS:
            raise Unusable(f"has {len(value)} items, and the limit is {MAX_NAMED_ITEMS}")
        names = [str(item["name"]).strip() for item in value]
        if holds_secret({"options": options}) and any(re.search("[:=]", name) for name in names):
            raise Unusable(f"has a name with : or = in it {HIDDEN}. Put a space after each colon")
        if twice := sorted({item for item in names if names.count(item) > 1}):
            raise Unusable(f"names {', '.join(twice)} twice")
        items = [self._object((*path, label), item, options) for label, item in zip(names, value, strict=True)]
        return [item for item in items if item is not None]


def text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        raise Unusable(
            f"YAML read it as a number (as do INI and JSON), so 4.20 and 4.2 are the same. {_QUOTE.format('4.20')}"
        )
    if isinstance(value, Mapping | list):
        raise Unusable("must be text")
    lines = str(value).replace("\r\n", "\n")
    return lines if "\n" in lines.strip() else lines.strip()


def _is_whole_account_id(number: float) -> bool:
    """Tell whether a number has all 12 digits. A leading zero, dropped or taken for octal, always leaves fewer."""
    return isinstance(number, int) and len(str(number)) == 12


def _is_encrypted(value: Any) -> bool:
    """Tell whether a value is Vault ciphertext that Ansible passed on, and that would otherwise serve as a password."""
    if isinstance(value, Mapping):
        return "__ansible_vault" in value
    return isinstance(value, str) and value.lstrip().startswith(("$ANSIBLE_VAULT;", "!vault "))


def _boolean(value: Any) -> bool:
    try:
        return bool(boolean(value.strip() if isinstance(value, str) else value))
    except TypeError:
        raise Unusable("must be true or false") from None


def _number(value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise Unusable("must be a number")
    return number


def _integer(value: Any) -> int:
    if not (number := _number(value)).is_integer():
        raise Unusable("must be a whole number")
    return int(number)


_SCALARS: dict[str, Callable[[Any], Any]] = {
    "str": text,
    "path": lambda value: str(Path(text(value)).expanduser()),
    "bool": _boolean,
    "int": _integer,
    "float": _number,
    "raw": lambda value: value,
}


def _choice(value: Any, choices: list[Any]) -> Any:
    for choice in choices:
        if str(choice).lower() == str(value).lower():
            return choice
    raise Unusable(f"must be one of {', '.join(map(str, choices))}")


def _structure(value: Any) -> Any:
    """Parse text that starts like a JSON map or list, which is how surveys and INI files hold those."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value, object_pairs_hook=_one_value_each)
        except json.JSONDecodeError:
            raise Unusable(
                "starts like JSON but is not valid JSON. On a host's line of an INI file, put single quotes around it"
            ) from None
    return value


def _one_value_each(pairs: list[tuple[str, Any]]) -> Doc:
    values = dict(pairs)
    for key, value in pairs:
        if values[key] != value:
            raise Unusable(f"has the key {shown(key)} twice, with different values")
    return values


def _as_list(value: Any) -> list[Any]:
    value = _structure(value)
    if isinstance(value, str):
        if is_file_with_secret(value):
            raise Unusable(f"must be a list, and is the text of a file {HIDDEN}")
        return value.replace("\n", ",").split(",")
    if isinstance(value, Mapping):
        raise Unusable("must be a list")
    return value if isinstance(value, list) else [value]


def holds_secret(spec: Doc) -> bool:
    return bool(spec.get("no_log")) or any(map(holds_secret, spec.get("options", {}).values()))
