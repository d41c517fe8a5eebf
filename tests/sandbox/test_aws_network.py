"""What the sandbox's EC2 refuses, delays and remembers where moto would not."""

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

IMAGE_PARAMETER = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
FOREVER = 3600


@pytest.fixture
def box(running):
    running.reset()
    running.aws.settings.pending_seconds = 0
    return running


@pytest.fixture(scope="module")
def connect(running):
    session = boto3.Session("sandbox", "sandbox", region_name="us-east-1")
    config = Config(retries={"total_max_attempts": 1}, proxies={})
    return lambda service: session.client(service, endpoint_url=running.env["AWS_ENDPOINT_URL"], config=config)


@pytest.fixture(scope="module")
def clients(connect):
    return connect("ec2"), connect("efs")


class Network:
    def __init__(self, box, ec2, efs):
        self.box, self.ec2, self.efs = box, ec2, efs
        self.vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        ec2.modify_vpc_attribute(VpcId=self.vpc, EnableDnsHostnames={"Value": True})
        self.subnet = ec2.create_subnet(VpcId=self.vpc, CidrBlock="10.0.0.0/24")["Subnet"]["SubnetId"]
        self.group = ec2.create_security_group(VpcId=self.vpc, GroupName="a", Description="a")["GroupId"]

    def nat(self, **extra):
        self.address = extra.pop("AllocationId", None) or self.ec2.allocate_address()["AllocationId"]
        return self.ec2.create_nat_gateway(SubnetId=self.subnet, AllocationId=self.address, **extra)["NatGateway"]

    def endpoint(self, service="sts", **extra):
        return self.ec2.create_vpc_endpoint(
            VpcId=self.vpc,
            ServiceName=f"com.amazonaws.us-east-1.{service}",
            VpcEndpointType="Interface",
            SubnetIds=[self.subnet],
            SecurityGroupIds=[self.group],
            **extra,
        )["VpcEndpoint"]

    def instance(self, **extra):
        image = self.box.client("ssm").get_parameter(Name=IMAGE_PARAMETER)["Parameter"]["Value"]
        return self.ec2.run_instances(
            ImageId=image, MinCount=1, MaxCount=1, SubnetId=self.subnet, SecurityGroupIds=[self.group], **extra
        )["Instances"][0]

    def mount_target(self):
        name = self.box.client("efs").create_file_system()["FileSystemId"]
        return self.efs.create_mount_target(FileSystemId=name, SubnetId=self.subnet, SecurityGroups=[self.group])

    def occupy(self, kind):
        """Create something in the subnet and the group, and return what deletes it."""
        if kind == "endpoint":
            name = self.endpoint()["VpcEndpointId"]
            return lambda: self.ec2.delete_vpc_endpoints(VpcEndpointIds=[name])
        if kind == "instance":
            name = self.instance()["InstanceId"]
            return lambda: self.ec2.terminate_instances(InstanceIds=[name])
        if kind == "mount target":
            name = self.mount_target()["MountTargetId"]
            return lambda: self.efs.delete_mount_target(MountTargetId=name)
        interface = self.ec2.create_network_interface(SubnetId=self.subnet, Groups=[self.group])["NetworkInterface"]
        return lambda: self.ec2.delete_network_interface(NetworkInterfaceId=interface["NetworkInterfaceId"])


@pytest.fixture
def net(box, clients):
    return Network(box, *clients)


@pytest.fixture
def ec2(box, clients):
    return clients[0]


def refused(code):
    return pytest.raises(ClientError, match=rf"\({code}\)")


def tagged(kind, value):
    return [{"ResourceType": kind, "Tags": [{"Key": "owner", "Value": value}]}]


@pytest.mark.parametrize("kind", ["endpoint", "instance", "mount target", "interface"])
def test_subnet_and_group_are_held_until_their_user_is_gone(net, ec2, kind):
    remove = net.occupy(kind)
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=net.subnet)
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=net.group)
    remove()
    ec2.delete_subnet(SubnetId=net.subnet)
    ec2.delete_security_group(GroupId=net.group)


