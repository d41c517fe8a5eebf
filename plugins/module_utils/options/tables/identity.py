"""Who may log in. No limit quotes a password."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...core.documents import Doc, Options
from ...core.limits import at_most, each, matches, must
from ...core.quoting import HIDDEN, is_name, shown
from ...ocm.identity import GROUPS, TYPES
from .. import repeats
from ..option import HCP, Option, Repeats, Switch, Table, items, named_items, strings

MAX_USERS = 120  # of one htpasswd provider: their fingerprints must fit in one SSM parameter
MAX_MEMBERS = 1000  # of one group: OCM takes one request for each

# rosa CLI, pkg/ocm/helpers.go. The length, and a space in front, are our own limits, against slips in YAML.
_USERNAME = re.compile(r"(?!(\.|\.\.|~)$)[^/:%\s][^/:%]{0,254}")
_UNPARSED = re.compile(r"^[\[{]|\sstate=")
_MEMBERS = Repeats(lambda member: member["name"])
_WEAK = (
    "password must have at least 14 printable ASCII characters and no space, with an upper-case letter, "
    "a lower-case letter, and a digit or symbol."
)
_STRENGTH = "At least 14 characters, with both cases and a digit or symbol."
_ADMIN_IS_GIVEN = (Switch("enable_cluster_admin", (True, False)),)  # false removes the admin that these name


def is_strong(password: str) -> bool:
    # ocm-common, pkg/idp/validations/password_validator.go
    return all(re.search(pattern, password) for pattern in (r"\A[!-~]{14,}\Z", "[A-Z]", "[a-z]", "[^A-Za-z]"))


def members_of(groups: Options | None) -> list[Doc]:
    """Return `group_members` as named items. A member is a user's name, or a map with `name` and `state`."""
    members = []
    for group, users in (groups or {}).items():
        for item in _as_maps(users):
            user = item["name"].strip() if isinstance(item.get("name"), str) else item.get("name")
            state = "present" if item.get("state") is None else item["state"]
            members.append({"name": f"{group}/{user}", "state": state, "user": user})
    return members


def _as_maps(users: Any) -> list[Options]:
    listed = re.split(r",\s*|\n", users.strip()) if isinstance(users, str) else users or ()
    return [user if isinstance(user, Mapping) else {"name": user} for user in listed]


def _is_username(name: object) -> bool:
    return isinstance(name, str) and bool(_USERNAME.fullmatch(name))


def _username(name: object) -> Iterator[str]:
    if not _is_username(name):
        is_safe = isinstance(name, str | int | None) and ":" not in str(name)  # as in a line of an htpasswd file
        quote = shown(name) if is_safe else HIDDEN
        yield f"the user name {quote} must be text without / : or %, of up to 255 characters."


def _users(users: list[Mapping[str, Any]]) -> Iterator[str]:
    for user in users:
        if not _is_username(user["username"]):
            yield from _username(user["username"])
        elif user["password"] and not is_strong(user["password"]):
            yield f"{user['username']}'s {_WEAK}"
        elif user["password"] and user["hashed_password"]:
            yield f"{user['username']} has both a password and a hashed one."


def _unlisted_users(providers: list[Options]) -> Iterator[str]:
    """Warn of a provider without `users`, which is what is left of a YAML list once its last entry is deleted."""
    for item in providers:
        if item.get("type") == "htpasswd" and item["users"] is None and item["state"] != "absent":
            yield f"{shown(item['name'])} lists no users, so all that it has stay. state: absent removes them."


def _has_groups(groups: Options) -> bool:
    return all(group in GROUPS and isinstance(users, list | str | None) for group, users in groups.items())


def _members(groups: Options) -> Iterator[str]:
    if not _has_groups(groups):
        others = "".join(f", not {shown(key) if is_name(key) else HIDDEN}" for key in groups if key not in GROUPS)
        yield f"must map {' or '.join(GROUPS)} to a list of users{others}."
        return
    for group, users in groups.items():
        items = _as_maps(users)
        for key in dict.fromkeys(key for item in items for key in item if key not in ("name", "state")):
            yield f"a member of {group} has the key {key if is_name(key) else HIDDEN}. It takes only name and state."
        if (count := sum(item.get("state") != "absent" for item in items)) > MAX_MEMBERS:
            yield f"{group} has {count:,} members, and the limit is {MAX_MEMBERS:,}."
    for member in members_of(groups):
        yield from _username(member["user"])
        if _is_username(member["user"]) and _UNPARSED.search(member["user"]):
            yield f"{shown(member['user'])} reads like a list or a map in text. Write the members as a list."
        if member["state"] not in ("present", "absent"):
            yield "a member's state must be present or absent."
    yield from repeats.refusals(_MEMBERS, _named_members(groups))


def _named_members(groups: Options) -> list[Doc]:
    return [member for member in members_of(groups) if _is_username(member["user"])] if _has_groups(groups) else []


def _defaults(title: str, **defaults: str) -> Table:
    return Table(title, {name: strings(f"{value} at creation if not given.") for name, value in defaults.items()})


_PASSWORD = Option("str", _STRENGTH, secret=True)
_STRONG = (must(is_strong, f"the {_WEAK}"),)

ADMIN = Table(
    "Admin",
    enable_cluster_admin=Option(
        "bool", "A break-glass admin, whose password is kept in the secret CLUSTER-credentials."
    ),
    admin_username=Option("str", "The admin's name.", default="admin", limits=(_username,), needs=_ADMIN_IS_GIVEN),
    admin_group=Option("str", "The admin's group.", choices=GROUPS, default="cluster-admins", needs=_ADMIN_IS_GIVEN),
    admin_password=Option(
        "str",
        "The admin's password. Generated at creation if not given.",
        secret=True,
        limits=_STRONG,
        needs=(Switch("enable_cluster_admin", must_be_given=True),),
    ),
).in_inventory()

