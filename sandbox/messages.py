"""What the command line tells its user, under the name by which it was called."""

import sys
from pathlib import Path
from typing import NoReturn

_INSTALLED = "rosette-sandbox"


def program() -> str:
    """What the user types to call the command line."""
    return _INSTALLED if Path(sys.argv[0]).name == _INSTALLED else f"python -m {__package__}"


def prefixed(text: str) -> str:
    return f"{program().split()[-1]}: {text}"


def say(text: str) -> None:
    print(prefixed(text), file=sys.stderr, flush=True)


def fail(text: str) -> NoReturn:
    sys.exit(prefixed(text))