def test_group_is_held_by_another_groups_rule_but_not_by_its_own(net, ec2):
    other = ec2.create_security_group(VpcId=net.vpc, GroupName="b", Description="b")["GroupId"]
    pairs = [{"GroupId": net.group}, {"GroupId": other}]
    ec2.authorize_security_group_ingress(GroupId=other, IpPermissions=[{"IpProtocol": "-1", "UserIdGroupPairs": pairs}])
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=net.group)
    ec2.delete_security_group(GroupId=other)
    ec2.delete_security_group(GroupId=net.group)


def test_there_is_no_default_vpc_for_a_group(ec2):
    with refused("VPCIdNotSpecified"):
        ec2.create_security_group(GroupName="a", Description="a")
    with refused("InvalidGroup.NotFound"):
        ec2.authorize_security_group_ingress(GroupId="sg-12345678", IpProtocol="-1", CidrIp="10.0.0.0/8")


@pytest.mark.parametrize("kind", ["group", "gateway", "endpoint"])
def test_vpc_is_held_by(ec2, kind):
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    if kind == "group":
        ec2.create_security_group(VpcId=vpc, GroupName="a", Description="a")
    elif kind == "gateway":
        gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    else:
        ec2.create_vpc_endpoint(VpcId=vpc, ServiceName="com.amazonaws.us-east-1.s3")
    with refused("DependencyViolation"):
        ec2.delete_vpc(VpcId=vpc)


def test_nat_gateway_holds_subnet_address_and_gateway_until_deleted(box, clients):
    empty = box.snapshot()
    net = Network(box, *clients)
    ec2 = net.ec2
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=net.vpc)
    box.aws.settings.pending_seconds = FOREVER
    nat = net.nat()["NatGatewayId"]
    assert ec2.describe_nat_gateways()["NatGateways"][0]["State"] == "pending"
    ec2.delete_nat_gateway(NatGatewayId=nat)
    assert ec2.describe_nat_gateways()["NatGateways"][0]["State"] == "deleting"
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=net.subnet)
    with refused("DependencyViolation"):
        ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=net.vpc)
    with refused("InvalidIPAddress.InUse"):
        ec2.release_address(AllocationId=net.address)

    box.aws.settings.pending_seconds = 0
    assert ec2.describe_nat_gateways()["NatGateways"][0]["State"] == "deleted"
    ec2.release_address(AllocationId=net.address)
    ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=net.vpc)
    ec2.delete_internet_gateway(InternetGatewayId=gateway)
    ec2.delete_subnet(SubnetId=net.subnet)
    ec2.delete_security_group(GroupId=net.group)
    ec2.delete_vpc(VpcId=net.vpc)
    assert box.snapshot() == empty


def test_route_to_a_deleted_nat_gateway_is_a_black_hole_and_cannot_be_made(net, ec2):
    table = ec2.create_route_table(VpcId=net.vpc)["RouteTable"]["RouteTableId"]
    ec2.associate_route_table(RouteTableId=table, SubnetId=net.subnet)
    nat = net.nat()["NatGatewayId"]
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", NatGatewayId=nat)
    (before,) = ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"]
    ec2.delete_nat_gateway(NatGatewayId=nat)
    before["Routes"][1]["State"] = "blackhole"
    assert ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"] == [before]
    with refused("InvalidNatGatewayID.NotFound"):
        ec2.create_route(RouteTableId=table, DestinationCidrBlock="192.0.2.0/24", NatGatewayId=nat)


def test_subnet_takes_one_route_table(net, ec2):
    first, second = (ec2.create_route_table(VpcId=net.vpc)["RouteTable"]["RouteTableId"] for _ in range(2))
    ec2.associate_route_table(RouteTableId=first, SubnetId=net.subnet)
    with refused("Resource.AlreadyAssociated"):
        ec2.associate_route_table(RouteTableId=second, SubnetId=net.subnet)


