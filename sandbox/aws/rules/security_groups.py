"""The names that a security group cannot have."""

from ..call import Call, Refused
from .registry import check


@check("ec2", "CreateSecurityGroup")
def name_is_no_id(call: Call) -> None:
    if call.params["GroupName"].startswith("sg-"):
        raise Refused("InvalidParameterValue", "Group names may not be in the format sg-*")
