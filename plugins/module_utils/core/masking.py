"""Masking secrets in a task's result. From ansible-core 2.22, Ansible masks only what it prints, and not the result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .documents import MASK

WHOLE_SECRET = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"  # Ansible's own words, which playbooks may look for


def masked_result(value: Any, secrets: Iterable[str]) -> Any:
    """Return a copy with each secret masked in every text and number, at any depth. Keys stay as they are."""
    longest_first = sorted({str(secret) for secret in secrets} - {""}, key=len, reverse=True)

    def masked(item: Any) -> Any:
        if isinstance(item, Mapping):
            return {key: masked(inner) for key, inner in item.items()}
        if isinstance(item, list | tuple):
            return list(map(masked, item))
        if isinstance(item, set | frozenset):
            return set(map(masked, item))
        if isinstance(item, bytes):
            return masked(item.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")
        if isinstance(item, str):
            if item in longest_first:
                return WHOLE_SECRET
            for secret in longest_first:
                item = item.replace(secret, MASK)
        elif isinstance(item, int | float) and not isinstance(item, bool):
            return WHOLE_SECRET if any(secret in str(item) for secret in longest_first) else item
        return item

    return masked(value)
