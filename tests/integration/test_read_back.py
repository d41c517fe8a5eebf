"""A write is followed by reads until they show it, wherever terraform-provider-aws waits for that."""

from unittest.mock import Mock

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.aws.bastion import BastionProfile
from ansible_collections.rosette.aws.plugins.module_utils.aws.bucket import Bucket
from ansible_collections.rosette.aws.plugins.module_utils.aws.ec2 import OwnedEc2
from ansible_collections.rosette.aws.plugins.module_utils.aws.endpoints import Endpoint
from ansible_collections.rosette.aws.plugins.module_utils.aws.kms import Key
from ansible_collections.rosette.aws.plugins.module_utils.aws.role_policy import RolePolicy
from ansible_collections.rosette.aws.plugins.module_utils.aws.routing import Address, RouteTable
from ansible_collections.rosette.aws.plugins.module_utils.aws.security_group import SecurityGroup
from ansible_collections.rosette.aws.plugins.module_utils.aws.transit_gateway import TransitRoute
from ansible_collections.rosette.aws.plugins.module_utils.aws.vpc import Vpc
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.core.parallel import Memo
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.elb import TargetGroup
from tests.integration.test_errors_and_lag import LOGS, ensure, fail, sent

DNS = {"dns_support": True, "dns_hostnames": True}
POLICY = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}


@pytest.fixture
def iam_policy_check():
    """The IAM policies are for the ROSA playbooks alone, and one of these kinds is Rancher's."""


def owned(owner):
    return OwnedEc2(owner, Memo())


def table(owner, subnet):
    return RouteTable(owned(owner), "private", {"vpc_id": subnet["VpcId"], "subnet_ids": [subnet["SubnetId"]]})


def group(owner, subnet, *ports):
    rules = [f"tcp {port} from 10.0.0.0/8" for port in ports]
    return SecurityGroup(owned(owner), "web", {"vpc_id": subnet["VpcId"], "description": "web", "ingress": rules})


def endpoint(owner, subnet, **wanted):
    place = {"vpc_id": subnet["VpcId"], "subnet_ids": [subnet["SubnetId"]]}
    return Endpoint(owned(owner), "sts", {**place, "service": "com.amazonaws.us-east-1.sts", **wanted})


def behind(resource, stale):
    """Have the next two fresh reads return `stale`."""
    real, answers = resource.reread, [stale, stale]
    resource.reread = Mock(side_effect=lambda live: real(live) if live is None or not answers else answers.pop())
    return answers


KINDS = {
    "vpc": lambda owner, subnet: Vpc(owned(owner), "vpc", {"vpc_cidr": "10.9.0.0/16", **DNS}),
    "route table": table,
    "address": lambda owner, subnet: Address(owned(owner), "nat"),
    "security group": lambda owner, subnet: group(owner, subnet, 443),
    "key": lambda owner, subnet: Key(owner, "etcd"),
    "bucket": lambda owner, subnet: Bucket(owner, LOGS, "log-bucket", {"encryption": "AES256", "retention_days": 3}),
    "instance profile": lambda owner, subnet: BastionProfile(owner, "demo-bastion", "bastion-profile"),
    "target group": lambda owner, subnet: TargetGroup(owner, "demo-80", "80", {"vpc_id": subnet["VpcId"], "port": 80}),
}


