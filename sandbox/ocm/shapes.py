"""A short notation for request bodies, compiled to JSON Schema.

A dict is an object with just those fields, `[x]` a list, a tuple a choice, a range an integer, a compiled
pattern a string. A field whose name ends in `!` is required on creation.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from cryptography import x509
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from .documents import Doc, dig, leaf_paths, without
from .errors import ApiError, require

TEXT = re.compile(r"\S")
COUNT = range(2**31)
HTTPS_URL = re.compile(r"^https://[^\s/?#]+[^\s?#]*$")
ROLE_ARN = re.compile(r"^arn:aws(-us-gov)?:iam::\d{12}:role/[\w+=,.@/-]+$")
OPTIONAL_ROLE_ARN = re.compile(f"^$|{ROLE_ARN.pattern}")
LISTENING = ("external", "internal")
METADATA_TOKENS = ("optional", "required")

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}


@dataclass(frozen=True)
class MapOf:
    values: Any
    keys: Any = str


TAGS = MapOf(keys=re.compile(r"^(?!aws:)[\w .:/=+@-]{1,128}$"), values=re.compile(r"^[\w .:/=+@-]{1,256}$"))
LABEL_KEY = re.compile(r"^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$", re.ASCII)
LABEL_VALUE = re.compile(r"^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$", re.ASCII)
LABELS = MapOf(keys=LABEL_KEY, values=LABEL_VALUE)
DRAIN_PERIOD = {"value": range(10081), "unit": ("minutes",)}


def dns_label(longest: int) -> re.Pattern[str]:
    return re.compile(rf"^[a-z]([-a-z0-9]{{0,{longest - 2}}}[a-z0-9])?$")


def _schema(notation: Any, *, partial: bool) -> Doc:
    match notation:
        case dict():
            fields = {name.rstrip("!"): _schema(value, partial=partial) for name, value in notation.items()}
            return {
                "type": "object",
                "properties": {"kind": {"type": "string"}, **fields},
                "required": [name[:-1] for name in notation if name.endswith("!") and not partial],
                "additionalProperties": False,
            }
        case list():
            # A list is replaced whole, so its items are complete even in a PATCH.
            return {"type": "array", "items": _schema(notation[0], partial=False)}
        case tuple():
            return {"enum": list(notation)}
        case range():
            return {"type": "integer", "minimum": notation.start, "maximum": notation.stop - 1}
        case re.Pattern():
            return {"type": "string", "pattern": notation.pattern}
        case MapOf(values, keys):
            return {
                "type": "object",
                "propertyNames": _schema(keys, partial=False),
                "additionalProperties": _schema(values, partial=False),
            }
    return {"type": _JSON_TYPES[notation]}


class Shape:
    def __init__(self, notation: Doc) -> None:
        self._validators = {
            partial: Draft202012Validator(_schema(notation, partial=partial)) for partial in (False, True)
        }

    def check(self, body: Any, *, partial: bool = False) -> Doc:
        """The body without its optional `kind` markers."""
        if error := best_match(self._validators[partial].iter_errors(body)):
            where = ".".join(map(str, error.absolute_path)) or "body"
            # The library's own words for a wrong type quote the value, which may hold a secret.
            problem = f"expected type {error.validator_value}" if error.validator == "type" else error.message
            raise ApiError(f"Attribute '{where}' is not valid: {problem}")
        document: Doc = without(body, "kind")
        return document


def check_mutable(change: Doc, current: Doc, mutable: Collection[str], repeatable: Collection[str] = ("id",)) -> None:
    """Refuse a PATCH of anything but `mutable` paths. A `repeatable` one may be sent with the value that it has."""
    for path in leaf_paths(change):
        allowed = any(f"{path}.".startswith(f"{name}.") or name.startswith(f"{path}.") for name in mutable)
        repeated = path in repeatable and dig(change, path) == dig(current, path)
        require(allowed or repeated, f"Attribute '{path}' can't be changed")


def check_certificates(pem: str, name: str) -> None:
    try:
        x509.load_pem_x509_certificates(pem.encode())
    except ValueError:
        raise ApiError(f"Attribute '{name}' can't be parsed as PEM certificates") from None


def minutes_until(moment: str) -> float:
    try:
        return (datetime.fromisoformat(moment) - datetime.now(UTC)).total_seconds() / 60
    except (ValueError, TypeError):
        raise ApiError(f"'{moment}' is not an RFC 3339 time") from None
