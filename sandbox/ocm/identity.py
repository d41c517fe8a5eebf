"""Identity providers, htpasswd users and group members."""

import re

from flask import Blueprint, Response

from . import htpasswd
from .children import CLUSTER_URL, Children
from .documents import Doc, dig, merged
from .errors import find, require
from .pool_rules import SUBDOMAIN
from .shapes import HTTPS_URL, TEXT, MapOf, Shape, check_certificates, check_mutable
from .state import Cluster
from .web import Created, body, cluster_for, listing, no_content, settled_cluster

routes = Blueprint("identity", __name__)

_CLIENT = {"client_id!": TEXT, "client_secret!": TEXT}
_NAMES = {"email": [str], "name": [str], "preferred_username": [str]}
_BLOCKS: dict[str, Doc] = {
    "htpasswd": htpasswd.USERS,
    "github": {
        **_CLIENT,
        "organizations": [re.compile(r"^[^/]*[^/\s][^/]*$")],
        "teams": [re.compile(r"^[^/]+/[^/]+$")],
        "hostname": str,
        "ca": str,
    },
    "gitlab": {**_CLIENT, "url!": HTTPS_URL, "ca": str},
    "google": {**_CLIENT, "hosted_domain": str},
    "ldap": {
        "url!": re.compile(r"^ldaps?://."),
        "bind_dn": str,
        "bind_password": str,
        "insecure": bool,
        "ca": str,
        "attributes": {"id": [str], **_NAMES},
    },
    "open_id": {
        **_CLIENT,
        "issuer!": HTTPS_URL,
        "ca": str,
        "claims": {"groups": [str], **_NAMES},
        "extra_scopes": [str],
        "extra_authorize_parameters": MapOf(str),
    },
}
_BLOCK_OF_TYPE = {
    "HTPasswdIdentityProvider": "htpasswd",
    "GithubIdentityProvider": "github",
    "GitlabIdentityProvider": "gitlab",
    "GoogleIdentityProvider": "google",
    "LDAPIdentityProvider": "ldap",
    "OpenIDIdentityProvider": "open_id",
}
_USER = Shape({"id": str, **htpasswd.USER})
_IMPORT = Shape({"items!": [htpasswd.USER], "page": int, "size": int})
_MEMBER = Shape({"id!": htpasswd.USERNAME})
_USERS_URL = f"{CLUSTER_URL}/identity_providers/<provider_id>/htpasswd_users"
_MEMBERS_URL = f"{CLUSTER_URL}/groups/<group>/users"


def _built_in_oauth(cluster: Cluster) -> Cluster:
    external = dig(cluster.doc, "external_auth_config.enabled")
    require(not external, "Identity providers and groups are not supported with external authentication")
    return cluster


def _check_block(name: str, block: Doc, mapping_method: str) -> None:
    if block.get("ca"):
        check_certificates(block["ca"], f"{name}.ca")
    if name == "github":
        require(bool(block.get("organizations")) != bool(block.get("teams")), "Give either organizations or teams")
        host = block.get("hostname", "")
        require(not f".{host}".endswith(".github.com"), "Attribute 'github.hostname' is for GitHub Enterprise only")
        is_host = SUBDOMAIN.fullmatch(host) or re.fullmatch(r"[\da-f]*(:[\da-f.]*){2,}", host)
        require(is_host or not host, "Attribute 'github.hostname' must be a subdomain or an IP address")
        require(host or not block.get("ca"), "Attribute 'github.ca' is for GitHub Enterprise only")
    elif name == "google":
        require(block.get("hosted_domain") or mapping_method == "lookup", "Attribute 'hosted_domain' is required")
        require(SUBDOMAIN.fullmatch(block.get("hosted_domain", "").lower() or "a"), "The hosted domain is not valid")
    elif name == "open_id":
        require(any(block.get("claims", {}).values()), "At least one claim is required")
    elif name == "ldap":
        require(bool(block.get("bind_dn")) == bool(block.get("bind_password")), "Give 'bind_dn' with 'bind_password'")
        require(not (block.get("insecure") and block.get("ca")), "An insecure LDAP connection takes no 'ca'")
        require(not (block.get("insecure") and block["url"].startswith("ldaps:")), "An ldaps URL can't be insecure")
        require(dig(block, "attributes.id"), "Attribute 'attributes.id' is required")


