"""Terraform's files as plain values. No message quotes a file, which may hold secrets."""

from __future__ import annotations

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils.core.documents import Doc
from ...module_utils.core.errors import Failure, MissingLibrary
from ...module_utils.core.quoting import shown

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 32
USE_EXPORT = "The playbook rosette.aws.export writes the inventory of a running cluster, whatever built it."

_TOO_DEEP = f"nests more than {MAX_DEPTH} levels deep, which is the limit"
_NOT_LITERAL = "has a reference, a function or a calculation. Write the value itself"
_BLOCK = "starts a block, such as a module's call or a resource. A variables file holds only lines of NAME = VALUE"
_OPENING, _CLOSING = ("{", "[", "(", "${", "%{"), ("}", "]", ")")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|\$(\$\{)|%(%\{)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_TEMPLATE = re.compile(r"(?<!\$)\$\{|(?<!%)%\{")
_HEREDOC_START = re.compile(r"(<<-?[\w.-]+)[ \t]+$", re.MULTILINE)  # with spaces that the parser would not take
_BAD_CHARACTER = re.compile(r"[\ud800-\udfff\ufffd]")


@dataclass(frozen=True)
class Expression:
    """A value that only Terraform can work out."""

    variable: str  # its name, if the value is just var.NAME


class _Unreadable(Exception):
    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(f"line {line} {reason}" if line else f"it {reason}")


def read_tfvars(path: Path, *, may_be_empty: bool = False) -> Doc:
    """Return a file's variables. Only plain integers become numbers: 4.20 is a version, and 0123 an account."""
    with _text_of(path) as text:
        values = (
            _from_json(text) if path.suffix.lower() == ".json" or text.lstrip().startswith("{") else _from_hcl(text)
        )
        for name, value in values.items():
            if _BAD_CHARACTER.search(json.dumps([name, value], ensure_ascii=False)):
                raise _Unreadable(f"has text that is not UTF-8 in {name!a}. Save it as UTF-8")
        if not (values or may_be_empty):
            raise _Unreadable("sets no variable")
    return values


def read_blocks(path: Path) -> list[tuple[list[str], Doc]]:
    """Return the top-level blocks of a .tf file, each as its type with its labels, and its arguments."""
    blocks = []
    with _text_of(path) as text:
        tidied = _tidied(text)  # in which the nodes' places are counted
        for block in (node for node in _statements(text) if node.data == "block"):
            *labels, body = _parts(block)
            arguments = [_parts(node) for node in _parts(body) if node.data == "attribute"]
            blocks.append(
                (
                    [_value(label) if label.data == "string" else str(label.children[0]) for label in labels],
                    {str(name.children[0]): _argument(value, tidied) for name, value in arguments},
                )
            )
    return blocks


def _argument(node: Any, text: str) -> Any:
    try:
        return _value(node)
    except _Unreadable:
        reference = re.fullmatch(r"var\.([\w-]+)\s*", text[node.meta.start_pos : node.meta.end_pos])
        return Expression(reference[1] if reference else "")


@contextmanager
def _text_of(path: Path) -> Iterator[str]:
    """Yield a file's text, and turn whatever is wrong with it into a failure that names the file."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise _Unreadable(f"is larger than {MAX_BYTES // 2**20} MiB, which is the limit")
        # A stray byte in a comment does no harm, and one in a value is refused.
        text = re.sub(r"\r\n?", "\n", raw.decode(json.detect_encoding(raw), errors="replace"))
        yield unicodedata.normalize("NFC", text)  # as Terraform does
    except OSError as error:
        raise Failure(f"`tfvars`: cannot read {path}: {error.strerror}.") from None
    except _Unreadable as reason:
        raise Failure(f"`tfvars`: cannot use {path}: {reason}. {USE_EXPORT}") from None


def _number(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?(0|[1-9]\d{0,17})", text) else text


def _unique(pairs: list[tuple[str, Any]]) -> Doc:
    values: Doc = {}
    for key, value in pairs:
        if key in values and key != "//":
            raise _Unreadable(f"sets {shown(key)} twice")
        values[key] = value
    return values


def _from_json(text: str) -> Doc:
    try:
        values = json.loads(text, object_pairs_hook=_unique, parse_float=str, parse_int=_number, parse_constant=str)
    except RecursionError:
        raise _Unreadable(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise _Unreadable(f"is not valid JSON at column {error.colno}: {error.msg}", error.lineno) from None
    if not isinstance(values, dict):
        raise _Unreadable("must hold one JSON object of variables")
    level = list(values.values())
    for _level in range(MAX_DEPTH):
        nests = [value for value in level if isinstance(value, dict | list)]
        level = [item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)]
    if any(isinstance(value, dict | list) for value in level):
        raise _Unreadable(_TOO_DEEP)
    return {name: value for name, value in values.items() if name != "//"}  # Terraform's comment


def _from_hcl(text: str) -> Doc:
    nodes = _statements(text)
    if blocks := [node for node in nodes if node.data != "attribute"]:
        raise _Unreadable(_BLOCK, blocks[0].meta.line)
    return _unique([(str(name.children[0]), _value(value)) for name, value in map(_parts, nodes)])


def _statements(text: str) -> list[Any]:
    """Return HCL as syntax trees, since the library's own values do not tell text from an expression."""
    try:
        from hcl2.parser import parser
        from lark import UnexpectedInput
    except ImportError:
        raise MissingLibrary("python-hcl2") from None
    depth = 0
    parsing: Any = parser().parse_interactive(_tidied(text))
    try:
        for token in parsing.iter_parse():
            if token.type != "STRING_CHARS":
                depth += (token in _OPENING) - (token in _CLOSING)
            if depth > MAX_DEPTH:
                raise _Unreadable(_TOO_DEEP, token.line)
        [body] = parsing.feed_eof().children
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise _Unreadable("ends before a bracket or a quote is closed") from None
        raise _Unreadable(f"is not valid HCL at column {error.column}", error.line) from None
    return _parts(body)


def _tidied(text: str) -> str:
    return _HEREDOC_START.sub(r"\1", text) + "\n"


def _parts(node: Any) -> list[Any]:
    """Return a node's children, without punctuation, comments and line ends."""
    return [child for child in node.children if getattr(child, "data", None) not in (None, "new_line_or_comment")]


def _value(node: Any) -> Any:
    kind, parts = str(node.data), _parts(node)
    if kind == "expr_term":
        return _value(parts[0])
    if kind in ("int_lit", "float_lit"):
        return _number(str(node.children[0]))
    if kind == "unary_op" and node.children[0] == "-" and isinstance(number := _value(parts[0]), int):
        return -number
    if kind == "literal_value":
        return json.loads(node.children[0])
    if kind == "tuple":
        return [_value(part) for part in parts]
    if kind == "object":  # as in Terraform, the last of two equal keys wins
        return {_key(key): _value(value) for key, value in map(_parts, parts)}
    if kind == "string" and not any(map(_parts, parts)):
        return _unescaped("".join(part.children[0] for part in parts), node.meta.line)
    if kind.startswith("heredoc_template") and not _TEMPLATE.search(node.children[0]):
        lines = "".join(f"{line}\n" for line in node.children[0].split("\n")[1:-2])
        return re.sub(r"\$(?=\$\{)|%(?=%\{)", "", textwrap.dedent(lines) if kind.endswith("trim") else lines)
    raise _Unreadable(_NOT_LITERAL, node.meta.line)


def _key(node: Any) -> str:
    [term] = _parts(node)
    inner = _parts(term)[0] if term.data == "expr_term" else term
    if inner.data in ("identifier", "keyword", "literal_value"):
        return str(inner.children[0])
    return str(_value(term))


def _unescaped(text: str, line: int) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code is None:
            return match[2] or match[3]
        if len(code) > 1 and int(code[1:], 16) <= 0x10FFFF:
            return chr(int(code[1:], 16))
        if code not in _ESCAPES:
            raise _Unreadable("has a backslash that starts no escape. Write two for one", line)
        return _ESCAPES[code]

    if "\n" in text:
        raise _Unreadable("has a quote that is not closed", line)
    return _ESCAPE.sub(character, text)
