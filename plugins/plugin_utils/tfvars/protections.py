"""Refusing settings that cannot be carried over and seem to ask for a protection. No default stands in for those."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from ...module_utils.core.errors import Refused
from ...module_utils.core.names import near
from ...module_utils.core.problems import blocked
from ...module_utils.core.quoting import is_name
from ..variables.terraform_names import names_of
from .parsing import USE_EXPORT, Expression
from .surroundings import Surroundings
from .work import MAX_SUGGESTIONS, Work, stated

_PROTECTION = re.compile(
    "fips|encrypt|kms|cmk|egress|zero_|air_?gap|disconnected|boundary|external_id|proxy|protection|prevent_destroy"
    "|imds|http_token|registr|external_auth|retention|audit|flow_log"
)
_PRIVACY = re.compile("priva(?!te_subnet)|internal|listening|allow(ed|_?list)|white_?list|authori[sz]ed")
# These protect by being false.
_EXPOSURE = re.compile("internet|outbound|(enable|create)_nat|imds_?v1")
_PUBLICITY = re.compile("public(?!_ip|_subnet)|external(?!_)")
_FREE_TEXT = re.compile("tags|labels")
_IMDS = "ec2_metadata_http_tokens"


def refuse_lost_protections(work: Work, module: str, around: Surroundings) -> None:
    if lost := list(_lost(work, module, around))[:MAX_SUGGESTIONS]:
        raise Refused(blocked(text) for text in [*lost[:-1], f"{lost[-1]} {USE_EXPORT}"])


def _lost(work: Work, module: str, around: Surroundings) -> Iterator[str]:
    is_public, known = work.peek("private") is False, sorted(names_of(module))

    def protects(name: str, value: object) -> bool:
        inner = stated(value) if isinstance(value, dict) and not _FREE_TEXT.search(name) else {}
        if any(protects(key, item) for key, item in inner.items()):
            return True
        always, if_public = (_EXPOSURE, _PUBLICITY) if str(value).lower() == "false" else (_PROTECTION, _PRIVACY)
        return bool(always.search(name.lower()) or (is_public and if_public.search(name.lower())))

    for number, name in enumerate(filter(is_name, work.unknown)):
        meant = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.85) if number < MAX_SUGGESTIONS else []
        if any(protects(spelling, work.left[name]) for spelling in (name, *meant)):
            yield (
                f"{name}: {module} has no such variable, and a cluster without it may be less safe."
                f"{near(name, known, 1) if number < MAX_SUGGESTIONS else ''} Rename it, or take it out and set it in "
                "the inventory afterwards."
            )
    for file, settings in around.settings.items():
        for name, value in settings.items():
            # A root passes on many variables that nobody sets.
            is_passed_on = isinstance(value, Expression) and value.variable
            has_our_default = name == _IMDS and name not in work.written  # which is the safest
            if is_name(name) and not (is_passed_on or has_our_default) and protects(name, value):
                yield (
                    f"{name}: {file} sets it, and a cluster without it may be less safe. Put its value in a copy of "
                    "the variables file, in another folder, and convert that."
                )
