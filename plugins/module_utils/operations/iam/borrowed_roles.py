"""What a new cluster demands of the roles that it borrows, beyond each one's trust and policies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...aws.role import Role, role_path
from ...aws.tags import to_map
from ...context import Context
from ...core.documents import Doc, dig
from ...core.problems import Problem, invalid
from ...ocm.versions import VERSION, satisfies
from ...options.types import AccountRolesOptions
from .. import naming
from .rosa_iam import VERSION_TAG, external_ids_of


def account_problems(
    options: AccountRolesOptions, borrowed: Mapping[str, Doc], minor: str, path: str | None
) -> Iterator[Problem]:
    """Judge the live roles, which are given by kind. `path` is the one that the user asks for."""
    first_use: dict[str, str] = {}
    for kind, live in borrowed.items():
        option, arn, tags = f"{kind}_role_arn", live["Arn"], live["tags"]
        if (other := first_use.setdefault(arn, option)) != option:  # rosa CLI, cmd/create/cluster/cmd.go
            yield invalid(option, f"{arn} is also `{other}`, and each role must be one of its own.")
        # ocm-common, pkg/aws/ststrust/validate.go
        takes_id = kind in ("installer", "support") and options["trust_policy_external_id"]
        if takes_id and not external_ids_of(live["AssumeRolePolicyDocument"]):
            yield invalid("trust_policy_external_id", f"the trust policy of {arn} must demand it, and demands none.")
        if not naming.is_hosted(options):
            yield from (invalid(option, f"{arn} {text}") for text in _unfit_for_classic(tags, minor))
        if kind == "installer" and path not in (None, role_path(arn)):
            yield invalid("iam_path", f"{path} is not the path of {arn}, on which OCM looks for the operator roles.")


def operator_problems(context: Context, borrowed: Mapping[Role, Doc], path: str, minor: str) -> Iterator[Problem]:
    # rosa CLI, pkg/ocm/helpers.go
    for role, live in borrowed.items():
        if role_path(live["Arn"]) != path:
            yield role.invalid(role.name_option, f"{live['Arn']} must be on the installer role's path, {path}.")
        with context.unchecked_if_denied(f"the version of the policies of {role}"):
            for arn in (arn for arn in live["policies"] if ":aws:policy/" not in arn):
                tags = to_map(dig(context.aws.find("iam", "get_policy", PolicyArn=arn), "Policy.Tags"))
                if VERSION.fullmatch(version := tags.get(VERSION_TAG, "")) and not satisfies(minor, version):
                    text = f"{role} has {arn}, which is for {version}. Its owner must upgrade that to {minor}."
                    yield role.invalid(role.name_option, text)


def _unfit_for_classic(tags: Doc, minor: str) -> Iterator[str]:
    # rosa CLI, pkg/aws/policies.go and pkg/helper/roles/helpers.go
    version = tags.get(VERSION_TAG, "")
    if tags.get("rosa_hcp_policies") == "true":
        yield "is a role for HCP."
    elif tags.get("rosa_managed_policies") != "true" and not (VERSION.fullmatch(version) and satisfies(minor, version)):
        yield f"has {version or 'no version'} in its tag {VERSION_TAG}. Its owner must upgrade it to {minor}."
