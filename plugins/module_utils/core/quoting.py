"""Quoting what a user wrote. A slip in YAML or in a URL can put a secret where none is declared."""

from __future__ import annotations

import re

from .documents import without_url_passwords

HIDDEN = "(not shown, since it may hold a secret)"

_SETTING = r"(password|passwd|secret|token|_key|-key-data)['\"]?\s*[:=]"
_SECRET = re.compile(
    rf"{_SETTING}"  # a setting that ran into the text
    r"|:[^@]*@"  # a login
    r"|\n|PRIVATE KEY|\beyJ[\w-]{10}|sha256~|\$2[aby]\$",  # a file's text, a token or a hash
    re.IGNORECASE,
)
_NAME = re.compile(r"[\w.-]{1,64}")


def may_hold_secret(value: object) -> bool:
    text = str(value)
    return bool(_SECRET.search(text.strip()[:4096])) or without_url_passwords(text) != text


def is_file_with_secret(text: str) -> bool:
    """Tell whether several lines hold a key or a secret setting. Taken one by one, most would look harmless."""
    return "\n" in text.strip() and bool(re.search(f"-----BEGIN|{_SETTING}", text, re.IGNORECASE))


def shown(value: object) -> str:
    """Quote a value for a message, unless it may hold a secret."""
    return HIDDEN if may_hold_secret(value) else repr(value)


def is_name(text: object) -> bool:
    """Tell whether a key is one word. YAML makes one key of `password:x`."""
    return bool(_NAME.fullmatch(str(text)))
