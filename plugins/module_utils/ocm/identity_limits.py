"""What OCM and OpenShift reject in an identity provider's fields. These judge only a value that is being sent."""

from __future__ import annotations

from collections.abc import Iterator
from ipaddress import ip_address

from ..core.files import is_pem
from ..core.limits import matches, must
from ..core.quoting import shown
from .pool_limits import is_subdomain

# rosa CLI, pkg/interactive/validation.go
CERTIFICATES = must(is_pem, "must be the text of PEM certificates, not a path.")
# rosa CLI, cmd/create/idp/gitlab.go; OpenShift's API, config/v1/types_authentication.go
HTTPS = matches(r"https://[^\s/?#]+[^\s?#]*", "an https:// address with no query or fragment")
ISSUER = matches(r"https://[^\s/?#@]+[^\s?#@]*", "an https:// address with no login, query or fragment")


def github_host(host: str) -> Iterator[str]:
    # rosa CLI, pkg/interactive/validation.go; rhcs provider, tests/e2e/idps_test.go
    if f".{host}".endswith(".github.com"):
        yield f"is for an Enterprise server. Leave it out for {shown(host)}."
    elif not (is_subdomain(host) or _is_address(host)):
        yield f"{shown(host)} must be a lower-case host name or an IP address, with no scheme, port or path."


def organizations(names: list[str]) -> Iterator[str]:
    # OpenShift's API server, which validates the OAuth object
    for name in (name for name in names if "/" in name or not name.strip()):
        yield f"{shown(name)} is no organization's name. A team goes in teams."


def google_domain(domain: str) -> Iterator[str]:
    if not is_subdomain(domain.lower()):  # rosa CLI, cmd/create/idp/google.go
        yield f"{shown(domain)} must be a domain such as example.com."


def audiences(names: list[str]) -> Iterator[str]:
    if not 0 < len(names) <= 10 or not all(name.strip() for name in names):  # config/v1/types_authentication.go
        yield f"OpenShift takes 1 to 10, none of them empty, and not {shown(names)}."


def _is_address(text: str) -> bool:
    try:
        return bool(ip_address(text))
    except ValueError:
        return False
