"""Whether a cluster sleeps, and what a wake needs to know of it. It is the record's concern `sleep`."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, fields

from ...module_utils.aws.record import MAX_BYTES, Record, RecordEntry, encode
from ...module_utils.context import Context
from ...module_utils.core.documents import Doc
from ...module_utils.core.errors import Failure
from ...module_utils.core.fields import Field
from ...module_utils.core.impacts import NO_IMPACT
from ...module_utils.core.names import digest
from ...module_utils.core.problems import Problem, blocked
from ...module_utils.operations.users import sleeping

CONCERN = sleeping.SLEEP
DELETE_CLUSTER = sleeping.DELETE_CLUSTER
# Among a sleep's `settings`, beside those that are named as variables.
POOLS, CLUSTER_TAGS = "pools", "cluster_tags"

_PIECES = "sleep-settings/"
_PIECE_LENGTH = 2000  # escaping can double it


@dataclass(frozen=True)
class Asleep:
    mode: str
    cluster_id: str
    version: str
    sizes: Doc = field(default_factory=dict)  # by pool: its replicas, or its minimum and maximum
    settings: Doc = field(default_factory=dict)  # what a rebuild would otherwise take from a default

    @property
    def is_deleted(self) -> bool:
        """Tell whether the sleep deletes the cluster, so that it is right for OCM not to have it."""
        return self.mode == DELETE_CLUSTER


def sleep_state(context: Context) -> Asleep | None:
    """Return the record's note of a sleep, or None for a cluster that is awake.

    The note is there from the first write of a sleep until the last of its wake.
    """
    noted = context.record.get(CONCERN)
    try:
        return Asleep(**_whole(context.record, noted)) if noted else None
    except KeyError as missing:
        raise Failure(f"SSM parameter {context.record.path}{CONCERN} lacks {missing}. Restore or delete it.") from None


def _whole(record: Record, noted: Doc) -> Doc:
    """Return the note with its settings, wherever they are kept."""
    state = {item.name: noted[item.name] for item in fields(Asleep)}
    if lost := [piece for piece in noted.get("more", ()) if not record.get(piece)]:
        raise Failure(f"SSM parameter {record.path}{lost[0]} is missing, and a wake needs it. Restore it.")
    text = "".join(record.get(piece)["text"] for piece in noted.get("more", ()))
    return {**state, "settings": json.loads(text)} if text else state


def _split(state: Doc) -> tuple[Doc, dict[str, Doc]]:
    """Return the note, and by concern the pieces of its settings if those do not fit in it."""
    if _fits(state):
        return state, {}
    text = json.dumps(state["settings"], separators=(",", ":"), sort_keys=True)
    # Named by content, so that a killed run never leaves the earlier note with pieces of the new one.
    pieces = {
        f"{_PIECES}{digest(text)}.{number}": {"text": text[start : start + _PIECE_LENGTH]}
        for number, start in enumerate(range(0, len(text), _PIECE_LENGTH), 1)
    }
    return {**state, "settings": {}, "more": list(pieces)}, pieces


def _fits(content: Doc) -> bool:
    return len(encode(content).encode()) <= MAX_BYTES


class SleepNote(RecordEntry):
    computed = ()
    fields = tuple(Field(item.name, impact=NO_IMPACT) for item in fields(Asleep))

    def __init__(self, record: Record, state: Asleep | None = None) -> None:
        super().__init__(record, CONCERN)
        self.wanted = asdict(state) if state else {}

    def read(self) -> Doc | None:
        noted = super().read()
        return _whole(self.record, noted) if noted and "more" in noted else noted

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if not _fits(_split(self.wanted)[0]):
            yield blocked(f"The sizes of {len(self.wanted['sizes'])} pools do not fit in {self}, which a wake needs.")

    def create(self, values: Doc) -> Doc:
        note, pieces = _split(self.wanted)
        for concern, content in (*pieces.items(), (CONCERN, note)):
            self.record.put(concern, content)
        self._drop_pieces(but=pieces)
        return self.wanted

    def update(self, live: Doc, changes: Doc) -> Doc:
        return self.create(changes)

    def delete(self, live: Doc) -> None:
        super().delete(live)
        self._drop_pieces()

    def _drop_pieces(self, but: Collection[str] = ()) -> None:
        for concern in self.record.concerns():
            if concern.startswith(_PIECES) and concern not in but:
                self.record.put(concern, {})