def test_nat_gateways_and_endpoints_are_filtered_by_tag_and_vpc(net, ec2):
    nat = net.nat(TagSpecifications=tagged("natgateway", "us"))
    net.nat(TagSpecifications=tagged("natgateway", "them"))
    endpoint = net.endpoint(TagSpecifications=tagged("vpc-endpoint", "us"))
    net.endpoint("kms")
    ours = [{"Name": "tag:owner", "Values": ["us"]}, {"Name": "vpc-id", "Values": [net.vpc]}]
    assert ec2.describe_nat_gateways(Filters=ours)["NatGateways"] == [nat | {"State": "available"}]
    assert ec2.describe_vpc_endpoints(Filters=ours)["VpcEndpoints"] == [endpoint | {"State": "available"}]
    assert (nat["State"], endpoint["State"]) == ("pending", "pending")
    assert nat["Tags"] == endpoint["Tags"] == [{"Key": "owner", "Value": "us"}]
    assert ec2.describe_vpc_endpoints(Filters=[{"Name": "vpc-id", "Values": ["vpc-0"]}])["VpcEndpoints"] == []


def test_one_endpoint_per_service_may_have_private_dns(net, ec2):
    first = net.endpoint(PrivateDnsEnabled=True)["VpcEndpointId"]
    with refused("InvalidParameter"):
        net.endpoint(PrivateDnsEnabled=True)
    ec2.modify_vpc_endpoint(VpcEndpointId=first, PrivateDnsEnabled=False)
    assert net.endpoint(PrivateDnsEnabled=True)["PrivateDnsEnabled"] is True
    with refused("InvalidServiceName"):
        net.endpoint("nonesuch")


def test_gateway_endpoint_keeps_a_route_in_each_of_its_tables(net, ec2):
    first, second = (ec2.create_route_table(VpcId=net.vpc)["RouteTable"]["RouteTableId"] for _ in range(2))
    endpoint = ec2.create_vpc_endpoint(VpcId=net.vpc, ServiceName="com.amazonaws.us-east-1.s3", RouteTableIds=[first])
    name = endpoint["VpcEndpoint"]["VpcEndpointId"]
    ec2.modify_vpc_endpoint(VpcEndpointId=name, AddRouteTableIds=[second], RemoveRouteTableIds=[first])
    tables = ec2.describe_route_tables()["RouteTables"]
    assert [t["RouteTableId"] for t in tables if any(r["GatewayId"] == name for r in t["Routes"])] == [second]
    assert endpoint["VpcEndpoint"]["VpcEndpointType"] == "Gateway"


def test_a_repeated_token_creates_nothing(box, net, ec2):
    box.client("s3").create_bucket(Bucket="flows")
    flow_logs = {"ResourceIds": [net.vpc], "ResourceType": "VPC", "TrafficType": "ALL", "LogDestinationType": "s3"}
    flow_logs["LogDestination"] = "arn:aws:s3:::flows"
    address = ec2.allocate_address()["AllocationId"]

    def create_all():
        ec2.create_route_table(VpcId=net.vpc, ClientToken="t")
        net.nat(AllocationId=address, ClientToken="t")
        net.endpoint(ClientToken="t")
        net.instance(ClientToken="t")
        ec2.create_flow_logs(ClientToken="t", **flow_logs)
        return box.snapshot()

    first = create_all()
    assert create_all() == first
    assert [len(first[kind]) for kind in ("nat_gateways", "vpc_endpoints", "instances", "flow_logs")] == [1] * 4
    with refused("IdempotentParameterMismatch"):
        net.endpoint("kms", ClientToken="t")
    with refused("InvalidParameter"):
        ec2.create_flow_logs(DeliverLogsPermissionArn="arn:aws:iam::123456789012:role/r", **flow_logs)


def test_dry_run_creates_nothing_and_counts_as_a_write(box, ec2):
    with refused("DryRunOperation"):
        ec2.create_vpc(CidrBlock="10.0.0.0/16", DryRun=True)
    with refused("DryRunOperation"):
        ec2.describe_vpcs(DryRun=True)
    assert box.snapshot()["vpcs"] == []
    assert [request.action for request in box.log.writes()] == ["CreateVpc", "DescribeVpcs"]


def test_new_ids_are_found_late(box, ec2):
    old = box.client("ec2").create_vpc(CidrBlock="10.1.0.0/16", TagSpecifications=tagged("vpc", "us"))["Vpc"]["VpcId"]
    visible = ec2.describe_vpcs()["Vpcs"]
    box.aws.settings.invisible_seconds = FOREVER
    new = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    assert ec2.describe_vpcs()["Vpcs"] == visible
    with refused("InvalidVpcID.NotFound"):
        ec2.create_subnet(VpcId=new, CidrBlock="10.0.0.0/24")
    box.aws.settings.invisible_seconds = 0
    assert {vpc["VpcId"] for vpc in ec2.describe_vpcs()["Vpcs"]} == {old, new}


