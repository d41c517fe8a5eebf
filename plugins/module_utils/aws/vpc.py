"""A VPC, its subnets and its internet gateway."""

from __future__ import annotations

from ..core.documents import Doc
from ..core.errors import Failure, ServiceError
from ..core.fields import Field
from ..core.impacts import NO_IMPACT, Impacts
from ..core.parallel import each
from .ec2 import LAG_MINUTES, Ec2Resource, Ec2Type, describe, state_of
from .session import Aws
from .tags import TAGS

VPC = Ec2Type("vpc", "describe_vpcs", "Vpcs", "VpcId", "vpc-id")
SUBNET = Ec2Type("subnet", "describe_subnets", "Subnets", "SubnetId", "subnet-id")
GATEWAY = Ec2Type(
    "internet-gateway", "describe_internet_gateways", "InternetGateways", "InternetGatewayId", "internet-gateway-id"
)
INTERFACE = Ec2Type(
    "network-interface",
    "describe_network_interfaces",
    "NetworkInterfaces",
    "NetworkInterfaceId",
    "network-interface-id",
)

DNS_ATTRIBUTES = {"dns_support": "EnableDnsSupport", "dns_hostnames": "EnableDnsHostnames"}
IN_USE = ("DependencyViolation", "InvalidGroup.InUse")


def summary(subnet: Doc) -> Doc:
    """Return a subnet's id, VPC, zone and CIDR, as steps pass them on."""
    return {
        "id": subnet["id"],
        "vpc_id": subnet["VpcId"],
        "zone": subnet["AvailabilityZone"],
        "cidr": subnet["CidrBlock"],
    }


def dns_attributes(aws: Aws, vpc_id: str) -> Doc:
    def read(attribute: str) -> bool:
        answer = aws.read("ec2", "describe_vpc_attribute", VpcId=vpc_id, Attribute=attribute[0].lower() + attribute[1:])
        return bool(answer[attribute]["Value"])

    return dict(zip(DNS_ATTRIBUTES, each(read, DNS_ATTRIBUTES.values()), strict=True))


def delete_when_free(resource: Ec2Resource, operation: str, vpc_id: str, **params: str) -> None:
    """Delete or detach a resource, waiting for dependants that are being deleted. If some stay, name them."""
    try:
        resource.aws.delete("ec2", operation, busy=IN_USE, **params)
    except ServiceError as error:
        if error.code not in IN_USE:
            raise
        blockers = "".join(f"\n  - {blocker}" for blocker in _occupants(resource, vpc_id))
        raise Failure(
            f"{resource} is still in use ({error}). These are in {vpc_id} and are not ours to delete; "
            f"remove them and run the same command again:{blockers}"
        ) from None


def _occupants(resource: Ec2Resource, vpc_id: str) -> list[str]:
    in_vpc = [{"Name": "vpc-id", "Values": [vpc_id]}]
    interfaces = describe(resource.aws, INTERFACE, {"vpc-id": [vpc_id]})
    groups = resource.aws.items("ec2", "describe_security_groups", "SecurityGroups", Filters=in_vpc)
    subnets = [item for item in describe(resource.aws, SUBNET, {"vpc-id": [vpc_id]}) if not resource.owns(item)]
    return [
        *(f"network interface {item['id']} ({item.get('Description') or 'no description'})" for item in interfaces),
        *(
            f"security group {item['GroupId']} ({item['GroupName']})"
            for item in groups
            if item["GroupName"] != "default"
        ),
        *(f"subnet {item['id']}" for item in subnets),
    ]


class Vpc(Ec2Resource):
    kind = "VPC"
    impacts = Impacts()
    summary_options = ("vpc_cidr",)
    type = VPC
    lag_minutes = LAG_MINUTES
    fields: tuple[Field, ...] = (
        Field("vpc_cidr", "CidrBlock", fixed=True),
        Field("dns_support", later=True, impact=NO_IMPACT),
        Field("dns_hostnames", later=True, impact=NO_IMPACT),
        TAGS,
    )

    def values(self, live: Doc) -> Doc:
        wants_dns = "dns_support" in self.wanted
        return super().values({**live, **(dns_attributes(self.aws, live["id"]) if wants_dns else {})})

    def remedy(self) -> str:
        return "build a new cluster with the other one"

    def pending(self, live: Doc) -> str | None:
        return "pending" if state_of(live) == "pending" else None

    def create(self, values: Doc) -> Doc:
        return self.launch("create_vpc", "Vpc", values, CidrBlock=values["vpc_cidr"])

    def update(self, live: Doc, changes: Doc) -> None:
        for option, attribute in DNS_ATTRIBUTES.items():  # one call each: AWS takes no two at once
            if option in changes:
                setting: Doc = {attribute: {"Value": changes[option]}}
                self.aws.change("ec2", "modify_vpc_attribute", VpcId=live["id"], **setting)
        super().update(live, changes)

    def delete(self, live: Doc) -> None:
        delete_when_free(self, "delete_vpc", live["id"], VpcId=live["id"])


class Subnet(Ec2Resource):
    kind = "subnet"
    impacts = Impacts()
    summary_options = ("cidr", "zone")
    type = SUBNET
    stays_when_failed = True
    fields = (
        Field("vpc_id", "VpcId", fixed=True),
        Field("cidr", "CidrBlock", fixed=True),
        Field("zone", "AvailabilityZone", fixed=True),
        TAGS,
    )

    def pending(self, live: Doc) -> str | None:
        if state_of(live).startswith("failed"):
            raise Failure(f"{self} ({live['id']}) is {state_of(live)}. Delete it, and run the same command again.")
        return "pending" if state_of(live) == "pending" else None

    def create(self, values: Doc) -> Doc:
        place = {"VpcId": values["vpc_id"], "CidrBlock": values["cidr"], "AvailabilityZone": values["zone"]}
        return self.launch("create_subnet", "Subnet", values, **place)

    def delete(self, live: Doc) -> None:
        delete_when_free(self, "delete_subnet", live["VpcId"], SubnetId=live["id"])


class InternetGateway(Ec2Resource):
    kind = "internet gateway"
    impacts = Impacts()
    type = GATEWAY
    fields = (Field("vpc_id", later=True, impact=NO_IMPACT), TAGS)

    def values(self, live: Doc) -> Doc:
        return super().values({**live, "vpc_id": next((item["VpcId"] for item in live.get("Attachments", ())), None)})

    def pending(self, live: Doc) -> str | None:
        """Wait as terraform-provider-aws does: a NAT gateway that is made before the attachment shows can fail."""
        is_attached = any(state_of(item) != "attaching" for item in live.get("Attachments", ()))
        return "attaching" if "vpc_id" in self.wanted and not is_attached else None

    def create(self, values: Doc) -> Doc:
        return self.launch("create_internet_gateway", "InternetGateway", values)

    def update(self, live: Doc, changes: Doc) -> None:
        if "vpc_id" in changes:
            ids = {"InternetGatewayId": live["id"], "VpcId": changes["vpc_id"]}
            self.aws.change("ec2", "attach_internet_gateway", done=["Resource.AlreadyAssociated"], **ids)
        super().update(live, changes)

    def delete(self, live: Doc) -> None:
        for attachment in live.get("Attachments", ()):
            vpc_id = attachment["VpcId"]
            delete_when_free(self, "detach_internet_gateway", vpc_id, InternetGatewayId=live["id"], VpcId=vpc_id)
        self.aws.delete("ec2", "delete_internet_gateway", busy=IN_USE, InternetGatewayId=live["id"])
