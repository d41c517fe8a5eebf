"""Fingerprints of write-only values, and the parts that we added to a cluster, kept in the record."""

from __future__ import annotations

import base64
import hashlib
import itertools
import json
import re
import secrets
from collections.abc import Iterator

from ..core.documents import Options, given
from ..core.names import digest
from .record import MAX_BYTES, Record, encode

FINGERPRINTS = "fingerprints/"
PARTS = "parts/"
IDS = "ids/"


def fingerprint(salt: str, option: str, value: object) -> str:
    """Hash a value with scrypt. It is slow so that whoever can read the record cannot try passwords quickly."""
    text = json.dumps(value, sort_keys=True).encode()
    key = hashlib.scrypt(text, salt=f"{salt}:{option}".encode(), n=2**14, r=8, p=1, dklen=12)
    return base64.urlsafe_b64encode(key).decode()


class RecordMemory:
    def __init__(self, record: Record) -> None:
        self.record = record

    def is_current(self, owner: str, option: str, value: object) -> bool:
        stored = self.record.get(_fingerprints(owner))
        known = stored.get("values", {}).get(digest(option, 8))
        return known is not None and known == fingerprint(stored["salt"], option, value)

    def remember(self, owner: str, values: Options) -> None:
        """Store the fingerprints of `values`. A value of None drops its fingerprint."""
        with self.record.lock:
            stored = self.record.get(_fingerprints(owner))
            salt, prints = stored.get("salt") or secrets.token_hex(16), dict(stored.get("values", {}))
            for option, value in values.items():
                prints.pop(digest(option, 8), None)
                if value is not None:
                    prints[digest(option, 8)] = fingerprint(salt, option, value)
            self.record.put(_fingerprints(owner), {"salt": salt, "values": prints} if prints else {})

    def forget(self, owner: str) -> None:
        self.record.put(_fingerprints(owner), {})

    def added(self, kind: str) -> list[str]:
        return sorted(name for _concern, names in self._lists(kind) for name in names)

    def note(self, kind: str, name: str, *, added: bool) -> None:
        """Add or drop a name. No name moves from one parameter to another, so a kill loses none."""
        with self.record.lock:
            lists = dict(self._lists(kind))
            holder = next((concern for concern, names in lists.items() if name in names), None)
            self.note_id(kind, name, None)  # first, or the id of one that is gone would disown the next
            if holder and not added:
                left = [other for other in lists[holder] if other != name]
                self.record.put(holder, {"names": left} if left else {})
            elif added and not holder:
                first = PARTS + _slug(kind)
                for concern in itertools.chain([first], (f"{first}.{number}" for number in itertools.count(2))):
                    content = {"names": sorted([*lists.get(concern, ()), name])}
                    if concern not in lists or len(encode(content).encode()) <= MAX_BYTES:
                        self.record.put(concern, content)
                        return

    def noted_id(self, kind: str, name: str) -> str | None:
        found: str | None = self.record.get(IDS + _slug(kind)).get("ids", {}).get(name)
        return found

    def note_id(self, kind: str, name: str, part_id: str | None) -> None:
        """Keep the id that the service gave a part of ours. One that does not fit is known by its name alone."""
        with self.record.lock:
            ids = given({**self.record.get(IDS + _slug(kind)).get("ids", {}), name: part_id})
            if len(encode({"ids": ids}).encode()) <= MAX_BYTES:
                self.record.put(IDS + _slug(kind), {"ids": ids} if ids else {})

    def _lists(self, kind: str) -> Iterator[tuple[str, list[str]]]:
        """Yield the parameters with a kind's names. What does not fit in parts/KIND is in parts/KIND.2, and so on."""
        for concern in self.record.concerns():
            if concern.partition(".")[0] == PARTS + _slug(kind):
                yield concern, self.record.get(concern).get("names", [])

    def forget_cluster(self) -> None:
        """Drop the fingerprints and the lists of parts, once the cluster is gone."""
        for concern in self.record.concerns():
            if concern.startswith((FINGERPRINTS, PARTS, IDS)):
                self.record.put(concern, {})


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())


def _fingerprints(owner: str) -> str:
    return f"{FINGERPRINTS}{_slug(owner)[:60]}-{digest(owner)}"
