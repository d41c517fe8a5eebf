from tests.support.runner import SMALL, quiet, refused, site
from tests.support.world import foreign_vpc


def test_a_borrowed_vpc_is_checked_in_full_and_each_lack_says_what_to_add(box):
    ec2, network = box.client("ec2"), foreign_vpc(box)
    private, public = network["private_subnet_ids"], network["public_subnet_ids"]
    ec2.modify_vpc_attribute(VpcId=network["vpc_id"], EnableDnsHostnames={"Value": False})
    options = {
        **SMALL,
        "private_subnet_ids": [*private[:2], public[1]],
        "machine_cidr": "10.1.0.0/20",
    }

    error = refused(box, options)
    for lack in (
        "Turn on EnableDnsHostnames",
        f"{public[1]} has a route to an internet gateway, so it belongs in rosa_public_subnet_ids",
        "Give one private subnet in us-east-1b, not 2",
        "(10.1.101.0/24) is outside 10.1.0.0/20",
    ):
        assert lack in error


def test_quotas_count_what_is_already_in_use(box):
    for _ in range(3):
        box.client("ec2").allocate_address(Domain="vpc")
    box.aws.settings.quotas["L-1216C47A"] = 8
    error = refused(box, {**SMALL, "multi_az": True})
    assert "needs 3 more Elastic IPs, but 3 of 5 are in use" in error
    assert "needs 12 more on-demand vCPUs" in error

    box.faults.add("deny", lambda request: request.service == "service-quotas", times=None)
    assert "Not checked: the quota of Elastic IPs" in site({**SMALL, "multi_az": True}, check=True).report


def test_nat_gateways_endpoints_flow_logs_and_routes_are_changed_in_place(box):
    ec2, three = box.client("ec2"), {**SMALL, "multi_az": True}
    for bucket in ("flows-a", "flows-b"):
        box.client("s3").create_bucket(Bucket=bucket)
    assert "bucket nowhere does not exist" in refused(box, {**three, "flow_log_s3_bucket": "nowhere"})
    assert "no endpoint service" in refused(box, {**three, "vpc_endpoints": ["nonesuch"]})
    site({**three, "vpc_endpoints": ["kms"], "flow_log_s3_bucket": "flows-a"})

    edit = site({**three, "single_nat_gateway": True, "flow_log_s3_bucket": "flows-b"})
    assert [log["LogDestination"] for log in ec2.describe_flow_logs()["FlowLogs"]] == ["arn:aws:s3:::flows-b"]
    assert len(ec2.describe_addresses()["Addresses"]) == 1
    assert edit.changes.index("update route table demo-private-us-east-1c") < edit.changes.index(
        "delete NAT gateway demo-nat-us-east-1c"
    )
    assert "VPC endpoint demo-endpoint-kms" in quiet(box, three).outcome.undeclared

    [table] = ec2.describe_route_tables(Filters=[{"Name": "tag:Name", "Values": ["demo-private-us-east-1b"]}])[
        "RouteTables"
    ]
    ec2.delete_route(RouteTableId=table["RouteTableId"], DestinationCidrBlock="0.0.0.0/0")
    ec2.disassociate_route_table(AssociationId=table["Associations"][0]["RouteTableAssociationId"])
    assert site(three).changes == ["update route table demo-private-us-east-1b"]
    quiet(box, three)


def test_zero_egress_gets_the_endpoints_that_its_features_need_and_no_gateway(box):
    plan = site(
        {**SMALL, "zero_egress": True, "enable_efs": True, "enable_secrets_manager_iam": True}, check=True
    ).outcome.changes
    endpoints = {change.name.removeprefix("demo-endpoint-") for change in plan if change.kind == "VPC endpoint"}
    assert endpoints == {"s3", "sts", "ecr.api", "ecr.dkr", "elasticfilesystem", "secretsmanager"}
    assert not {"internet gateway", "NAT gateway"} & {change.kind for change in plan}
