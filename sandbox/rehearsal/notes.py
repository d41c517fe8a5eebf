"""The list of what was made up for an inventory, and of what could not be."""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore.exceptions import ClientError, ParamValidationError


class Notes:
    def __init__(self) -> None:
        self._made: dict[str, None] = {}
        self._lacking: dict[str, None] = {}

    def made(self, what: str) -> None:
        self._made[what] = None

    def lacking(self, what: str) -> None:
        self._lacking[what] = None

    @contextmanager
    def making(self, what: str) -> Iterator[None]:
        """List what the block makes. If AWS refuses it, that stops nothing else."""
        try:
            yield
        except ClientError as error:
            self.lacking(f"{what}: the simulated AWS answers {error.response['Error']['Code']}")
        except ParamValidationError:
            self.lacking(f"{what}: it is malformed, and left for the plan to refuse")
        else:
            self.made(what)

    def sections(self) -> list[str]:
        """Each list that has an entry, under its heading."""
        lists = {"made up for this inventory:": self._made, "could not make:": self._lacking}
        return ["\n  ".join([heading, *lines]) for heading, lines in lists.items() if lines]
