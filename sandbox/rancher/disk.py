"""The disk of an image that uses LVM, which stays at the image's size until it is grown by hand."""

from collections.abc import Callable

Answer = tuple[int, str]

_GIB = 2**30
_DISK, _PARTITION, _VOLUME = "/dev/nvme0n1", "/dev/nvme0n1p4", "/dev/mapper/rocky-root"


class LvmDisk:
    """As Rocky-9-EC2-LVM.ks lays it out, with the small partitions before the last taken as one. Sizes are GiB."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.partition = self.physical_volume = self.file_system = 9

    def programs(self) -> dict[str, Callable[[list[str]], Answer]]:
        return {
            "findmnt": lambda _: (0, _VOLUME),
            "lsblk": self._list,
            "growpart": self._grow_partition,
            "pvresize": self._resize,
            "lvextend": self._extend,
        }

    def _list(self, _arguments: list[str]) -> Answer:
        rows = [
            (_DISK, "disk", self.size, ""),
            (f"{_DISK}p3", "part", 1, _DISK),
            (_PARTITION, "part", self.partition, _DISK),
            (_VOLUME, "lvm", self.file_system, _PARTITION),
        ]
        return 0, "\n".join(f"{name} {kind} {size * _GIB} {parent}" for name, kind, size, parent in rows)

    def _grow_partition(self, arguments: list[str]) -> Answer:
        if arguments != [_DISK, "4"] or self.partition == self.size - 1:
            return 1, "NOCHANGE: the partition cannot be grown"
        self.partition = self.size - 1
        return 0, "CHANGED"

    def _resize(self, arguments: list[str]) -> Answer:
        if arguments[-1] != _PARTITION:
            return 5, "Failed to find physical volume"
        self.physical_volume = self.partition
        return 0, ""

    def _extend(self, arguments: list[str]) -> Answer:
        if arguments[-1] != _VOLUME or self.file_system == self.physical_volume:
            return 5, "New size matches existing size"
        if "--resizefs" in arguments:
            self.file_system = self.physical_volume
        return 0, ""
