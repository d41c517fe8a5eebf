"""What GovCloud lacks or forces."""

from tests.support import world
from tests.support.rejections.case import CLI_CREATE, Case, Cluster, Request, create, edit, sent
from tests.support.runner import SMALL

_REGION = "us-gov-west-1"
_ROLE = "arn:aws-us-gov:iam::123456789012:role/"


def _subnets(stage):
    return world.foreign_vpc(stage.box, "a", _REGION)["private_subnet_ids"]


GOV = Cluster(
    "government", {**SMALL, "multi_az": None, "region": _REGION, "private": True, "private_subnet_ids": _subnets}
)

_SHARED = {
    "route53_role_arn": f"{_ROLE}zones",
    "vpc_endpoint_role_arn": f"{_ROLE}endpoint",
    "ingress_private_hosted_zone_id": "Z1234",
    "internal_communication_private_hosted_zone_id": "Z5678",
}
_FORWARD = Request(
    "POST control_plane/log_forwarders", {"s3.bucket_name": "logs", "groups": [{"id": "api"}]}, "GovCloud"
)
_FORWARDING, _FORWARDERS = "enable_control_plane_log_forwarding", "rosa CLI, cmd/create/logforwarder/cmd.go"

CASES = [
    Case("AutoNode", "rosa CLI, cmd/edit/cluster/cmd.go", GOV.new, {"enable_autonode": True}, "enable_autonode", "true",
         edit({"auto_node.mode": "enabled"}, "GovCloud"), step="autonode"),
    Case("log forwarding", _FORWARDERS, GOV.new, {_FORWARDING: True}, _FORWARDING, "true", _FORWARD),
    Case("log forwarding with a principal", _FORWARDERS, GOV, {_FORWARDING: True, "control_plane_log_principal_arn": f"{_ROLE}logs"},
         _FORWARDING, "GovCloud", _FORWARD, step="log_forwarder"),
    Case("a shared VPC", CLI_CREATE, GOV.new, {"shared_vpc": _SHARED, "base_dns_domain": "no.example"}, "shared_vpc.route53_role_arn", "role/zones",
         create({"aws.vpc_endpoint_role_arn": _SHARED["vpc_endpoint_role_arn"]}, "GovCloud")),
    sent("a public API", CLI_CREATE, GOV.new, "private", False, "api.listening", "internal API", says="false", wire="external"),
]  # fmt: skip
