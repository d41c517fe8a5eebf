"""An IAM role, with the policies that we attach to it. Those that others attached are left alone."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ..core.documents import Doc, Options, dig
from ..core.fields import Field, contained
from ..core.impacts import REMOVES_ACCESS, WIDENS_ACCESS, Edit, Impacts, Names, restricting
from ..core.parallel import together
from ..core.problems import Problem, invalid
from ..core.resource import IfForeign
from .policy import principals, same_policy
from .policy_impacts import between_policies, policy_edit
from .tags import TAGS, InIam, to_list, to_map

MAX_NAME = 64
INLINE_POLICY = "rosette"  # the name of a workload role's


def role_name(arn: str) -> str:
    return arn.rsplit("/", 1)[-1]


def role_path(arn: str) -> str:
    return arn.split(":role", 1)[-1].removesuffix(role_name(arn))


def _covering(principal: str) -> set[str]:
    """Return what a trust policy may name to let this principal in. A role is also let in by its whole account."""
    return {principal, principal.split(":")[4], "*"} if ":role/" in principal else {principal}


def _same_inline(wanted: Doc, live: Doc | None) -> bool:
    return all(same_policy(policy, (live or {}).get(name)) for name, policy in wanted.items())


def _inline_edit(edit: Edit) -> Names:
    old = edit.before or {}
    return [impact for name, policy in edit.after.items() for impact in between_policies(old.get(name), policy)]


class Role(InIam):
    """An IAM role. `inline_policies` maps names to documents. An empty document removes that policy."""

    kind = "IAM role"
    impacts = Impacts(delete=REMOVES_ACCESS)
    computed = ()
    agreed_fields: tuple[str, ...] = ("iam_path", "trust")
    boundary_option = "permissions_boundary"
    given_arn: str | None = None
    create_switch = ""  # the option that borrows it by being false
    lists_policies = True  # false saves a call where no managed policy is wanted, and leaves `policies` empty
    _ahead: tuple[Doc | None, ...] = ()
    fields: tuple[Field, ...] = (
        Field("iam_path", "Path", fixed=True, default="/"),
        Field("trust", "AssumeRolePolicyDocument", same=same_policy, impact=policy_edit),
        Field("permissions_boundary", "PermissionsBoundary.PermissionsBoundaryArn", impact=restricting),
        Field("policies", same=contained, later=True, impact=WIDENS_ACCESS),
        Field("inline_policies", same=_same_inline, later=True, impact=_inline_edit),
        TAGS,
    )

    def borrow(self, arn: str | None, option: str) -> None:
        """Use a role that the user gave: by ARN, or else by the name that we would have chosen."""
        self.name = role_name(arn) if arn else self.name
        self.given_arn, self.name_option, self.if_foreign = arn, option, IfForeign.REQUIRE

    def is_lent(self, document: Doc) -> bool:
        """Tell whether what `Run.ensure` returned is a role that exists and that we do not manage."""
        if "RoleId" not in document or self.is_claimed(document):
            return False
        return self.if_foreign is IfForeign.REQUIRE or not self.owns(document)

    def read_ahead(self) -> Doc | None:
        """Read it, and keep the answer for the next `read`."""
        self._ahead = (self.read(),)
        return self._ahead[0]

    def read(self) -> Doc | None:
        if ahead := self._ahead:
            self._ahead = ()
            return ahead[0]
        found = self.aws.find("iam", "get_role", RoleName=self.name)
        if found is None:
            return None
        names = list(self.wanted.get("inline_policies", {}))
        attached, *documents = together(
            self.attached if self.lists_policies else list, *(lambda name=name: self._inline(name) for name in names)
        )
        inline = {name: policy for name, policy in zip(names, documents, strict=True) if policy}
        return {
            **found["Role"],
            "Arn": self._arn_of(found["Role"]),
            "tags": to_map(found["Role"].get("Tags")),
            "policies": attached,
            "inline_policies": inline,
        }

    def predict(self, live: Doc | None, changes: Options) -> Doc:
        arn = self.aws.arn("iam", f"role{changes.get('iam_path', '/')}{self.name}", regional=False)
        return {"Arn": self.given_arn or arn, **super().predict(live, changes)}

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        boundary = changes.get("permissions_boundary")
        if boundary and self.aws.find("iam", "get_policy", PolicyArn=boundary) is None:
            yield invalid(self.boundary_option, f"policy {boundary} does not exist.")
        keys = Counter(key.lower() for key in self.wanted["tags"]) if "tags" in changes else {}
        for key in (key for key, count in keys.items() if count > 1):
            yield invalid("tags", f"names {key} twice, since IAM ignores letter case in a key.")

    def absence(self) -> str:
        if not self.create_switch:
            return super().absence()
        return f"{super().absence()} To have it made, set {self.variable(self.create_switch)} to true."

    def missing(self, live: Doc) -> Iterable[str]:
        if self.given_arn and self.given_arn != live["Arn"]:
            yield f"Its ARN in this account is {live['Arn']}: correct {self.variable(self.name_option)}."
        if self.wanted.get("trust"):
            trusted = principals(live["AssumeRolePolicyDocument"])
            missing = (name for name in principals(self.wanted["trust"]) if not trusted & _covering(name))
            yield from (f"Its trust policy must allow {name}." for name in sorted(missing))
        # The rosa CLI demands ROSA's own policies, in pkg/aws/policies.go. Other rights may come another way.
        demanded = [arn for arn in self.wanted.get("policies", ()) if re.search(r":aws:policy/(.*/)?ROSA", arn)]
        yield from (f"Attach {arn} to it." for arn in demanded if arn not in live["policies"])

    def remedy(self) -> str:
        return "build a new cluster with the other one"

    def create(self, values: Doc) -> Doc:
        boundary = {"PermissionsBoundary": values["permissions_boundary"]} if values.get("permissions_boundary") else {}
        created = self.aws.create(
            "iam",
            "create_role",
            RoleName=self.name,
            Path=values["iam_path"],
            AssumeRolePolicyDocument=json.dumps(values["trust"]),
            Tags=to_list(values["tags"]),
            **boundary,
        )
        return {**self.body(values), "Arn": self._arn_of(created["Role"]), "policies": [], "inline_policies": {}}

    def update(self, live: Doc, changes: Doc) -> None:
        if "trust" in changes:
            self._change("update_assume_role_policy", PolicyDocument=json.dumps(changes["trust"]))
        if changes.get("permissions_boundary"):
            self._change("put_role_permissions_boundary", PermissionsBoundary=changes["permissions_boundary"])
        elif "permissions_boundary" in changes:
            self._delete("delete_role_permissions_boundary")
        for arn in changes.get("policies", ()):
            if arn not in live["policies"]:
                self._change("attach_role_policy", PolicyArn=arn)
        for name, policy in changes.get("inline_policies", {}).items():
            if same_policy(policy, live["inline_policies"].get(name)):
                continue
            if policy:
                self._change("put_role_policy", PolicyName=name, PolicyDocument=json.dumps(policy))
            else:
                self._delete("delete_role_policy", PolicyName=name)
        if "tags" in changes:
            self._change("tag_role", Tags=to_list(changes["tags"]))

    def untag(self, live: Doc, tags: Mapping[str, str]) -> None:
        self.aws.change("iam", "untag_role", RoleName=self.name, TagKeys=list(tags))

    def delete(self, live: Doc) -> None:
        # ROSA can leak the instance profiles that it makes for the worker role.
        for profile in self.aws.find_items(
            "iam", "list_instance_profiles_for_role", "InstanceProfiles", RoleName=self.name
        ):
            self._delete("remove_role_from_instance_profile", InstanceProfileName=profile["InstanceProfileName"])
        for arn in live["policies"]:
            self._delete("detach_role_policy", PolicyArn=arn)
        for name in self.aws.find_items("iam", "list_role_policies", "PolicyNames", RoleName=self.name):
            self._delete("delete_role_policy", PolicyName=name)
        self.aws.delete("iam", "delete_role", RoleName=self.name, busy=["DeleteConflict"])

    def attached(self) -> list[str]:
        found = self.aws.find_items("iam", "list_attached_role_policies", "AttachedPolicies", RoleName=self.name)
        return [policy["PolicyArn"] for policy in found]

    def _arn_of(self, role: Doc) -> str:
        """Return its ARN. For a new role IAM may answer with the unique id: terraform-provider-aws, iam/role.go."""
        if role["Arn"].startswith("arn:"):
            return str(role["Arn"])
        return self.aws.arn("iam", f"role{role['Path']}{role['RoleName']}", regional=False)

    def _inline(self, name: str) -> Doc | None:
        policy: Doc | None = dig(
            self.aws.find("iam", "get_role_policy", RoleName=self.name, PolicyName=name), "PolicyDocument"
        )
        return policy

    def _change(self, operation: str, **params: str | list[Doc]) -> None:
        self.aws.change("iam", operation, done=(), RoleName=self.name, **params)

    def _delete(self, operation: str, **params: str) -> None:
        self.aws.delete("iam", operation, busy=(), RoleName=self.name, **params)
