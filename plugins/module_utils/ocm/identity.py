"""Logins to a cluster: identity providers, group members and external authentication."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Collection, Iterable

from ..core.documents import UNKNOWN, Doc, Options, dig
from ..core.errors import ServiceError
from ..core.fields import Deferred, Field, same_items
from ..core.impacts import (
    GIVES_ACCESS,
    MOVES_ACCESS,
    NO_IMPACT,
    REMOVES_ACCESS,
    WIDENS_ACCESS,
    Edit,
    Names,
    Rule,
    access_between,
    allowing,
    restricting,
)
from ..core.problems import Problem, blocked
from ..core.quoting import shown
from . import identity_limits as limit
from .client import segment
from .parts import ClusterApi, Part

GROUPS = ("cluster-admins", "dedicated-admins")
TYPES = {
    "htpasswd": "HTPasswdIdentityProvider",
    "github": "GithubIdentityProvider",
    "gitlab": "GitlabIdentityProvider",
    "google": "GoogleIdentityProvider",
    "ldap": "LDAPIdentityProvider",
    "openid": "OpenIDIdentityProvider",
}


# The attributes and claims that decide who a user is, or what groups they are in.
_WHO: dict[str, Names | Rule] = {"id": MOVES_ACCESS, "preferred_username": MOVES_ACCESS, "groups": allowing}


def _admits(edit: Edit) -> Names:
    """Rate a GitHub provider's organizations or teams. Either takes the other's place, and neither admits everyone."""
    provider, options = edit.resource, sorted(_ADMITTED)
    wanted = {option: provider.wanted[option] for option in options if option in provider.wanted}
    sides = provider.values(edit.live), provider.with_live(edit.live, wanted)
    old, new = ([name for option in options for name in side.get(option) or ()] or [""] for side in sides)
    return access_between(old, new, lambda wide, name: wide in ("", name, name.split("/")[0]))


def _maps(edit: Edit) -> Names:
    """Rate a mapping method. With lookup, only users who were added by hand can log in."""
    return REMOVES_ACCESS if edit.after == "lookup" else WIDENS_ACCESS if edit.before == "lookup" else NO_IMPACT


def _lists(parent: str, defaults: dict[str, str | None]) -> tuple[Field, ...]:
    return tuple(
        Field(f"{parent}.{key}", default=[value] if value else None, impact=_WHO.get(key, NO_IMPACT))
        for key, value in defaults.items()
    )


_CA = Field("ca", impact=NO_IMPACT, limits=(limit.CERTIFICATES,))
_CLIENT = (Field("client_id", impact=NO_IMPACT), Field("client_secret", write_only=True, impact=NO_IMPACT))
SETTINGS: dict[str, tuple[Field, ...]] = {
    "htpasswd": (),
    "github": (
        *_CLIENT,
        Field("organizations", same=same_items, impact=_admits, limits=(limit.organizations,)),
        Field("teams", same=same_items, impact=_admits),
        Field("hostname", impact=MOVES_ACCESS, limits=(limit.github_host,)),
        _CA,
    ),
    "gitlab": (*_CLIENT, Field("url", impact=MOVES_ACCESS, limits=(limit.HTTPS,)), _CA),
    "google": (*_CLIENT, Field("hosted_domain", impact=restricting, limits=(limit.google_domain,))),
    "ldap": (
        Field("url", impact=MOVES_ACCESS),
        Field("bind_dn", impact=NO_IMPACT),
        Field("bind_password", write_only=True, impact=NO_IMPACT),
        Field("insecure", impact=NO_IMPACT),
        _CA,
        *_lists("attributes", {"id": "dn", "email": "mail", "name": "cn", "preferred_username": "uid"}),
    ),
    "openid": (
        *_CLIENT,
        Field("issuer", impact=MOVES_ACCESS),
        _CA,
        *_lists(
            "claims", {"email": "email", "name": "name", "preferred_username": "preferred_username", "groups": None}
        ),
        Field("extra_scopes", same=same_items, impact=NO_IMPACT),
        Field("extra_authorize_parameters", impact=NO_IMPACT),
    ),
}
_ADMITTED = {"organizations", "teams"}
# rhcs provider, tests/e2e/idps_test.go; rosa CLI, cmd/create/idp/
_REQUIRED = {
    "github": ("client_id", "client_secret"),
    "gitlab": ("client_id", "client_secret", "url"),
    "google": ("client_id", "client_secret"),
    "ldap": ("url", "attributes.id"),
    "openid": ("client_id", "client_secret", "issuer"),
}


def type_of(provider: Doc) -> str:
    return next((name for name, kind in TYPES.items() if kind == provider.get("type")), str(provider.get("type")))


class IdentityProvider(Part):
    kind = "identity provider"
    impacts = GIVES_ACCESS
    summary_options = ("type", "users", "organizations", "teams", "hosted_domain", "issuer")
    collection = "identity_providers"

    def __init__(self, api: ClusterApi, name: str, options: Options | None = None) -> None:
        kind = (options or {}).get("type") or "htpasswd"
        block = "open_id" if kind == "openid" else kind
        self.fields = (
            Field("type", fixed=True, encode=TYPES.__getitem__, decode=lambda text: type_of({"type": text})),
            Field("mapping_method", default="claim", impact=_maps),
            *(dataclasses.replace(field, path=f"{block}.{field.option}") for field in SETTINGS[kind]),
        )
        super().__init__(api, name, options)
        self.defaults = {"insecure": False, "extra_scopes": []}  # the others have a say in who gets in, and as whom

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        kind = type_of(live) if live else changes["type"]
        for option in _REQUIRED.get(kind, ()):
            if not changes.get(option, live):
                yield self.invalid(option, f"a {'new ' * (not live)}{kind} provider needs it.")

    def cautions(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if live is None and self.name.lower() == "cluster-admin":  # OCM takes it, since the CLI makes one
            yield self.invalid("name", f"the rosa CLI takes a provider named {self.name} for its own admin's.")

    def _after(self, live: Doc | None, changes: Doc) -> Doc:
        return self.with_live(live, changes) if live else changes

    def update(self, live: Doc, changes: Doc) -> Doc | None:
        """Patch the provider with its whole block. Deleting and creating it again would lock users out meanwhile."""
        return super().update(live, self.with_live(live, changes))


class GithubProvider(IdentityProvider):
    """A GitHub provider, which admits either organizations or teams."""

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        yield from super().problems(live, changes)
        # rosa CLI, cmd/create/idp/github.go
        after = self._after(live, changes)
        if changes.keys() & {"ca", "hostname"} and after.get("ca") and not after.get("hostname"):
            yield self.invalid("ca", "is only for an Enterprise server, so it needs hostname.")
        if not any(map(after.get, _ADMITTED)) and (live is None or changes.keys() & _ADMITTED):
            yield self.invalid(
                "organizations", "give these or teams. To let nobody in, give the provider state: absent."
            )

    def live_settings(self, live: Doc, dropped: Collection[str]) -> Doc:
        return {**self.values(live), **dict.fromkeys(_ADMITTED if any(map(self.wanted.get, _ADMITTED)) else ())}

    def with_live(self, live: Doc, changes: Doc) -> Doc:
        """Empty the organizations if teams take their place, and the reverse."""
        whole = super().with_live(live, changes)
        replaced = _ADMITTED & whole.keys() if any(map(changes.get, _ADMITTED)) else ()
        return {**whole, **{option: [] for option in replaced}, **changes}


class GoogleProvider(IdentityProvider):
    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        yield from super().problems(live, changes)
        after = self._after(live, changes)  # rhcs provider, provider/identityprovider/google.go
        method, is_sent = after.get("mapping_method"), changes.keys() & {"hosted_domain", "mapping_method"}
        if is_sent and not after.get("hosted_domain") and method != "lookup":
            yield self.invalid("hosted_domain", f"is required unless the mapping method is lookup, and it is {method}.")


class LdapProvider(IdentityProvider):
    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        yield from super().problems(live, changes)
        after = self._after(live, changes)
        if after.get("insecure") and changes.keys() & {"insecure", "url", "ca"}:  # rosa CLI, cmd/create/idp/ldap.go
            if after.get("url", "").startswith("ldaps:"):
                yield self.invalid("insecure", f"cannot be true for {shown(after['url'])}, which uses TLS.")
            elif after.get("ca"):
                yield self.invalid("insecure", "cannot be true together with a CA.")
        # rhcs provider, provider/identityprovider/ldap.go. A password is not read back, but a live user has one.
        has_password = changes.get("bind_password", live and self.values(live)["bind_dn"])
        if changes.keys() & {"bind_dn", "bind_password"} and after.get("bind_dn") and not has_password:
            yield self.invalid("bind_dn", f"{shown(after['bind_dn'])} needs bind_password.")
        elif changes.get("bind_password") and not after.get("bind_dn"):
            yield self.invalid("bind_password", "needs bind_dn.")


class OpenIdProvider(IdentityProvider):
    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        yield from super().problems(live, changes)
        after = self._after(live, changes)  # rosa CLI, cmd/create/idp/openid.go
        claims = [field.option for field in self.fields if field.option.startswith("claims.")]
        if changes.keys() & set(claims) and not any(map(after.get, claims)):
            yield self.invalid("claims", "at least one of them must not be [].")


class HtpasswdProvider(IdentityProvider):
    """An htpasswd provider. Each user's password is a field of its own, so that only changed ones are sent."""

    def __init__(self, api: ClusterApi, name: str, options: Options) -> None:
        super().__init__(api, name, {**options, "type": "htpasswd"})
        self.secrets = {user["username"]: _secret(user) for user in options.get("users") or ()}
        passwords = {_password_of(username): secret for username, secret in self.secrets.items() if secret}
        self.hashed = {user["username"] for user in options.get("users") or () if user.get("hashed_password")}
        self.fields += (
            Field("users", same=same_items, impact=allowing),
            *(Field(option, write_only=True, impact=NO_IMPACT) for option in passwords),
        )
        self.wanted |= {**({"users": sorted(self.secrets)} if self.secrets else {}), **passwords}

    def values(self, live: Doc) -> Doc:
        return {**super().values(live), "users": sorted(self.users(live))}

    def users(self, live: Doc) -> dict[str, str]:
        """Return the users' ids by user name."""
        if type_of(live) != "htpasswd":
            return {}
        if "_users" not in live:
            try:
                found = self.api.fresh_items(f"{self.path(live)}/htpasswd_users")
            except ServiceError as error:
                if error.status != 404 or not error.code:  # an old single-user provider has no such list
                    raise
                found = []
            live["_users"] = {user["username"]: user["id"] for user in found}
        return dict(live["_users"])

    def body(self, values: Options) -> Doc:
        return super().body({option: values.get(option) for option in ("type", "mapping_method")})

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if live is None and not self.secrets:  # rhcs provider, tests/e2e/idps_test.go
            yield self.invalid("users", "a new htpasswd provider needs at least one.")
        known = {} if live is None else self.users(live)
        for username, secret in self.secrets.items():
            if not secret and username not in known:
                yield self.invalid("users", f"{username} is new, and needs a password.")

    def removal_problems(self, live: Doc) -> Iterable[Problem]:
        if type_of(live) != "htpasswd":
            yield self.invalid("name", f"{self} is of type {type_of(live)}, not htpasswd.")

    def predict(self, live: Doc | None, changes: Options) -> Doc:
        users = {"_users": dict.fromkeys(changes["users"], UNKNOWN)} if "users" in changes else {}
        return {**super().predict(live, changes), **users}

    def create(self, values: Doc) -> Doc:
        users = {"htpasswd": {"users": {"items": [self._user(username) for username in self.secrets]}}}
        return self.api.post(self.collection, {"name": self.name, **self.body(values), **users})

    def update(self, live: Doc, changes: Doc) -> None:
        known, users = self.users(live), f"{self.path(live)}/htpasswd_users"
        if "mapping_method" in changes:
            self.api.patch(self.path(live), self.body({**changes, "type": "htpasswd"}))
        for username in self.secrets:
            if username not in known:
                self.api.post(users, self._user(username))
            elif _password_of(username) in changes:
                secret = {key: value for key, value in self._user(username).items() if key != "username"}
                self.api.patch(f"{users}/{segment(known[username])}", secret)
        dropped = known.keys() - self.secrets.keys() if "users" in changes else set()
        for username in dropped:  # last, since OCM may refuse to empty the list
            self.api.delete(f"{users}/{segment(known[username])}")
        if self.memory is not None and dropped:
            self.memory.remember(str(self), dict.fromkeys(map(_password_of, dropped)))

    def _user(self, username: str) -> Doc:
        secret = self.secrets[username]
        key = "hashed_password" if username in self.hashed else "password"
        return {"username": username, key: secret.fetch() if isinstance(secret, Deferred) else secret}