def assert_waited_for(make):
    run = Run(planning=False)
    answers = behind(resource := make(), None)
    live = run.ensure(resource)
    assert not answers
    answers = behind(resource := make(), live)
    run.remove(resource)
    assert (answers, run.outcome.warnings) == ([], [])
    assert [change.action for change in run.outcome.changes] == ["create", "delete"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_creation_and_a_deletion_are_waited_for(owner, subnet, kind):
    assert_waited_for(lambda: KINDS[kind](owner, subnet))


def test_an_inline_policy_is_waited_for(box, owner):
    trust = (
        '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": "*"}]}'
    )
    box.client("iam").create_role(RoleName="reader", AssumeRolePolicyDocument=trust)
    assert_waited_for(lambda: RolePolicy(owner.aws, "reader", "read", {"document": POLICY}))


def test_a_route_is_waited_for(box, owner, subnet):
    ec2, ours = box.client("ec2"), table(owner, subnet)
    gateway = ec2.create_transit_gateway()["TransitGateway"]["TransitGatewayId"]
    ec2.create_transit_gateway_vpc_attachment(
        TransitGatewayId=gateway, VpcId=subnet["VpcId"], SubnetIds=[subnet["SubnetId"]]
    )
    live = ensure(ours)
    assert_waited_for(lambda: TransitRoute(owner.aws, "private", ours.reread(live), "10.8.0.0/16", gateway, [gateway]))


def test_an_update_returns_the_first_read_that_shows_it(owner, subnet):
    old = ensure(group(owner, subnet, 443))
    behind(resource := group(owner, subnet, 80), old)
    assert resource.rules(ensure(resource)) == ["tcp 80 from 10.0.0.0/8"]


@pytest.mark.parametrize("state", ["associating", "disassociated", "failed"])
def test_a_subnet_has_its_table_only_once_it_is_associated(owner, subnet, state):
    resource = table(owner, subnet)
    live = ensure(resource)
    assert resource.values(live)["subnet_ids"] == [subnet["SubnetId"]]
    live["Associations"][0]["AssociationState"] = {"State": state}
    assert resource.values(live)["subnet_ids"] == []


def test_a_changed_endpoint_is_waited_for_until_it_is_available_again(box, owner, subnet):
    live, group_id = ensure(endpoint(owner, subnet)), ensure(group(owner, subnet))["id"]
    fail(box, "ModifyVpcEndpoint", "OperationInProgress")
    changing = {**live, "State": "pending", "Groups": [{"GroupId": group_id}]}
    answers = behind(resource := endpoint(owner, subnet, security_group_ids=[group_id]), changing)
    assert (ensure(resource)["State"], answers) == ("available", [])


def test_one_that_has_failed_is_not_waited_for(owner, subnet):
    behind(resource := endpoint(owner, subnet), {"id": "vpce-1", "State": "failed", "tags": {}})
    with pytest.raises(Failure, match="is failed"):
        ensure(resource)


def test_reads_that_stay_behind_are_a_warning(owner, monkeypatch):
    monkeypatch.setenv("ROSETTE_POLL_SECONDS", "0.001")
    run, resource = Run(planning=False), Address(owned(owner), "nat")
    resource.reread = lambda _live: None
    assert run.ensure(resource)["id"].startswith("eipalloc-")
    assert run.outcome.warnings == [
        "After 5 minutes, reads do not show the change to Elastic IP demo-nat. The next run checks it again."
    ]


def test_a_read_that_is_refused_is_a_warning(box, owner):
    run, resource = Run(planning=False), Address(owned(owner), "nat")
    resource.read()
    fail(box, "DescribeAddresses", "UnauthorizedOperation", times=None, status=403)
    assert run.ensure(resource)["id"].startswith("eipalloc-")
    [warning] = run.outcome.warnings
    assert warning.startswith("Could not confirm the change to Elastic IP demo-nat: AWS refused ec2:DescribeAddresses")


def test_versioning_that_was_denied_is_not_waited_for(box, owner):
    run, resource = Run(planning=False), Bucket(owner, LOGS, "log-bucket", {"versioning": True})
    resource.versioning_denials = {}
    fail(box, "PutBucketVersioning", "AccessDenied", times=None, status=403)
    run.ensure(resource)
    assert (list(resource.versioning_denials), run.outcome.warnings) == (["write"], [])


def test_a_plan_and_a_run_with_no_change_read_nothing_back(box, owner):
    ensure(Address(owned(owner), "nat"))
    before, plan = sent(box, "DescribeAddresses"), Run(planning=True)
    ensure(Address(owned(owner), "nat"))
    plan.remove(Address(owned(owner), "nat"))
    plan.ensure(Address(owned(owner), "other"))
    assert (sent(box, "DescribeAddresses") - before, plan.outcome.waits) == (3, [])
