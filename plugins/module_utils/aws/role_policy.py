"""An inline policy that one feature puts on another's role."""

from __future__ import annotations

import json

from ..core.documents import Doc, Options, dig
from ..core.fields import Field
from ..core.impacts import GIVES_ACCESS
from ..core.resource import Resource
from .policy import same_policy
from .policy_impacts import policy_edit
from .session import Aws


class RolePolicy(Resource):
    """It takes no mark, so give it only a role that has ours."""

    kind = "inline policy"
    impacts = GIVES_ACCESS
    computed = ()
    lag_minutes = 2  # terraform-provider-aws, iam/role_policy.go
    fields = (Field("document", "PolicyDocument", same=same_policy, impact=policy_edit),)

    def __init__(self, aws: Aws, role: str, policy: str, wanted: Options | None = None) -> None:
        super().__init__(f"{role} {policy}", wanted)
        self.aws, self._names = aws, Doc(RoleName=role, PolicyName=policy)

    def read(self) -> Doc | None:
        found = dig(self.aws.find("iam", "get_role_policy", **self._names), "PolicyDocument")
        return {"PolicyDocument": found} if found else None

    def create(self, values: Doc) -> Doc:
        return self.update({}, values)

    def update(self, live: Doc, changes: Doc) -> Doc:
        self.aws.change("iam", "put_role_policy", PolicyDocument=json.dumps(changes["document"]), **self._names)
        return self.body(changes)

    def delete(self, live: Doc) -> None:
        self.aws.delete("iam", "delete_role_policy", **self._names)
