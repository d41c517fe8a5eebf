"""Rules between the options of identity providers and groups."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from ...core.documents import Doc
from ...core.problems import Problem, invalid, no_effect, required
from ...core.quoting import shown
from ...ocm.identity import SETTINGS
from ..items import HTPASSWD_PROVIDERS, IDENTITY_PROVIDERS
from ..tables.identity import HTPASSWD, PROVIDER
from ..types import AdminLogin, GroupMembersOptions, HtpasswdIdpOptions, IdentityProviderOptions, Provider

ADMIN_PROVIDER = "admin"


def provider_problems(options: IdentityProviderOptions) -> Iterator[Problem]:
    yield from IDENTITY_PROVIDERS.problems(options, _provider)
    if options["exclusive"] and options["name"]:
        yield no_effect("exclusive", "has no effect with `name`.")


def missing_provider(options: IdentityProviderOptions) -> Iterator[Problem]:
    yield from IDENTITY_PROVIDERS.missing(options)
    if options["exclusive"]:
        yield no_effect("exclusive", "needs `from_inventory`, since the record says what is the admin's.")


def missing_htpasswd(options: HtpasswdIdpOptions) -> Iterator[Problem]:
    yield from _admin_needs_inventory(options)
    yield from HTPASSWD_PROVIDERS.missing(options)


def group_problems(options: GroupMembersOptions) -> Iterator[Problem]:
    if options["group"] and options["users"] is None:
        yield required("users", "is required with `group`.")
    is_exclusive = options["exclusive"] and (not options["from_inventory"] or options["state"] == "absent")
    if not options["group"] and (options["users"] is not None or is_exclusive):
        yield required("group", "is required with `users` or `exclusive`.")


def missing_group(options: GroupMembersOptions) -> Iterator[Problem]:
    yield from _admin_needs_inventory(options)
    if options["group"] is None and options["group_members"] is None:
        yield required("group", "is required, unless `group_members` is given.")


def _admin_needs_inventory(options: AdminLogin) -> Iterator[Problem]:
    if options["enable_cluster_admin"] is not None:
        yield no_effect("enable_cluster_admin", "needs `from_inventory`, since the record says what is the admin's.")


def _provider(item: Doc) -> Iterator[Problem]:
    # rosa CLI, cmd/create/idp/
    provider = cast("Provider", item)
    if (kind := provider["type"]) is None:
        yield required("type")
        return
    allowed = {"type", *HTPASSWD, *(field.option.split(".")[0] for field in SETTINGS[kind])}
    for option in sorted(PROVIDER.keys() - allowed | (set() if kind == "htpasswd" else {"users"})):
        if item[option] is not None:
            yield invalid(option, f"a {kind} provider has no such setting.")
    if provider["organizations"] and provider["teams"]:
        yield invalid("organizations", f"{shown(provider['organizations'])} cannot be set together with teams.")
    if provider["insecure"] and provider["ca"]:
        yield invalid("insecure", "cannot be true together with a CA.")
    if (url := provider["url"]) and not re.fullmatch(r"ldaps?://\S+" if kind == "ldap" else r"https://\S+", url):
        yield invalid("url", f"{shown(url)} must start with ldap:// or ldaps:// for LDAP, and otherwise with https://.")
