"""A run in the sandbox with a real inventory, in which the sandbox's addresses and logins replace all others."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path

from .documents import Doc, Options
from .errors import Failure

VARIABLE = "ROSETTE_REHEARSAL"  # names a file that the sandbox wrote

_HARMLESS = ("AWS_REGION", "AWS_DEFAULT_REGION")


@dataclass(frozen=True)
class Rehearsal:
    environment: dict[str, str]  # what leads to the sandbox
    hidden_prefixes: list[str]  # of the environment variables that could lead elsewhere
    profiles: dict[str, str]  # the account of each
    clusters: dict[str, str]  # the account of each one that names no profile
    api_token: str  # a cluster-admin's, in every cluster
    folder: str  # for the files that would replace real ones

    @property
    def proxies(self) -> dict[str, str]:
        return {name: value for name, value in self.environment.items() if name.upper().endswith("_PROXY")}

    def confine(self) -> None:
        """Undo what a play's `environment` or a shell has changed about where this process connects."""
        for name in [name for name in os.environ if name.startswith(tuple(self.hidden_prefixes))]:
            is_known_profile = name == "AWS_PROFILE" and os.environ.get(name) in self.profiles
            if not (name in self.environment or name in _HARMLESS or is_known_profile):
                os.environ.pop(name, None)
        os.environ.update({name: value for name, value in self.environment.items() if os.environ.get(name) != value})

    def aws_options(self, options: Options) -> Doc:
        """Return the options with the sandbox's keys, whose id is the account that the real ones would be for."""
        profile = options.get("aws_profile") or os.environ.get("AWS_PROFILE")
        stated = None if options.get("aws_assume_role_arn") else options.get("aws_account_id")
        account = self.profiles.get(profile or "") or stated or self.clusters.get(options.get("cluster_name") or "")
        return {
            **options,
            "aws_profile": profile if profile in self.profiles else None,
            "access_key": account or self.environment["AWS_ACCESS_KEY_ID"],
            "secret_key": self.environment["AWS_SECRET_ACCESS_KEY"],
            "session_token": None,
            "endpoint_url": self.environment["AWS_ENDPOINT_URL"],
            "aws_ca_bundle": None,
        }


def is_active() -> bool:
    return bool(os.environ.get(VARIABLE))


def entered() -> Rehearsal | None:
    """Return the rehearsal that this run is, if any, with the process confined to it."""
    if not (path := os.environ.get(VARIABLE)):
        return None
    try:
        written = json.loads(Path(path).read_bytes())
        rehearsal = Rehearsal(**{name: written[name] for name in Rehearsal.__annotations__})
    except (OSError, ValueError, KeyError, TypeError):
        raise Failure(
            f"{VARIABLE} is set, and its sandbox has stopped or is of another release. Nothing was sent. "
            "Start the sandbox again, or use a new shell for a real run."
        ) from None
    rehearsal.confine()
    return rehearsal


def own_file(path: str | Path) -> Path:
    """Return a path as it is, or in a rehearsal its twin in the sandbox's folder."""
    rehearsal = entered()
    return Path(rehearsal.folder, *Path(path).resolve().parts[1:]) if rehearsal else Path(path)