class IdentityProviders(Children):
    path = "identity_providers"
    kind = "IdentityProvider"
    shape = Shape(
        {
            "id": str,
            "name!": re.compile(r"^[A-Za-z0-9]+([-_][A-Za-z0-9]+)*$"),
            "type!": tuple(_BLOCK_OF_TYPE),
            "mapping_method": ("claim", "add", "generate", "lookup"),
            **_BLOCKS,
        }
    )
    mutable = ("mapping_method", *_BLOCKS)
    repeatable = ("id", "type")
    write_only = ("client_secret", "bind_password", "users")

    def cluster(self, cluster_id: str) -> Cluster:
        return _built_in_oauth(settled_cluster(cluster_id))

    def admit(self, cluster: Cluster, item: Doc, others: list[Doc]) -> Doc:
        provider = {"mapping_method": "claim", **item}
        name = _BLOCK_OF_TYPE[item["type"]]
        require(item.keys() & _BLOCKS.keys() == {name}, f"Type '{item['type']}' needs the '{name}' block and no other")
        require(all(other["name"] != item["name"] for other in others), f"Provider '{item['name']}' already exists")
        _check_block(name, item[name], provider["mapping_method"])
        if name == "htpasswd":
            provider[name] = {"users": htpasswd.new_users(item[name]["users"]["items"], {})}
        return provider

    def edited(self, cluster: Cluster, item: Doc, change: Doc) -> Doc:
        require("htpasswd" not in item, "An htpasswd provider is edited through its users")
        require("type" in change, "Attribute 'type' is required")
        return merged(item, change)

    def view(self, cluster: Cluster, item: Doc) -> Doc:
        shown = super().view(cluster, item)
        if "htpasswd" in shown:
            shown["htpasswd"] = {"users": {"kind": "HTPasswdUserListLink", "href": f"{shown['href']}/htpasswd_users"}}
        return shown

    def add_admin(self, cluster: Cluster, block: Doc) -> None:
        self.add(
            _built_in_oauth(cluster), {"name": "cluster-admin", "type": "HTPasswdIdentityProvider", "htpasswd": block}
        )
        cluster.members["cluster-admins"].update(user["username"] for user in block["users"]["items"])

    def accepts(self, cluster: Cluster, username: str, password: str) -> bool:
        return any(
            user["username"] == username and htpasswd.accepts(user, password)
            for provider in self.items(cluster).values()
            for user in dig(provider, "htpasswd.users", {}).values()
        )


providers = IdentityProviders()
providers.serve(routes)


def _users(cluster_id: str, provider_id: str) -> dict[str, Doc]:
    provider = find(providers.items(providers.cluster(cluster_id)), provider_id, providers.kind)
    require("htpasswd" in provider, f"Provider '{provider['name']}' is not an htpasswd provider")
    users: dict[str, Doc] = provider["htpasswd"]["users"]
    return users


def _user_views(users: dict[str, Doc]) -> dict[str, Doc]:
    return {key: {"kind": "HTPasswdUser", "id": key, "username": user["username"]} for key, user in users.items()}


def _add_users(users: dict[str, Doc], wanted: list[Doc]) -> list[Doc]:
    added = htpasswd.new_users(wanted, users)
    users.update(added)
    return list(_user_views(added).values())


@routes.get(_USERS_URL)
def list_users(cluster_id: str, provider_id: str) -> Doc:
    return listing("HTPasswdUser", _user_views(_users(cluster_id, provider_id)).values())


@routes.post(_USERS_URL)
def add_user(cluster_id: str, provider_id: str) -> Created:
    return _add_users(_users(cluster_id, provider_id), [body(_USER)])[0], 201


@routes.post(f"{_USERS_URL}/import")
def import_users(cluster_id: str, provider_id: str) -> Doc:
    return listing("HTPasswdUser", _add_users(_users(cluster_id, provider_id), body(_IMPORT)["items"]))


@routes.get(f"{_USERS_URL}/<user_id>")
def get_user(cluster_id: str, provider_id: str, user_id: str) -> Doc:
    return find(_user_views(_users(cluster_id, provider_id)), user_id, "User")


@routes.patch(f"{_USERS_URL}/<user_id>")
def change_password(cluster_id: str, provider_id: str, user_id: str) -> Doc:
    users, change = _users(cluster_id, provider_id), body(_USER)
    shown = find(_user_views(users), user_id, "User")
    check_mutable(change, shown, ("password", "hashed_password"))
    htpasswd.check_secret(change)
    users[user_id] = {"username": shown["username"], **change}
    return shown


@routes.delete(f"{_USERS_URL}/<user_id>")
def delete_user(cluster_id: str, provider_id: str, user_id: str) -> Response:
    # The last user may go too: `rosa delete admin` removes it before the provider.
    users = _users(cluster_id, provider_id)
    find(users, user_id, "User")
    del users[user_id]
    return no_content()


def _members(cluster_id: str, group: str) -> set[str]:
    return find(_built_in_oauth(cluster_for(cluster_id)).members, group, "Group")


def _member_views(names: set[str]) -> dict[str, Doc]:
    return {name: {"kind": "User", "id": name} for name in sorted(names)}


@routes.get(f"{CLUSTER_URL}/groups")
def list_groups(cluster_id: str) -> Doc:
    return listing("Group", (get_group(cluster_id, group) for group in cluster_for(cluster_id).members))


@routes.get(f"{CLUSTER_URL}/groups/<group>")
def get_group(cluster_id: str, group: str) -> Doc:
    return {"kind": "Group", "id": group, "users": {"items": list(_member_views(_members(cluster_id, group)).values())}}


@routes.get(_MEMBERS_URL)
def list_members(cluster_id: str, group: str) -> Doc:
    return listing("User", _member_views(_members(cluster_id, group)).values())


@routes.post(_MEMBERS_URL)
def add_member(cluster_id: str, group: str) -> Created:
    members, name = _members(cluster_id, group), body(_MEMBER)["id"]
    require(name not in members, f"User '{name}' is already in group '{group}'")
    members.add(name)
    return get_member(cluster_id, group, name), 201


@routes.get(f"{_MEMBERS_URL}/<name>")
def get_member(cluster_id: str, group: str, name: str) -> Doc:
    return find(_member_views(_members(cluster_id, group)), name, "User")


@routes.delete(f"{_MEMBERS_URL}/<name>")
def remove_member(cluster_id: str, group: str, name: str) -> Response:
    get_member(cluster_id, group, name)
    _members(cluster_id, group).remove(name)
    return no_content()
