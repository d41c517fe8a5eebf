"""A local Red Hat and AWS, for tests and for rehearsing an inventory. See docs/sandbox.md."""

from typing import TYPE_CHECKING, Any

from .log import Request

if TYPE_CHECKING:
    from .box import Sandbox

__all__ = ["Request", "Sandbox"]


def __getattr__(name: str) -> Any:
    # Importing moto is slow and reads the caller's AWS profile, so the command line chooses when it happens.
    if name == "Sandbox":
        from .box import Sandbox

        return Sandbox
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
