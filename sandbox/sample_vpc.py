"""Another team's VPC, fit for ROSA, to rehearse a cluster that borrows its network."""

from typing import Any


def create_sample_vpc(ec2: Any, zones: str = "abc") -> dict[str, Any]:
    """Returns its ids, under the names of the variables that take them. `zones` are letters."""
    vpc_id = ec2.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
    ec2.modify_vpc_attribute(VpcId=vpc_id, EnableDnsHostnames={"Value": True})
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc_id)

    def subnets(first: int, tag: str, **target: str) -> list[str]:
        table = ec2.create_route_table(VpcId=vpc_id)["RouteTable"]["RouteTableId"]
        ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", **target)
        ids = []
        for number, zone in enumerate(zones, first):
            place = {"CidrBlock": f"10.1.{number}.0/24", "AvailabilityZone": ec2.meta.region_name + zone}
            ids.append(ec2.create_subnet(VpcId=vpc_id, **place)["Subnet"]["SubnetId"])
            ec2.associate_route_table(RouteTableId=table, SubnetId=ids[-1])
        ec2.create_tags(Resources=ids, Tags=[{"Key": f"kubernetes.io/role/{tag}", "Value": "1"}])
        return ids

    public = subnets(100, "elb", GatewayId=gateway)
    address = ec2.allocate_address(Domain="vpc")["AllocationId"]
    nat = ec2.create_nat_gateway(SubnetId=public[0], AllocationId=address)["NatGateway"]["NatGatewayId"]
    private = subnets(0, "internal-elb", NatGatewayId=nat)
    return {"vpc_id": vpc_id, "private_subnet_ids": private, "public_subnet_ids": public}
