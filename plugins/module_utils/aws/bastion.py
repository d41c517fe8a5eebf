"""A host in the VPC that is reached only through Systems Manager, and its instance profile."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from ..core.documents import Doc
from ..core.errors import ServiceError
from ..core.fields import Field, contained, ignored
from ..core.impacts import GIVES_ACCESS, NO_IMPACT, Impacts
from .ec2 import Instance, state_of
from .tags import TAGS, Tagged, to_list, to_map

DISK_GIB = 8

# Not the minimal image, which has no agent.
IMAGE_PARAMETER = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
_NEW = timedelta(hours=1)


class BastionProfile(Tagged):
    kind = "instance profile"
    impacts = Impacts()
    computed = ()
    lag_minutes = 2  # terraform-provider-aws, iam/instance_profile.go
    fields = (
        Field("iam_path", "Path", same=ignored, default="/"),
        Field("roles", same=contained, later=True, impact=NO_IMPACT),
        TAGS,
    )

    def read(self) -> Doc | None:
        found = self.aws.find("iam", "get_instance_profile", InstanceProfileName=self.name)
        if found is None:
            return None
        profile = found["InstanceProfile"]
        return {
            **profile,
            "tags": to_map(profile.get("Tags")),
            "roles": [role["RoleName"] for role in profile["Roles"]],
        }

    def create(self, values: Doc) -> Doc:
        params = {"InstanceProfileName": self.name, "Path": values["iam_path"], "Tags": to_list(values["tags"])}
        self.aws.create("iam", "create_instance_profile", **params)
        return {**self.body(values), "roles": []}

    def update(self, live: Doc, changes: Doc) -> None:
        for role in changes.get("roles", ()):
            # A profile holds one role, so the limit is how a repeat is answered.
            done = ["LimitExceeded"]
            self.aws.change(
                "iam", "add_role_to_instance_profile", done=done, InstanceProfileName=self.name, RoleName=role
            )
        if "tags" in changes:
            self.aws.change("iam", "tag_instance_profile", InstanceProfileName=self.name, Tags=to_list(changes["tags"]))

    def untag(self, live: Doc, tags: Mapping[str, str]) -> None:
        self.aws.change("iam", "untag_instance_profile", InstanceProfileName=self.name, TagKeys=list(tags))

    def delete(self, live: Doc) -> None:
        for role in live["roles"]:
            self.aws.delete("iam", "remove_role_from_instance_profile", InstanceProfileName=self.name, RoleName=role)
        self.aws.delete("iam", "delete_instance_profile", InstanceProfileName=self.name, busy=["DeleteConflict"])


class Bastion(Instance):
    kind = "bastion"
    impacts = GIVES_ACCESS
    summary_options = ("bastion_instance_type",)
    fields = (
        Field("bastion_instance_type", "InstanceType", fixed=True, default="t3.micro"),
        Field("vpc_id", "VpcId", fixed=True),
        Field("subnet_id", "SubnetId", same=ignored),
        Field("security_group_id", same=ignored),
        Field("instance_profile", same=ignored),
        TAGS,
    )

    def remedy(self) -> str:
        return "remove the bastion and make it again"

    def create(self, values: Doc) -> Doc:
        interface = {
            "DeviceIndex": 0,
            "SubnetId": values["subnet_id"],
            "Groups": [values["security_group_id"]],
            "AssociatePublicIpAddress": False,
            "DeleteOnTermination": True,
        }
        disk = {"VolumeType": "gp3", "VolumeSize": DISK_GIB, "Encrypted": True, "DeleteOnTermination": True}
        return self.run_instance(
            values["tags"],
            ImageId=self.aws.read("ssm", "get_parameter", Name=IMAGE_PARAMETER)["Parameter"]["Value"],
            InstanceType=values["bastion_instance_type"],
            NetworkInterfaces=[interface],
            IamInstanceProfile={"Name": values["instance_profile"]},
            MetadataOptions={"HttpTokens": "required", "HttpEndpoint": "enabled"},
            BlockDeviceMappings=[{"DeviceName": "/dev/xvda", "Ebs": disk}],
        )

    def update(self, live: Doc, changes: Doc) -> None:
        self._on_disk("create_tags", live, changes.get("tags", {}))
        super().update(live, changes)

    def untag(self, live: Doc, tags: Mapping[str, str]) -> None:
        self._on_disk("delete_tags", live, tags)  # EC2 leaves one that has another value
        super().untag(live, tags)

    def _on_disk(self, operation: str, live: Doc, tags: Mapping[str, str]) -> None:
        """Tag or untag the root volume. It comes first, since only the instance's tags tell what is left to do."""
        disks = (item for item in live.get("BlockDeviceMappings", ()) if item["DeviceName"] == live["RootDeviceName"])
        if tags and (ids := [disk["Ebs"]["VolumeId"] for disk in disks]):
            try:
                self.aws.change("ec2", operation, Resources=ids, Tags=to_list(tags))
            except ServiceError as error:
                if not error.denied:  # as it is for a volume that has taken the place of ours
                    raise

    def pending(self, live: Doc) -> str | None:
        """Say what a new bastion waits for. One that is stopped, or offline long after its start, holds up no run."""
        if state_of(live) == "pending":
            return "starting"
        if state_of(live) != "running" or datetime.now(UTC) - live["LaunchTime"] > _NEW:
            return None
        only = [{"Key": "InstanceIds", "Values": [live["id"]]}]
        agents = self.aws.items("ssm", "describe_instance_information", "InstanceInformationList", Filters=only)
        if any(agent["PingStatus"] == "Online" for agent in agents):
            return None
        return "its agent is not online; the subnet needs a NAT route, or the ssm and ssmmessages endpoints"
