"""Cases for who may log in."""

import bcrypt

from tests.support.effects.cases import Mentioned, Sent

PROVIDER, EXTERNAL = "POST .*/identity_providers$", "POST .*/external_auths$"
_HASH = bcrypt.hashpw(b"Hashed-Password-1", bcrypt.gensalt(4)).decode()


def _provider(label, block, option, value):
    return Sent(f"identity_providers.{label}.{option}", value, PROVIDER, f"{block}.{option}")


def _external(option, value, path):
    return Sent(f"external_auth_providers.a.{option}", value, EXTERNAL, path)


_CLIENTS = {"github": "github", "enterprise": "github", "gitlab": "gitlab", "google": "google", "sso": "openid"}
_TYPES = {**_CLIENTS, "local": "htpasswd", "ldap": "ldap"}
LOGINS_GIVEN = {
    **{f"identity_providers.{label}.type": kind for label, kind in _TYPES.items()},
    **{f"identity_providers.{label}.{key}": "dummy" for label in _CLIENTS for key in ("client_id", "client_secret")},
    "identity_providers.local.users.b.username": "bob",
}
LOGINS = [
    Sent("enable_cluster_admin", True, PROVIDER, "name", "admin"),
    Sent("admin_username", "rescue", PROVIDER, "htpasswd.users.items[0].username"),
    Sent("admin_password", "Admin-Password-123", PROVIDER, "htpasswd.users.items[0].password"),
    Mentioned("admin_group", "dedicated-admins", "POST .*/dedicated-admins/users", "rescue"),
    Sent("group_members", {"cluster-admins": ["alice"]}, "POST .*/cluster-admins/users", "id", "alice"),
    Sent("identity_providers.local.name", "staff", PROVIDER, "name"),
    Sent("identity_providers.local.mapping_method", "lookup", PROVIDER, "mapping_method"),
    Sent("identity_providers.local.users.a.username", "alice", PROVIDER, "htpasswd.users.items[1].username"),
    Sent("identity_providers.local.users.a.password", "Plain-Password-1", PROVIDER, "htpasswd.users.items[1].password"),
    Sent(
        "identity_providers.local.users.b.hashed_password", _HASH, PROVIDER, "htpasswd.users.items[0].hashed_password"
    ),
    Sent("identity_providers.google.type", "google", PROVIDER, "type", "GoogleIdentityProvider"),
    _provider("github", "github", "client_id", "the-id"),
    _provider("github", "github", "client_secret", "the-secret"),
    _provider("github", "github", "organizations", ["example"]),
    _provider("enterprise", "github", "teams", ["example/admins"]),
    _provider("enterprise", "github", "hostname", "github.example.com"),
    _provider("enterprise", "github", "ca", "<pem>"),
    _provider("gitlab", "gitlab", "url", "https://gitlab.example.com"),
    _provider("gitlab", "gitlab", "ca", "<pem>"),
    _provider("google", "google", "hosted_domain", "example.com"),
    _provider("ldap", "ldap", "url", "ldap://ldap.example.com/ou=users?uid"),
    _provider("ldap", "ldap", "bind_dn", "cn=reader"),
    _provider("ldap", "ldap", "bind_password", "the-password"),
    _provider("ldap", "ldap", "insecure", True),
    _provider("ldap", "ldap", "attributes.id", ["uuid"]),
    _provider("ldap", "ldap", "attributes.email", ["address"]),
    _provider("ldap", "ldap", "attributes.name", ["displayName"]),
    _provider("ldap", "ldap", "attributes.preferred_username", ["login"]),
    _provider("sso", "open_id", "issuer", "https://sso.example.com"),
    _provider("sso", "open_id", "ca", "<pem>"),
    _provider("sso", "open_id", "claims.email", ["address"]),
    _provider("sso", "open_id", "claims.name", ["nickname"]),
    _provider("sso", "open_id", "claims.preferred_username", ["upn"]),
    _provider("sso", "open_id", "claims.groups", ["roles"]),
    _provider("sso", "open_id", "extra_scopes", ["profile"]),
    _provider("sso", "open_id", "extra_authorize_parameters", {"prompt": "login"}),
]
EXTERNAL_AUTH = [
    _external("name", "entra", "id"),
    _external("issuer_url", "https://sso.example.com", "issuer.url"),
    _external("issuer_audiences", ["console", "cli"], "issuer.audiences"),
    _external("issuer_ca", "<pem>", "issuer.ca"),
    _external("username_claim", "upn", "claim.mappings.username.claim"),
    _external("username_prefix", "user-", "claim.mappings.username.prefix"),
    _external("username_prefix_policy", "Prefix", "claim.mappings.username.prefix_policy"),
    _external("groups_claim", "roles", "claim.mappings.groups.claim"),
    _external("groups_prefix", "group-", "claim.mappings.groups.prefix"),
    _external("validation_rules.a.claim", "hd", "claim.validation_rules[0].claim"),
    _external("validation_rules.a.required_value", "example.com", "claim.validation_rules[0].required_value"),
    _external("console_client_id", "console", "clients[0].id"),
    _external("console_client_secret", "the-secret", "clients[0].secret"),
]