def _secret(user: Options) -> str | Deferred | None:
    secret: str | Deferred | None = user.get("password") or user.get("hashed_password")
    return secret


def _password_of(username: str) -> str:
    return f"password of {username}"


def provider_for(api: ClusterApi, name: str, options: Options | None = None) -> IdentityProvider:
    if options and options.get("type") == "htpasswd":
        return HtpasswdProvider(api, name, options)
    kinds = {"github": GithubProvider, "google": GoogleProvider, "ldap": LdapProvider, "openid": OpenIdProvider}
    return kinds.get((options or {}).get("type") or "", IdentityProvider)(api, name, options)


class GroupMember(Part):
    """A user's membership of a group, named group/user. A user's name cannot hold a slash."""

    kind = "group member"
    impacts = GIVES_ACCESS
    name_path = "id"

    def __init__(self, api: ClusterApi, name: str, options: Options | None = None) -> None:
        super().__init__(api, name, options)
        group, self.username = name.split("/", 1)
        self.collection = _members(group)

    @classmethod
    def names(cls, api: ClusterApi) -> list[str]:
        return [f"{group}/{user['id']}" for group in GROUPS for user in api.items(_members(group))]

    def create(self, values: Doc) -> Doc:
        return self.api.post(self.collection, {"id": self.username})

    def _among(self, items: list[Doc]) -> Doc | None:
        return next((item for item in items if item["id"] == self.username), None)


