"""A security group of ours, and its inbound rules."""

from __future__ import annotations

from ipaddress import IPv4Network

from ..core.documents import Doc
from ..core.errors import Uncertain
from ..core.fields import Field, ignored, same_items
from ..core.impacts import REMOVES_ACCESS, Edit, Impacts, Names, access_between
from .ec2 import LAG_MINUTES, Ec2Resource, Ec2Type
from .tags import TAGS
from .vpc import delete_when_free

SECURITY_GROUP = Ec2Type("security-group", "describe_security_groups", "SecurityGroups", "GroupId", "group-id")

_OURS = "rosette"  # the description of the rules that we add


def rule(protocol: str, port: int | str, source: str) -> str:
    """Format a rule as a plan shows it. The port may be a range or "all", and the source a CIDR or a group's id."""
    return f"{protocol} {port} from {source}"


def rules_of(group: Doc, description: str | None = None) -> list[str]:
    """List a group's inbound rules: all, or only those with this description."""
    rules = []
    for permission in group.get("IpPermissions", ()):
        protocol, low, high = permission["IpProtocol"], permission.get("FromPort"), permission.get("ToPort")
        port = "all" if protocol == "-1" or low == -1 else low if low == high else f"{low}-{high}"
        origins = [*permission.get("IpRanges", ()), *permission.get("UserIdGroupPairs", ())]
        sources = [
            item.get("CidrIp") or item["GroupId"] for item in origins if description in (None, item.get("Description"))
        ]
        rules += [rule("all" if protocol == "-1" else protocol, port, source) for source in sources]
    return sorted(rules)


def _permission(text: str, **more: str) -> Doc:
    protocol, port, _word, source = text.split(" ", 3)
    low, _dash, high = port.partition("-")
    ports = {"FromPort": -1, "ToPort": -1} if port == "all" else {"FromPort": int(low), "ToPort": int(high or low)}
    origin = (
        {"UserIdGroupPairs": [{"GroupId": source, **more}]}
        if source.startswith("sg-")
        else {"IpRanges": [{"CidrIp": source, **more}]}
    )
    return {"IpProtocol": "-1", **origin} if protocol == "all" else {"IpProtocol": protocol, **ports, **origin}


def _includes(wide: str, narrow: str) -> bool:
    """Tell whether one rule lets in all that another does."""
    (ports, source), (other_ports, other) = wide.split(" from "), narrow.split(" from ")
    if ports not in (other_ports, "all all"):
        return False
    try:
        return IPv4Network(other, strict=False).subnet_of(IPv4Network(source, strict=False))
    except ValueError:  # a group, or a range that is not known yet
        return source == other


def _rules_edit(edit: Edit) -> Names:
    return access_between(edit.before or (), edit.after, _includes)


class SecurityGroup(Ec2Resource):
    kind = "security group"
    impacts = Impacts(delete=REMOVES_ACCESS)  # a new one lets nobody in until something has it
    summary_options = ("ingress",)
    type = SECURITY_GROUP
    lag_minutes = LAG_MINUTES
    fields = (
        Field("vpc_id", "VpcId", fixed=True),
        Field("description", "Description", same=ignored),
        Field("ingress", same=same_items, later=True, impact=_rules_edit),
        TAGS,
    )

    def values(self, live: Doc) -> Doc:
        return super().values({**live, "ingress": self.rules(live)})

    def rules(self, live: Doc) -> list[str]:
        return rules_of(live)

    def create(self, values: Doc) -> Doc:
        name = f"rosette-{self.name}" if self.name.startswith("sg-") else self.name  # EC2 keeps that start for ids
        params = {"GroupName": name, "Description": values["description"], "VpcId": values["vpc_id"]}
        return {**self.launch("create_security_group", None, values, **params), **params}

    def update(self, live: Doc, changes: Doc) -> None:
        if "ingress" in changes:
            wanted, present = set(changes["ingress"]), set(self.rules(live))
            if added := [_permission(text, Description=_OURS) for text in sorted(wanted - present)]:
                params: Doc = {"GroupId": live["id"], "IpPermissions": added}
                done = ["InvalidPermission.Duplicate"]
                self._require_all(
                    added, self.aws.change("ec2", "authorize_security_group_ingress", done=done, **params)
                )
            if dropped := [_permission(text) for text in sorted(present - wanted)]:
                params = {"GroupId": live["id"], "IpPermissions": dropped}
                self._require_all(dropped, self.aws.delete("ec2", "revoke_security_group_ingress", **params))
        super().update(live, changes)

    def _require_all(self, batch: list[Doc], answer: Doc) -> None:
        """Have the group read again if EC2 refused a batch. It takes none of it if one rule is already as wanted."""
        if not answer and len(batch) > 1:
            raise Uncertain(f"The rules of {self} are not as AWS lists them. Run the same command again.")

    def delete(self, live: Doc) -> None:
        delete_when_free(self, "delete_security_group", live["VpcId"], GroupId=live["id"])


class SharedGroup(SecurityGroup):
    """A security group that others may add rules to. Their rules are not drift, and stay."""

    def rules(self, live: Doc) -> list[str]:
        return sorted(
            {*rules_of(live, _OURS), *(text for text in rules_of(live) if text in self.wanted.get("ingress", ()))}
        )