def test_file_system_and_mount_target_take_time(box, net):
    efs = net.efs
    box.aws.settings.pending_seconds = FOREVER
    created = efs.create_file_system()
    name = created["FileSystemId"]
    assert created["LifeCycleState"] == "creating"
    with refused("IncorrectFileSystemLifeCycleState"):
        efs.create_mount_target(FileSystemId=name, SubnetId=net.subnet)
    box.aws.settings.pending_seconds = 0
    efs.put_backup_policy(FileSystemId=name, BackupPolicy={"Status": "ENABLED"})
    assert efs.describe_backup_policy(FileSystemId=name)["BackupPolicy"] == {"Status": "ENABLED"}
    assert efs.update_file_system(FileSystemId=name, ThroughputMode="elastic")["ThroughputMode"] == "elastic"
    target = efs.create_mount_target(FileSystemId=name, SubnetId=net.subnet)
    assert target["LifeCycleState"] == "creating"
    box.aws.settings.pending_seconds = FOREVER
    efs.delete_mount_target(MountTargetId=target["MountTargetId"])
    assert efs.describe_mount_targets(FileSystemId=name)["MountTargets"][0]["LifeCycleState"] == "deleting"
    with refused("FileSystemInUse"):
        efs.delete_file_system(FileSystemId=name)
    box.aws.settings.pending_seconds = 0
    efs.delete_file_system(FileSystemId=name)
    assert efs.describe_file_systems()["FileSystems"] == []


def test_instance_needs_a_real_profile_and_then_reports_to_systems_manager(box, net):
    with refused("InvalidParameterValue"):
        net.instance(IamInstanceProfile={"Name": "bastion"})
    box.client("iam").create_instance_profile(InstanceProfileName="bastion")
    net.instance()
    name = net.instance(IamInstanceProfile={"Name": "bastion"})["InstanceId"]
    agents = box.client("ssm").describe_instance_information()["InstanceInformationList"]
    assert [(agent["InstanceId"], agent["PingStatus"]) for agent in agents] == [(name, "Online")]


def test_quotas_are_reported_and_enforced(box, ec2):
    quotas = box.client("service-quotas")
    box.aws.settings.quotas |= {"L-0263D0A3": 1, "L-F678F1CE": 0}
    addresses = {"ServiceCode": "ec2", "QuotaCode": "L-0263D0A3"}
    assert quotas.get_service_quota(**addresses)["Quota"]["Value"] == 1
    assert quotas.get_aws_default_service_quota(**addresses)["Quota"]["Value"] == 5
    ec2.allocate_address()
    with refused("AddressLimitExceeded"):
        ec2.allocate_address()
    with refused("VpcLimitExceeded"):
        ec2.create_vpc(CidrBlock="10.0.0.0/16")
    del box.aws.settings.quotas["L-0263D0A3"]
    with refused("NoSuchResourceException"):
        quotas.get_service_quota(**addresses)


def test_govcloud_offers_instance_types_and_endpoint_services(box):
    ec2 = box.client("ec2", "us-gov-west-1")
    zones = [zone["ZoneName"] for zone in ec2.describe_availability_zones()["AvailabilityZones"]]
    offered = ec2.describe_instance_type_offerings(
        LocationType="availability-zone", Filters=[{"Name": "instance-type", "Values": ["m5.xlarge"]}]
    )
    assert [offering["Location"] for offering in offered["InstanceTypeOfferings"]] == zones
    names = ["com.amazonaws.us-gov-west-1.ecr.api", "com.amazonaws.us-gov-west-1.ec2messages"]
    box.aws.settings.endpoint_services.remove("ec2messages")
    found = ec2.describe_vpc_endpoint_services(Filters=[{"Name": "service-name", "Values": names}])
    assert (found["ServiceNames"], found["ServiceDetails"][0]["AvailabilityZones"]) == (names[:1], zones)
    with refused("InvalidServiceName"):
        ec2.describe_vpc_endpoint_services(ServiceNames=names)
