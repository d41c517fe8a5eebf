"""What to tell the user when AWS credentials cannot be had, or AWS rejects them."""

from __future__ import annotations

import contextlib
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from ..core.documents import Doc, dig
from ..core.errors import CredentialsError

OWN_ROLE = "aws_assume_role_arn"  # stands beside botocore's names for its sources

_NEW_KEYS = "Put keys that are valid there, with their session token if they are temporary."
# By botocore's name for a source: what the user calls it, and the remedy.
_SOURCES = {
    "explicit": ("`access_key` and `secret_key`", _NEW_KEYS),
    "env": (
        "the environment",
        "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and AWS_SESSION_TOKEN for temporary keys, to valid ones. "
        "Unlike these, a profile that logs in or assumes a role (`aws_profile`) renews itself.",
    ),
    "shared-credentials-file": ("profile {profile} in the credentials file", _NEW_KEYS),
    "config-file": ("profile {profile} in the config file", _NEW_KEYS),
    "ec2-credentials-file": ("the file in AWS_CREDENTIAL_FILE", _NEW_KEYS),
    "boto-config": ("boto's config file", _NEW_KEYS),
    "sso": ("the SSO login of profile {profile}", "Run 'aws sso login --profile {profile}'."),
    "login": ("the login of profile {profile}", "Run 'aws login --profile {profile}'."),
    "custom-process": (
        "the credential_process of profile {profile}",
        "Run that command by hand. It must print valid keys as JSON without asking for anything.",
    ),
    "assume-role": (
        "the role that profile {profile} assumes",
        "Check its role_arn, that the role trusts the caller, and its source_profile or credential_source.",
    ),
    "assume-role-with-web-identity": (
        "a web identity",
        "Check that the token in AWS_WEB_IDENTITY_TOKEN_FILE is current and that the role in AWS_ROLE_ARN trusts it, "
        "or the profile's web_identity_token_file and role_arn.",
    ),
    "container-role": (
        "the container's role",
        "Check the task's or pod's role, and the variables that start with AWS_CONTAINER_.",
    ),
    "iam-role": ("the instance's role", "Check the instance profile, and that the metadata service answers."),
    OWN_ROLE: (
        "role {role} (`aws_assume_role_arn`)",
        "Check that the role exists and trusts the caller, and that the caller is allowed sts:AssumeRole on it.",
    ),
}
# A profile that assumes a role fails with the error of its source_profile. By name, since older botocores lack some.
_BY_CLASS = {"SSOError": "sso", "TokenRetrievalError": "sso", "LoginError": "login"}

EXPIRED = ("ExpiredToken", "ExpiredTokenException", "RequestExpired", "TokenRefreshRequired")
_INVALID = (
    "IncompleteSignature",
    "IncompleteSignatureException",
    "InvalidAccessKeyId",
    "InvalidClientTokenId",
    "InvalidSignatureException",
    "InvalidToken",
    "RequestInTheFuture",
    "RequestTimeTooSkewed",
    "SignatureDoesNotMatch",
    "UnrecognizedClientException",
)
# EC2's AuthFailure may also mean that a resource is someone else's.
_NOT_VALIDATED = "validate the provided access credentials"
_SKEWED = re.compile(r"RequestTimeTooSkewed|RequestInTheFuture|Signature expired|Signature not yet current")
_SKEW_SECONDS = 240  # AWS allows 5 minutes, or 15 for some services
_SET_CLOCK = "This machine's clock is wrong: set it."
_LONGEST_CAUSE = 400


@dataclass(frozen=True)
class Source:
    """Where credentials come from. `method` is botocore's name for it."""

    method: str
    profile: str
    last_profile: str  # the one at the end of a chain of source_profile
    role: str = ""

    def failed(self, error: Exception) -> CredentialsError:
        """Explain why the credentials could not be loaded or renewed."""
        kinds = [kind.__name__ for kind in type(error).__mro__]
        inner = next((_BY_CLASS[kind] for kind in kinds if kind in _BY_CLASS), None)
        inner = inner or getattr(error, "kwargs", {}).get("provider")
        name, remedy = self._words(inner if inner in _SOURCES else self.method)
        if "MissingDependencyException" in kinds:
            remedy = "Install that into the Python that runs Ansible."
        elif "ConnectionError" in kinds or "HTTPClientError" in kinds:
            remedy = "Check `region`, the network and any proxy."
        elif _is_clock_wrong(getattr(error, "response", None) or {}):
            remedy = _SET_CLOCK
        cause = f"{error} is missing" if isinstance(error, KeyError) else " ".join(str(error).split("\n\n")[0].split())
        return CredentialsError(
            f"Cannot get AWS credentials from {name}: {cause[:_LONGEST_CAUSE].rstrip('.')}. {remedy}"
        )

    def rejected(self, answer: Doc) -> CredentialsError | None:
        """Explain an error answer of AWS's, if it is about the credentials and not about their rights."""
        code, reason = str(dig(answer, "Error.Code") or ""), str(dig(answer, "Error.Message") or "")
        if not (code in EXPIRED or code in _INVALID or _NOT_VALIDATED in reason):
            return None
        # Further lines may quote the request, with its session token.
        words = f"{code}: {reason.splitlines()[0][:_LONGEST_CAUSE].rstrip('.')}" if reason else code
        name, remedy = self._words(self.method)
        what = f"The AWS credentials from {name}"
        if _is_clock_wrong(answer):
            return CredentialsError(f"{what} were rejected ({words}). {_SET_CLOCK}")
        if code in EXPIRED:
            return CredentialsError(f"{what} have expired ({words}). {remedy}")
        return CredentialsError(
            f"{what} were rejected ({words}). {remedy} They must also be of the partition of `region`, "
            "and that region enabled for the account."
        )

    def _words(self, method: str) -> tuple[str, str]:
        name, remedy = _SOURCES.get(method, (method, "Check it."))
        profile = self.profile if method == self.method else self.last_profile
        return name.format(profile=profile, role=self.role), remedy.format(profile=profile)


def _is_clock_wrong(answer: Doc) -> bool:
    """Tell whether an error answer says so, or has another time than this machine."""
    if _SKEWED.search(str(answer.get("Error"))):
        return True
    with contextlib.suppress(TypeError, ValueError):
        theirs = parsedate_to_datetime(dig(answer, "ResponseMetadata.HTTPHeaders.date"))
        return abs(time.time() - theirs.timestamp()) > _SKEW_SECONDS
    return False
