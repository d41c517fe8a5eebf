"""What `site` tells other automation of the network and the cluster."""

from tests.support.runner import SMALL, quiet, site
from tests.support.world import cluster


def test_the_outputs_name_what_aws_and_ocm_have_for_a_vpc_of_ours_and_for_a_borrowed_one(box):
    ec2 = box.client("ec2")
    options = {**SMALL, "private": False, "enable_efs": True, "enable_bastion": True, "vpc_endpoints": ["kms"]}
    planned = site(options, check=True).outputs
    assert [planned["infra_id"], *planned["nat_public_ips"]] == ["(known after apply)"] * 2

    outputs, live = site(options).outputs, cluster(box)
    assert quiet(box, options).outputs == outputs

    def tables(subnet_ids):
        found = ec2.describe_route_tables(Filters=[{"Name": "association.subnet-id", "Values": subnet_ids}])
        return [table["RouteTableId"] for table in found["RouteTables"]]

    [subnet] = ec2.describe_subnets(SubnetIds=outputs["private_subnet_ids"])["Subnets"]
    network = {
        "region": "us-east-1",
        "availability_zones": [subnet["AvailabilityZone"]],
        "vpc_cidr": ec2.describe_vpcs(VpcIds=[outputs["vpc_id"]])["Vpcs"][0]["CidrBlock"],
        "private_route_table_ids": tables(outputs["private_subnet_ids"]),
        "public_route_table_ids": tables(outputs["public_subnet_ids"]),
        "nat_public_ips": [item["PublicIp"] for item in ec2.describe_addresses()["Addresses"]],
    }
    assert all(network.values())
    assert {key: outputs[key] for key in network} == network
    assert (outputs["infra_id"], outputs["external_id"]) == (live["infra_id"], live["external_id"])
    groups = ec2.describe_security_groups(GroupIds=list(outputs["security_group_ids"].values()))["SecurityGroups"]
    purposes = {
        tag["Value"]: group["GroupId"] for group in groups for tag in group["Tags"] if tag["Key"] == "rosette:resource"
    }
    assert outputs["security_group_ids"] == {name: purposes[name] for name in ("endpoints", "bastion", "efs")}

    subnets = {name: outputs[name] for name in ("private_subnet_ids", "public_subnet_ids")}
    guest = site({**SMALL, "private": False, **subnets}, host="guest", check=True).outputs
    assert {key: guest[key] for key in network} == network
