"""Instances: what a launch needs, what termination frees, and the Systems Manager agent."""

from typing import Any

from werkzeug import Response

from ..call import Call, Refused
from .registry import check, rule
from .visibility import is_hidden


@check("ec2", "RunInstances")
def image_and_profile_exist(call: Call) -> None:
    image = call.params.get("ImageId")
    if image and not image.startswith("resolve:ssm:") and image not in call.ec2.amis:
        raise Refused("InvalidAMIID.NotFound", f"The image id '[{image}]' does not exist")
    for name in call.params.get("IamInstanceProfile", {}).values():
        known = any(name in (profile.name, profile.arn) for profile in call.backend("iam").instance_profiles.values())
        if not known or is_hidden(call, "CreateInstanceProfile", name):
            raise Refused("InvalidParameterValue", f"Value ({name}) is invalid. Invalid IAM Instance Profile name")


@rule("ec2", "RunInstances")
def interfaces_go_with_the_instance(call: Call) -> Response:
    before = set(call.ec2.enis)
    response = call.proceed()
    kept = any(spec.get("DeleteOnTermination") is False for spec in call.params.get("NetworkInterfaces", []))
    for name in call.ec2.enis.keys() - before:
        call.ec2.enis[name].delete_on_termination = not kept
    return response


@rule("ssm", "DescribeInstanceInformation")
def agents(call: Call) -> dict[str, Any]:
    """An agent is online when its instance runs with a profile."""
    wanted = next((item["Values"] for item in call.params.get("Filters", []) if item["Key"] == "InstanceIds"), None)
    for legacy in call.params.get("InstanceInformationFilterList", []):
        if legacy["key"] == "InstanceIds":
            wanted = legacy["valueSet"]
    online = [
        {"InstanceId": instance.id, "PingStatus": "Online", "PlatformType": "Linux", "ResourceType": "EC2Instance"}
        for instance in call.ec2.all_instances()
        if instance.state == "running" and instance.id in call.ec2.iam_instance_profile_associations
        if wanted is None or instance.id in wanted
    ]
    return {"InstanceInformationList": online}
