"""The one family of errors. Lower layers raise them; only the entry points turn them into a failed task.

A name in backticks is an option. The roles show it as the variable that the user wrote.
"""

from __future__ import annotations

from collections.abc import Iterable

from .problems import Problem

_GOES_ON = (
    "If it has begun, the install goes on without this run, as does an upgrade or an uninstall. "
    "With working credentials, run the same command again: it resumes."
)


class Failure(Exception):
    """An error that the user can read and act on. It never needs a traceback."""


class Refused(Failure):
    """A refusal to run, with the problems found before any write."""

    def __init__(
        self, problems: Iterable[Problem], blocked_edits: Iterable[str] = (), *, subject: str = "Nothing was changed"
    ) -> None:
        self.problems = list(dict.fromkeys(problems))
        count = len(self.problems)
        heading = f"{subject}. {count} problem{'' if count == 1 else 's'} to fix first:"
        lines = [heading, *(f"  - {problem}" for problem in self.problems)]
        if changes := list(blocked_edits):
            lines += ["These edits are blocked until then:", *changes]
        super().__init__("\n".join(lines))


class ServiceError(Failure):
    """A failed request to a service. `request` is what was asked, and `reason` is the service's own words."""

    def __init__(
        self,
        message: str,
        *,
        status: int = 0,
        code: str = "",
        request: str = "a request",
        reason: str = "",
        details: object = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.request = request
        self.reason = reason
        self.details = details

    @property
    def denied(self) -> bool:
        return self.status == 403 or "AccessDenied" in self.code or self.code == "UnauthorizedOperation"


class Uncertain(ServiceError):
    """A write that may or may not have taken effect. Read before sending it again."""


class CredentialsError(Failure):
    """Credentials that cannot be had or renewed, or that a service rejects. It never passes for a missing right."""

    def note_interruption(self) -> None:
        """Add what becomes of the work, for a run that had begun it."""
        if not str(self).endswith(_GOES_ON):
            self.args = (f"{self} {_GOES_ON}",)


class NoCredentials(CredentialsError):
    """No credentials were given for a service."""


class ReadOnly(Failure):
    """A write that a client refused to send."""


class TimedOut(Failure):
    """A wait that reached its deadline."""


class Postponed(Exception):
    """A signal that a step cannot be taken in this run, with the reason. It is listed, with all that needs it."""


class MissingLibrary(Failure):
    def __init__(self, library: str) -> None:
        super().__init__(f"The Python library {library} is missing")
        self.library = library