def _members(group: str) -> str:
    return f"groups/{segment(group)}/users"


_CONSOLE = {"name": "console", "namespace": "openshift-console"}
_CONSOLE_CLIENT = ("console_client_id", "console_client_secret")


class ExternalAuth(Part):
    kind = "external authentication provider"
    impacts = GIVES_ACCESS
    summary_options = ("issuer_url",)
    collection = "external_auth_config/external_auths"
    name_path = "id"
    fields = (
        Field("issuer_url", "issuer.url", impact=MOVES_ACCESS, limits=(limit.ISSUER,)),
        Field("issuer_audiences", "issuer.audiences", same=same_items, impact=allowing, limits=(limit.audiences,)),
        Field("issuer_ca", "issuer.ca", impact=NO_IMPACT, limits=(limit.CERTIFICATES,)),
        Field("username_claim", "claim.mappings.username.claim", default="email", impact=MOVES_ACCESS),
        Field("username_prefix", "claim.mappings.username.prefix", impact=MOVES_ACCESS),
        Field("username_prefix_policy", "claim.mappings.username.prefix_policy", impact=MOVES_ACCESS),
        Field("groups_claim", "claim.mappings.groups.claim", impact=allowing),
        Field("groups_prefix", "claim.mappings.groups.prefix", impact=MOVES_ACCESS),
        Field("validation_rules", "claim.validation_rules", same=same_items, impact=restricting),
        Field("console_client_id", "console.id", impact=NO_IMPACT),
        Field("console_client_secret", "console.secret", write_only=True, impact=NO_IMPACT),
    )

    def values(self, live: Doc) -> Doc:
        console = next((client for client in live.get("clients", ()) if client.get("component") == _CONSOLE), None)
        return super().values({**live, "console": console})

    def body(self, values: Options) -> Doc:
        body = super().body(values)
        if console := body.pop("console", None):
            body["clients"] = [{**console, "component": _CONSOLE}]
        return body

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        # rosa CLI, pkg/externalauthprovider/flags.go
        if not self.api.cluster.external_auth:
            yield blocked(f"{self} needs a cluster that was created with external authentication.")
        required = ["issuer_url", "issuer_audiences"] if live is None else []
        if changes.keys() & _CONSOLE_CLIENT:  # the client is replaced whole, and one with no secret is a public one
            is_replaced = live is not None and self.values(live)["console_client_id"]
            required += _CONSOLE_CLIENT if is_replaced else ["console_client_id"]
        yield from (self.invalid(option, f"{self} needs it.") for option in required if not self.wanted.get(option))
        # OpenShift's API, config/v1/types_authentication.go. With a prefix and no policy, OCM fills in Prefix.
        after = self.with_live(live or {}, changes)
        policy, prefix = after.get("username_prefix_policy"), after.get("username_prefix")
        if policy and changes.keys() & {"username_prefix", "username_prefix_policy"}:
            if policy == "Prefix" and not prefix:
                yield self.invalid("username_prefix_policy", "Prefix needs username_prefix.")
            elif policy == "NoPrefix" and prefix:
                yield self.invalid("username_prefix_policy", f"NoPrefix cannot go with the prefix {shown(prefix)}.")

    def cautions(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        if live is None and not re.fullmatch(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?", self.name):
            yield self.invalid(
                "name", f"OCM may not take {shown(self.name)}: use lower-case letters, digits and dashes."
            )

    def update(self, live: Doc, changes: Doc) -> Doc | None:
        whole = (
            {option: self.wanted.get(option) for option in _CONSOLE_CLIENT} if changes.keys() & _CONSOLE_CLIENT else {}
        )
        body = self.body({**self.with_live(live, changes), **dict.fromkeys(_CONSOLE_CLIENT), **whole})
        if whole:
            body["clients"] += [item for item in live.get("clients", ()) if dig(item, "component") != _CONSOLE]
        return self.api.patch(self.path(live), body)
