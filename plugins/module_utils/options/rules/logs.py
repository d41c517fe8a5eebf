"""Rules between the options for the control plane's logs."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.documents import Doc
from ...core.problems import Problem, invalid, required
from ...ocm.log_forwarders import DESTINATIONS
from ...ocm.login import is_govcloud
from ..items import LOG_FORWARDERS
from ..types import LogDestinationOptions, LogForwarderOptions
from .unused import without_switch


def principal_problems(switch: str, region: str | None, principal: str | None) -> Iterator[Problem]:
    """Demand the role of Red Hat's log service where it is not public."""
    if is_govcloud(region) and not principal:
        yield invalid(
            switch,
            "cannot be true in GovCloud, which has no log forwarding. For a cluster that has a forwarder all the same, "
            "give `control_plane_log_principal_arn`.",
        )


def unused_for_destinations(options: LogDestinationOptions) -> Iterator[Problem]:
    for prefix in ("control_plane_log_s3_", "control_plane_log_cloudwatch_"):
        yield from without_switch(options, {name: f"{prefix}enabled" for name in options if name.startswith(prefix)})
    if options["control_plane_log_s3_enabled"]:
        yield from principal_problems(
            "control_plane_log_s3_enabled", options["region"], options["control_plane_log_principal_arn"]
        )
    elif options["control_plane_log_s3_enabled"] is None and options["control_plane_log_cloudwatch_enabled"] is None:
        yield required("control_plane_log_s3_enabled", "it or `control_plane_log_cloudwatch_enabled` is required.")


def forwarder_problems(options: LogForwarderOptions) -> Iterator[Problem]:
    return LOG_FORWARDERS.problems(options, _forwarder)


def _forwarder(forwarder: Doc) -> Iterator[Problem]:
    for destination, fields in DESTINATIONS.items():
        for field in fields if destination != forwarder["destination"] else ():
            if forwarder[field.option] is not None:
                yield invalid(field.option, f"only a forwarder to {destination} has it.")
