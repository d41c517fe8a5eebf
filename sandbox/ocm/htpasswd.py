"""The users of an htpasswd identity provider, stored by id."""

import re

import bcrypt

from .documents import Doc, new_id
from .errors import require

USERNAME = re.compile(r"^(?!(\.\.?|~|\s*)$)[^/:%]+$")
USER = {"username!": USERNAME, "password": str, "hashed_password": str}
USERS = {"users!": {"items!": [USER]}}

_STRONG_PASSWORD = re.compile(r"(?=.*[A-Z])(?=.*[a-z])(?=.*[^A-Za-z])[!-~]{14,}")
_BCRYPT_BYTES = 72


def check_secret(user: Doc) -> None:
    require(bool(user.get("password")) != bool(user.get("hashed_password")), "Give 'password' or 'hashed_password'")
    require(
        user.get("hashed_password") or _STRONG_PASSWORD.fullmatch(user["password"]),
        "A password needs 14 or more ASCII characters without spaces, both letter cases, and a digit or symbol",
    )


def new_users(wanted: list[Doc], existing: dict[str, Doc]) -> dict[str, Doc]:
    require(wanted, "At least one user is required")
    names = {user["username"] for user in existing.values()}
    for user in wanted:
        check_secret(user)
        require(user["username"] not in names, f"User '{user['username']}' already exists")
        names.add(user["username"])
    return {new_id(): user for user in wanted}


def accepts(user: Doc, password: str) -> bool:
    if user.get("password"):
        return bool(user["password"] == password)
    try:
        return bcrypt.checkpw(password.encode()[:_BCRYPT_BYTES], user["hashed_password"].encode())
    except ValueError:
        # OCM stores a hash as it is given, so a malformed one just never matches.
        return False
