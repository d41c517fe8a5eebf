"""What OCM and Red Hat's clients reject in one of a cluster's fields. These judge only a value that is being sent."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..core.documents import Options
from ..core.files import is_pem
from ..core.limits import matches
from ..core.quoting import HIDDEN, shown

_MAX_GROUPS = 10
_SAFE_TAGS = 17
_OCTET = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"

# rosa CLI, pkg/aws/helpers.go. It takes any one character before a label.
NO_PROXY_HOST = matches(
    rf"{_OCTET}(\.{_OCTET}){{3}}(/(3[0-2]|[12]?\d))?|(.?{_LABEL}\.)+[a-z0-9][a-z0-9-]{{0,61}}[a-z0-9]",
    "an IPv4 address or range, or a lower-case domain of two labels or more, such as .example.com for its subdomains",
)
# rosa CLI, pkg/helper/roles/helpers.go
PRINCIPAL = matches(r"arn(:[^:]*){4}:.*", "an ARN")
# rosa CLI, cmd/create/cluster/validation.go
ROLE = matches(r"arn:aws[\w-]*:iam::\d{12}:role/\S+", "the ARN of a role")
# rosa CLI, pkg/helper/url
QUEUE = matches(r"https://[^\s/@?#]+(/[^\s?#]*)?", "an https:// address with no login, query or fragment")


def shown_address(url: str) -> str:
    """Quote a proxy's address. A colon that leads to no port may be that of a login which has lost its @."""
    return HIDDEN if re.search(r":(?!//|\d+(/|$))", url) else shown(url)


def proxy_url(url: str) -> Iterator[str]:
    # rosa CLI, pkg/ocm/helpers.go and pkg/helper/url
    login, _at, address = url.partition("://")[2].rpartition("@")
    if re.search(r"[:@!$&'()*+,;=]", login.replace(":", "", 1)):
        yield "its user name or password has one of :@!$&'()*+,;=. Write those percent-encoded, as %40 for @."
    if not re.fullmatch(r"(\[[^]]+\]|[^/:]+)(:\d*)?/?", address):
        yield f"{shown_address(address)} must be a host and perhaps a port, with no path."


def security_groups(ids: list[str]) -> Iterator[str]:
    # rosa CLI, tests/e2e/test_rosacli_cluster.go
    yield from matches(r"sg-\S+", "a security group's id, which starts with sg-")(ids)
    if len(ids) > _MAX_GROUPS:
        yield f"OCM takes at most {_MAX_GROUPS}, not {len(ids)}: {', '.join(ids)}."


def registry_certificates(by_host: Options) -> Iterator[str]:
    # rhcs provider, tests/e2e/cluster_edit_test.go
    for host in (host for host, text in by_host.items() if not is_pem(str(text))):
        yield f"the value for {shown(host)} must be the text of PEM certificates, not a path."


def ascii_tags(tags: Options) -> Iterator[str]:
    # HyperShift, api/hypershift/v1beta1/aws.go; OpenShift's installer, pkg/types/aws/validation/platform.go
    for key, value in tags.items():
        if not f"{key}{value}".isascii():
            yield f"{shown(key)}: {shown(value)} is not ASCII, and OpenShift takes no other letters in a tag."


def few_tags(tags: Options) -> Iterator[str]:
    # OCM's own tags count towards HyperShift's 25, and how many those are is not published.
    if len(tags) > _SAFE_TAGS:
        yield f"there are {len(tags)}, and an install is reported to have failed with more than {_SAFE_TAGS}."
