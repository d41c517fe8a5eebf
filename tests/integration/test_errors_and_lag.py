"""Errors that look like success and are not, and errors that pass."""

import itertools

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.aws import lag
from ansible_collections.rosette.aws.plugins.module_utils.aws.bucket import Bucket
from ansible_collections.rosette.aws.plugins.module_utils.aws.ec2 import OwnedEc2
from ansible_collections.rosette.aws.plugins.module_utils.aws.kms import Key
from ansible_collections.rosette.aws.plugins.module_utils.aws.log_group import LogGroup
from ansible_collections.rosette.aws.plugins.module_utils.aws.routing import Address, RouteTable
from ansible_collections.rosette.aws.plugins.module_utils.aws.secret import Secret
from ansible_collections.rosette.aws.plugins.module_utils.aws.security_group import SecurityGroup, rules_of
from ansible_collections.rosette.aws.plugins.module_utils.context import Context
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import ServiceError
from ansible_collections.rosette.aws.plugins.module_utils.core.fields import Deferred
from ansible_collections.rosette.aws.plugins.module_utils.core.parallel import Memo
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from ansible_collections.rosette.aws.plugins.module_utils.ocm import client
from ansible_collections.rosette.aws.plugins.module_utils.ocm.parts import aws_lag
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.dns import delete_records, records_named, text_record
from tests.integration.conftest import HERE

LOGS = "demo-control-plane-logs-12345678"


def ensure(resource):
    return Run(planning=False).ensure(resource)


def remove(resource):
    Run(planning=False).remove(resource)


def fail(box, action, code, times=2, message="injected", status=400):
    box.faults.add_error(status, code, message, lambda request: request.action == action, times)


def sent(box, action):
    return sum(request.action == action for request in box.log.requests)


def test_an_address_is_not_gone_because_its_interface_is(box, owner):
    ensure(Address(OwnedEc2(owner, Memo()), "nat"))
    fail(box, "ReleaseAddress", "InvalidNetworkInterfaceID.NotFound")
    remove(Address(OwnedEc2(owner, Memo()), "nat"))
    assert box.client("ec2").describe_addresses()["Addresses"] == []


def test_another_things_absence_is_neither_a_deletion_nor_an_empty_read(box, owner, monkeypatch):
    monkeypatch.setenv("ROSETTE_POLL_SECONDS", "0.001")
    fail(box, "DeleteSubnet", "InvalidSubnetId.NotFound", times=1)
    assert owner.aws.delete("ec2", "delete_subnet", SubnetId="subnet-1") == {}
    fail(box, "DeleteSubnet", "InvalidVpcID.NotFound", times=None)
    with pytest.raises(ServiceError, match="InvalidVpcID"):
        owner.aws.delete("ec2", "delete_subnet", SubnetId="subnet-1")
    with pytest.raises(ServiceError, match="NoSuchBucket"):
        owner.aws.find("s3", "get_bucket_tagging", Bucket=LOGS)


def test_a_subnet_is_moved_to_a_table_that_is_not_visible_yet(box, owner):
    ec2 = box.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/24")["Subnet"]["SubnetId"]
    ec2.associate_route_table(
        SubnetId=subnet, RouteTableId=ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    )
    fail(box, "ReplaceRouteTableAssociation", "InvalidRouteTableID.NotFound")
    ours = ensure(RouteTable(OwnedEc2(owner, Memo()), "private", {"vpc_id": vpc, "subnet_ids": [subnet]}))
    [table] = ec2.describe_route_tables(Filters=[{"Name": "association.subnet-id", "Values": [subnet]}])["RouteTables"]
    assert table["RouteTableId"] == ours["id"]