FIRST_ADMIN = Table(
    "FirstAdmin",
    username=Option("str", "The admin's name.", required=True, limits=(_username,)),
    password=_PASSWORD.but(required=True, limits=_STRONG),
)

# The limits here and in PROVIDER: rosa CLI, cmd/create/idp/; rhcs provider, provider/identityprovider/
HTPASSWD = Table(
    "Htpasswd",
    name=Option(
        "str",
        "The provider's name on the login page.",
        required=True,
        limits=(matches(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", "letters and digits joined by - or _"),),
    ),
    mapping_method=Option(
        "str",
        "How identities become users. claim at creation if not given.",
        choices=("claim", "add", "generate", "lookup"),
    ),
    users=items(
        f"The 1 to {MAX_USERS} users of an htpasswd provider. They replace those that it has. One that exists needs "
        "no password.",
        Table(
            "User",
            username=Option("str", "The user's name.", required=True),
            password=_PASSWORD,
            hashed_password=Option("str", "A bcrypt hash instead.", secret=True),
        ),
        limits=(
            at_most(MAX_USERS, f"must be at most {MAX_USERS}. Use a second provider for more."),
            must(bool, "a provider needs at least one. To remove them all, give the provider state: absent."),
            _users,
        ),
        repeats=Repeats(lambda user: user["username"].partition(":")[0], refused=True),
    ),
)

PROVIDER = Table(
    "Provider",
    HTPASSWD,
    type=Option("str", "The kind of provider. Required unless it is absent.", choices=tuple(TYPES), fixed=True),
    client_id=Option("str", "GitHub, GitLab, Google, OpenID: the application's id."),
    client_secret=Option("str", "The application's secret.", secret=True),
    organizations=strings("GitHub: whose members may log in."),
    teams=strings(
        "GitHub: teams instead, each as organization/team.",
        limits=(matches(r"[^/]+/[^/]+", "written organization/team"),),
    ),
    hostname=Option("str", "GitHub: an Enterprise server's host."),
    ca=Option("str", "PEM certificates to trust for the provider."),
    url=Option("str", "GitLab, LDAP: the server's address."),
    hosted_domain=Option("str", "Google: the domain whose users may log in."),
    bind_dn=Option("str", "LDAP: whom to search as."),
    bind_password=Option("str", "LDAP: that user's password.", secret=True),
    insecure=Option("bool", "LDAP: connect without TLS."),
    attributes=Option(
        "dict",
        "LDAP: the attributes that describe a user.",
        options=_defaults("LdapAttributes", id="dn", email="mail", name="cn", preferred_username="uid"),
    ),
    issuer=Option(
        "str",
        "OpenID: the issuer's address.",
        limits=(matches(r"https://[^?#\s]+", "an https:// address with no query"),),
    ),
    claims=Option(
        "dict",
        "OpenID: the claims that describe a user.",
        options=Table(
            "Claims",
            _defaults("", email="email", name="name", preferred_username="preferred_username"),
            groups=strings("Claims that hold groups."),
        ),
    ),
    extra_scopes=strings("OpenID: scopes to ask for beside openid."),
    extra_authorize_parameters=Option("dict", "OpenID: further parameters of the authorization request."),
)

EXTERNAL_AUTH = Table(
    "ExternalAuth",
    name=Option("str", "The provider's name.", required=True),
    issuer_url=Option("str", "The issuer's https address."),
    issuer_audiences=strings("The audiences that a token may have."),
    issuer_ca=Option("str", "PEM certificates to trust for the issuer."),
    username_claim=Option("str", "The claim that names the user. email at creation if not given."),
    username_prefix=Option("str", "Put before user names."),
    username_prefix_policy=Option("str", "Whether to do so.", choices=("Prefix", "NoPrefix")),
    groups_claim=Option("str", "The claim that holds groups."),
    groups_prefix=Option("str", "Put before group names."),
    validation_rules=items(
        "Claims that a token must have.",
        Table(
            "ValidationRule",
            claim=Option("str", "The claim.", required=True),
            required_value=Option("str", "Its value.", required=True),
        ),
        repeats=Repeats(lambda rule: rule["claim"]),
    ),
    console_client_id=Option("str", "The web console's client id."),
    console_client_secret=Option(
        "str", "The web console's client secret. A new client without one is a public one.", secret=True
    ),
)

GROUP = Table(
    "Group",
    group=Option("str", "One group to manage.", choices=GROUPS, excludes=("group_members", "enable_cluster_admin")),
    users=strings("Its users, by the names that their identity provider gives them.", limits=(each(_username),)),
    exclusive=Option(
        "bool",
        "With state present, remove every other member of that group. With O(from_inventory) and no O(group), of "
        "both groups, but for the break-glass admin.",
        default=False,
    ),
)

LOGINS = Table(
    "Logins",
    identity_providers=named_items("Identity providers.", PROVIDER, cautions=(_unlisted_users,)),
    group_members=Option(
        "dict",
        "Users by group, cluster-admins or dedicated-admins. A member is a name, or a map with name and state. "
        f"Up to {MAX_MEMBERS:,} in each.",
        limits=(_members,),
        cautions=(lambda groups: repeats.warnings(_MEMBERS, _named_members(groups)),),
    ),
    external_auth_providers=named_items(
        "An OIDC issuer in place of the built-in OAuth server. Only a cluster created with one takes them.",
        EXTERNAL_AUTH,
        only=HCP,
    ),
).in_inventory()
