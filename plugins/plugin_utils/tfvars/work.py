"""A conversion under way: what is left of the file, and the draft so far."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils.core.documents import Doc, Options, without_url_passwords
from ...module_utils.core.errors import Failure
from ...module_utils.core.plan import show
from ...module_utils.core.quoting import HIDDEN, may_hold_secret
from ...module_utils.ocm.login import is_govcloud
from ..drafts.draft import Draft, Vault
from ..variables.conversion import Converter

MAX_SUGGESTIONS = 50  # unknown names to find near matches for, which is slow


@dataclass
class Work:
    left: Doc  # by Terraform's names. What stays here is carried over as the table says
    options: Options  # the playbook's own variables
    draft: Draft
    written: Doc  # what the file itself sets
    unknown: list[str]  # its names that the module does not have
    is_partial: bool  # whether other files set more

    @property
    def settings(self) -> Doc:
        return self.draft.settings

    def peek(self, name: str, kind: str = "bool") -> Any:
        return typed(name, self.left.get(name), kind)

    def take(self, name: str, kind: str) -> Any:
        return typed(name, self.left.pop(name, None), kind)

    def take_govcloud(self) -> bool:
        """Take the switch for GovCloud, which here follows from the region."""
        is_on = bool(self.take("govcloud", "bool"))
        region = self.peek("region", "str") or self.peek("aws_region", "str") or self.settings.get("region")
        if is_on and not is_govcloud(region):
            raise Failure("`region`: govcloud is true, and the region is not in GovCloud. Add -e `region`=REGION")
        return is_on

    def take_properties(self, name: str) -> None:
        """Take out the OCM properties that are set here in another way."""
        properties = self.take(name, "dict") or {}
        if properties.pop("rosa_creator_arn", None):
            self.lose(f"{name}.rosa_creator_arn", "it is always the caller")
        if typed(f"{name}.zero_egress", properties.pop("zero_egress", None), "bool"):
            self.left.pop("zero_egress", None)
            self.settings["zero_egress"] = True
            if "private" not in self.written:
                self.left["private"] = True
        self.left |= stated({name: properties})

    def lose(self, name: str, reason: str) -> None:
        self.draft.notes.append(f"{HIDDEN if may_hold_secret(name) else name} is not carried over: {reason}.")

    def less_safe(self, defaults: Options, unknown: Collection[str] = ()) -> Doc:
        """Return defaults that are less safe than ours, unless a setting that was not read may override them."""
        if not (unknown or self.unknown or self.is_partial):
            return dict(defaults)
        for name, value in defaults.items():
            self.draft.notes.append(
                f"`{name}`: the module's default, {show(value)}, is not written, since a setting that is not carried "
                "over may mean otherwise. Ours is safer. Write that value if you want it."
            )
        return {}

    def drop(self, names: Iterable[str], reason: str) -> None:
        for name in names:
            if self.left.pop(name, None) is not None:
                self.lose(name, reason)

    def items(self, name: str) -> dict[str, Doc]:
        """Take a map of objects out of the file, without their nulls."""
        found = self.take(name, "dict") or {}
        return {label: stated(typed(f"{name}.{label}", item, "dict") or {}) for label, item in found.items()}

    def pick(self, scope: str, item: Doc, known: Iterable[str]) -> Doc:
        """Return the known settings of one item, and add a note for each of the others."""
        for key in sorted(item.keys() - set(known)):
            self.lose(f"{scope}.{key}", "there is no such setting here")
        return {key: value for key, value in item.items() if key in known}


def typed(name: str, value: Any, kind: str) -> Any:
    """Convert a value to the type `kind`. Terraform also takes "true" for true and "3" for 3."""
    converter = Converter()
    converted = converter.convert((name,), value, {"type": kind, "no_log": True})
    if converter.problems:
        raise Failure(f"`tfvars`: {name}: {converter.problems[0].text}")
    return converted


def stated(values: Options) -> Doc:
    """Drop null and empty values. The modules read an empty value as they read null."""
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def polished(value: Any, spec: Doc, path: tuple[str, ...]) -> Any:
    """Convert to the schema's types, with a placeholder for each secret. What does not fit is left to input rules."""
    kind, name = spec.get("type", "str"), re.sub(r"\W", "_", "_".join(("vault_rosa", *path)), flags=re.ASCII)
    if spec.get("no_log"):
        return Vault(name)
    if isinstance(value, Mapping) and kind == "raw":
        return {key: polished(item, {**spec, "type": "dict"}, (*path, key)) for key, item in value.items()}
    if isinstance(value, Mapping) and "options" in spec:
        known = spec["options"]
        return {key: polished(item, known.get(key, {}), (*path, key)) for key, item in stated(value).items()}
    if isinstance(value, Mapping):
        return {key: polished(item, {}, (*path, key)) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        item_spec = {**spec, "type": spec.get("elements", "str")}
        items = [item for item in value if item not in (None, "")]  # Red Hat's examples write [""] for none
        return [polished(item, item_spec, (*path, str(number))) for number, item in enumerate(items, 1)]
    if without_url_passwords(value) != value:
        return Vault(name, value)
    converted = Converter().convert((), value, {**spec, "default": None})
    return value if converted is None else converted
