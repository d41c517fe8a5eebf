"""EC2's settings for a whole account."""

from typing import Any

from ..call import Call
from .registry import rule


@rule("ec2", "DescribeVpcBlockPublicAccessOptions")
def vpc_block(call: Call) -> dict[str, Any]:
    place = {"AwsAccountId": call.account, "AwsRegion": call.region, "ManagedBy": "account"}
    return {"VpcBlockPublicAccessOptions": {**place, "InternetGatewayBlockMode": call.state.settings.vpc_block_mode}}


@rule("ec2", "GetAllowedImagesSettings")
def allowed_images(call: Call) -> dict[str, Any]:
    return {"State": call.state.settings.allowed_images, "ManagedBy": "account"}


@rule("ec2", "GetEbsDefaultKmsKeyId")
def default_volume_key(call: Call) -> dict[str, Any]:
    return {"KmsKeyId": call.state.settings.default_volume_key}