def test_one_rule_that_is_already_as_wanted_does_not_hold_back_its_batch(box, owner):
    ec2 = box.client("ec2")
    wanted = {"vpc_id": ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"], "description": "API"}
    old, new = ([f"tcp 443 from 10.{second}.{third}.0/24" for third in (1, 2)] for second in (1, 2))
    ensure(SecurityGroup(OwnedEc2(owner, Memo()), "api", {**wanted, "ingress": old}))
    fail(box, "AuthorizeSecurityGroupIngress", "InvalidPermission.Duplicate", times=1)
    fail(box, "RevokeSecurityGroupIngress", "InvalidPermission.NotFound", times=1)
    group = ensure(SecurityGroup(OwnedEc2(owner, Memo()), "api", {**wanted, "ingress": new}))
    assert rules_of(ec2.describe_security_groups(GroupIds=[group["id"]])["SecurityGroups"][0]) == new


def test_one_record_that_is_gone_does_not_hold_back_its_batch(box, owner, iam_policy_check):
    route53, records = box.client("route53"), [text_record(f"{name}.example.com", "x") for name in "ab"]
    zone = route53.create_hosted_zone(Name="example.com", CallerReference="1")["HostedZone"]["Id"]
    changes = [{"Action": "CREATE", "ResourceRecordSet": records[1]}]
    route53.change_resource_record_sets(HostedZoneId=zone, ChangeBatch={"Changes": changes})
    fail(box, "ChangeResourceRecordSets", "InvalidChangeBatch", message="Tried to delete it, but it was not found")
    delete_records(owner.aws, zone, records)
    assert records_named(owner.aws, zone, "b.example.com") == {}
    iam_policy_check._calls.clear()  # the policies do not cover Rancher


def test_a_key_in_another_state_than_pending_deletion_is_not_deleted(box, owner):
    live = ensure(Key(owner, "etcd"))
    fail(box, "ScheduleKeyDeletion", "KMSInvalidStateException", times=1, message="It is being updated.")
    with pytest.raises(ServiceError, match="being updated"):
        Key(owner, "etcd").delete(live)
    Key(owner, "etcd").delete(live)
    Key(owner, "etcd").delete(live)


def test_a_bucket_that_gets_a_last_log_is_emptied_again(box, owner):
    ensure(Bucket(owner, LOGS, "log-bucket"))
    lists = itertools.count()

    def deliver():
        if next(lists) == 0:
            box.client("s3").put_object(Bucket=LOGS, Key="log", Body=b"x")

    box.faults.after(lambda request: request.action == "ListObjectVersions", deliver)
    remove(Bucket(owner, LOGS, "log-bucket"))
    assert box.client("s3").list_buckets()["Buckets"] == []


def test_a_bucket_that_goes_while_it_is_read_is_absent_and_not_a_strangers(box):
    box.client("s3").create_bucket(Bucket=LOGS)
    fail(box, "GetBucketTagging", "NoSuchBucket", status=404)
    assert Bucket(Context(HERE).owner, LOGS, "log-bucket").read() is None


def test_a_secret_is_waited_for_by_its_writer_and_by_the_next_task(box, owner):
    wanted = {"description": "login", "content": Deferred("", lambda: "text")}
    fail(box, "DescribeSecret", "ResourceNotFoundException", times=2)
    version = ensure(Secret(owner, "demo-credentials", "credentials", wanted))["version"]
    assert sent(box, "DescribeSecret") == 3
    fail(box, "GetSecretValue", "ResourceNotFoundException")
    assert Secret(Context(HERE).owner, "demo-credentials", "credentials").text(version) == "text"


def test_a_denial_is_waited_out_for_a_while_and_only_for_what_was_just_made(box, owner, monkeypatch):
    def keep(days, who=owner):
        ensure(LogGroup(who, "demo", "log-group", {"retention_days": days}))

    fail(box, "PutRetentionPolicy", "AccessDeniedException")
    keep(1)
    fail(box, "PutRetentionPolicy", "AccessDeniedException", times=None)
    for who, seconds, tries in ((owner, 120, 25), (Context(HERE).owner, 120, 1), (owner, 0, 1)):
        monkeypatch.setattr(lag, "_NEW_SECONDS", seconds)
        box.log.clear()
        with pytest.raises(ServiceError, match="logs:PutRetentionPolicy"):
            keep(3, who)
        assert sent(box, "PutRetentionPolicy") == tries
    monkeypatch.setattr(lag, "_NEW_SECONDS", 120)
    fail(box, "DeleteLogGroup", "AccessDeniedException", times=None)
    with pytest.raises(ServiceError, match="logs:DeleteLogGroup"):
        remove(LogGroup(owner, "demo", "log-group"))
    assert sent(box, "DeleteLogGroup") == 13


def test_a_public_policy_is_waited_for_after_the_block_is_lifted(box, owner):
    ensure(Bucket(owner, LOGS, "log-bucket"))
    read = {"Sid": "Read", "Effect": "Allow", "Principal": "*", "Action": "s3:GetObject"}
    wanted = {
        "public_access": {"BlockPublicPolicy": False},
        "policy": {"Statement": [{**read, "Resource": f"arn:aws:s3:::{LOGS}/*"}]},
    }
    fail(box, "PutBucketPolicy", "AccessDenied", status=403)
    ensure(Bucket(Context(HERE).owner, LOGS, "log-bucket", wanted))
    assert "Read" in box.client("s3").get_bucket_policy(Bucket=LOGS)["Policy"]


@pytest.mark.parametrize(
    ("operation", "code"),
    [
        ("create_route", "InvalidParameterException"),
        ("delete_route", "InvalidParameterException"),
        ("enable_key_rotation", "DisabledException"),
        ("register_targets", "InvalidTarget"),
        ("start_instances", "IncorrectInstanceState"),
    ],
)
def test_a_code_that_passes_for_one_call_is_final_for_others(operation, code):
    assert lag.write_minutes(operation, ServiceError("", code=code)) > 0
    assert lag.write_minutes("create_tags", ServiceError("", code=code)) == 0


def test_ocm_is_given_time_to_see_a_new_log_role():
    def minutes(reason):
        return aws_lag(ServiceError("", status=400, reason=reason))

    assert minutes("Log distribution role does not exist or is not accessible") > 0
    assert minutes("Machine type 'x' does not exist") == 0


@pytest.mark.parametrize(("status", "words"), [(429, "too many requests"), (503, "out of service"), (404, "ocm_url")])
def test_an_answer_with_no_reason_blames_the_address_only_if_that_may_be_wrong(status, words):
    response = client.requests.Response()
    response.status_code, response._content = status, b'{"error": "no"}'
    with pytest.raises(ServiceError, match=words) as raised:
        client._answer("GET /clusters", response, True)
    assert ("ocm_url" in str(raised.value)) == (status == 404)
