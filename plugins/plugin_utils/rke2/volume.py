"""Giving the whole disk to a node whose image uses LVM. cloud-init grows only a plain partition (cc_growpart.py)."""

from __future__ import annotations

import re
from typing import NamedTuple

_WORTHWHILE_BYTES = 2**30


class _Device(NamedTuple):
    name: str
    kind: str
    size: int
    parent: str


def growth_commands(volume: str, listing: list[str]) -> list[list[str]]:
    """Return the commands that grow the logical volume over the rest of its disk, and none once that is done.

    `listing` has lsblk's name, type, size and parent for each device.
    """
    rows = ([*line.split(), ""][:4] for line in listing)
    devices = [_Device(row[0], row[1], int(row[2]), row[3]) for row in rows if len(row) == 4]

    def spare(device: _Device) -> int:
        return device.size - sum(item.size for item in devices if item.parent == device.name)

    parents = [item.parent for item in devices if (item.name, item.kind) == (volume, "lvm")]
    partition = next((item for item in devices if [item.name] == parents and item.kind == "part"), None)
    disk = next((item for item in devices if partition and item.name == partition.parent), None)
    if partition is None or disk is None:
        return []
    is_last = _number(partition) == max(_number(item) for item in devices if item.parent == disk.name)
    grows = is_last and spare(disk) > _WORTHWHILE_BYTES
    if not grows and spare(partition) <= _WORTHWHILE_BYTES:
        return []
    # An image's own list of devices may still name the disk that it was built on.
    only = ["--devices", partition.name]
    return [
        *([["growpart", disk.name, str(_number(partition))]] if grows else []),
        ["pvresize", *only, partition.name],
        ["lvextend", *only, "--resizefs", "--extents", "+100%FREE", volume],
    ]


def _number(partition: _Device) -> int:
    return int(re.findall(r"\d+", partition.name)[-1])
