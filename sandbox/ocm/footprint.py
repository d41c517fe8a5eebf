"""What ROSA makes in the customer's VPC, and what it leaves there after an uninstall."""

from dataclasses import dataclass

from .cloud import Account
from .documents import Doc, new_id


@dataclass
class Footprint:
    # The VPC's owner, which for a shared VPC is not the cluster's account.
    owner: Account
    vpc: str
    subnet_ids: list[str]
    private_subnets: dict[str, str]  # by zone
    cluster_id: str = ""
    infra_id: str = ""  # the same on HCP
    router_group: str = ""
    default_group: str = ""
    endpoint: str = ""
    interface: str = ""

    def _tags(self, resource_type: str, name: str) -> list[Doc]:
        tags = {
            "Name": name,
            "red-hat-managed": "true",
            "red-hat-clustertype": "rosa",
            "api.openshift.com/id": self.cluster_id,
            f"kubernetes.io/cluster/{self.cluster_id}": "owned",
        }
        return [{"ResourceType": resource_type, "Tags": [{"Key": key, "Value": value} for key, value in tags.items()]}]

    def _create_group(self, suffix: str) -> str:
        name = f"{self.cluster_id}-{suffix}"
        group = self.owner.client("ec2").create_security_group(
            GroupName=name, Description=name, VpcId=self.vpc, TagSpecifications=self._tags("security-group", name)
        )
        return str(group["GroupId"])

    def tag_subnets(self) -> None:
        tag = {"Key": f"kubernetes.io/cluster/{self.infra_id}", "Value": "shared"}
        self.owner.client("ec2").create_tags(Resources=self.subnet_ids, Tags=[tag])

    def create_endpoint(self) -> None:
        self.router_group = self._create_group("vpce-private-router")
        self.endpoint = self.owner.client("ec2").create_vpc_endpoint(
            VpcEndpointType="Interface",
            VpcId=self.vpc,
            ServiceName=f"com.amazonaws.vpce.{self.owner.region}.vpce-svc-{new_id(17)}",
            SubnetIds=list(self.private_subnets.values()),
            SecurityGroupIds=[self.router_group],
            TagSpecifications=self._tags("vpc-endpoint", f"{self.cluster_id}-private-router"),
        )["VpcEndpoint"]["VpcEndpointId"]

    def create_default_group(self) -> None:
        self.default_group = self._create_group("default-sg")

    def remove_endpoint(self) -> None:
        """Leave one interface on the router group, as the real endpoint's outlast it."""
        ec2 = self.owner.client("ec2")
        ec2.delete_vpc_endpoints(VpcEndpointIds=[self.endpoint])
        self.interface = ec2.create_network_interface(
            SubnetId=next(iter(self.private_subnets.values())),
            Groups=[self.router_group],
            Description=f"VPC Endpoint Interface {self.endpoint}",
        )["NetworkInterface"]["NetworkInterfaceId"]

    def release_interface(self) -> None:
        self.owner.client("ec2").delete_network_interface(NetworkInterfaceId=self.interface)
