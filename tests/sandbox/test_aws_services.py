"""The sandbox's IAM, KMS, S3, logs, parameters and secrets, and its snapshot of them."""

import json

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from tests.support.runner import OTHER_ACCOUNT

ELB_ROLE = "AWSServiceRoleForElasticLoadBalancing"


@pytest.fixture
def box(running):
    running.reset()
    return running


def connect(box, service, key="sandbox"):
    return boto3.client(
        service,
        "us-east-1",
        endpoint_url=box.env["AWS_ENDPOINT_URL"],
        aws_access_key_id=key,
        aws_secret_access_key="sandbox",
        config=Config(retries={"total_max_attempts": 1}, proxies={}),
    )


def refused(code):
    return pytest.raises(ClientError, match=rf"\({code}\)")


def policy(principal="arn:aws:iam::123456789012:root", **extra):
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": principal}} | extra
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]})


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"RoleName": "r" * 65}, "ValidationError"),
        ({"RoleName": "TAKEN"}, "EntityAlreadyExists"),
        ({"PermissionsBoundary": "arn:aws:iam::123456789012:policy/missing"}, "NoSuchEntity"),
        ({"AssumeRolePolicyDocument": "not json"}, "MalformedPolicyDocument"),
        ({"AssumeRolePolicyDocument": policy("arn:aws:iam::123456789012:role/missing")}, "MalformedPolicyDocument"),
    ],
)
def test_invalid_role_is_refused(box, change, code):
    iam = box.client("iam")
    iam.create_role(RoleName="taken", AssumeRolePolicyDocument=policy())
    with refused(code):
        iam.create_role(**{"RoleName": "new", "AssumeRolePolicyDocument": policy()} | change)


@pytest.mark.parametrize(("region", "partition"), [("us-east-1", "aws"), ("us-gov-west-1", "aws-us-gov")])
def test_rosa_policies_can_be_attached(box, region, partition):
    iam = box.client("iam", region)
    role = iam.create_role(RoleName="r", AssumeRolePolicyDocument=policy())["Role"]
    for name in ("service-role/ROSAKarpenterControllerPolicy", "AmazonSSMManagedInstanceCore"):
        iam.attach_role_policy(RoleName="r", PolicyArn=f"arn:{partition}:iam::aws:policy/{name}")
    assert role["Arn"] == f"arn:{partition}:iam::123456789012:role/r"


def test_new_role_is_found_late(box):
    iam = connect(box, "iam")
    box.aws.settings.invisible_seconds = 3600
    arn = iam.create_role(RoleName="r", AssumeRolePolicyDocument=policy())["Role"]["Arn"]
    with refused("NoSuchEntity"):
        iam.get_role(RoleName="r")
    with refused("EntityAlreadyExists"):
        iam.create_role(RoleName="r", AssumeRolePolicyDocument=policy())
    with refused("MalformedPolicyDocument"):
        iam.create_role(RoleName="s", AssumeRolePolicyDocument=policy(arn))
    box.aws.settings.invisible_seconds = 0
    iam.create_role(RoleName="s", AssumeRolePolicyDocument=policy(arn))


def test_load_balancing_role_is_present_unless_switched_off(box):
    iam = box.client("iam")
    with refused("InvalidInput"):
        iam.create_service_linked_role(AWSServiceName="elasticloadbalancing.amazonaws.com")
    box.aws.settings.elb_service_linked_role = False
    with refused("NoSuchEntity"):
        iam.get_role(RoleName=ELB_ROLE)
    created = iam.create_service_linked_role(AWSServiceName="elasticloadbalancing.amazonaws.com")["Role"]
    assert iam.get_role(RoleName=ELB_ROLE)["Role"]["Arn"] == created["Arn"]


def test_oidc_client_ids_change(box):
    iam = box.client("iam")
    created = iam.create_open_id_connect_provider(Url="https://oidc.example.invalid/a", ClientIDList=["old"])
    provider = {"OpenIDConnectProviderArn": created["OpenIDConnectProviderArn"]}
    iam.add_client_id_to_open_id_connect_provider(ClientID="new", **provider)
    iam.remove_client_id_from_open_id_connect_provider(ClientID="old", **provider)
    assert iam.get_open_id_connect_provider(**provider)["ClientIDList"] == ["new"]


def test_assuming_a_role_switches_account(box):
    sts = connect(box, "sts")
    request = {"RoleArn": f"arn:aws:iam::{OTHER_ACCOUNT}:role/shared", "RoleSessionName": "test"}
    with refused("AccessDenied"):
        sts.assume_role(**request, ExternalId="agreed")
    trust = policy(Condition={"StringEquals": {"sts:ExternalId": "agreed"}})
    box.client("iam", account=OTHER_ACCOUNT).create_role(RoleName="shared", AssumeRolePolicyDocument=trust)
    with refused("AccessDenied"):
        sts.assume_role(**request)
    key = sts.assume_role(**request, ExternalId="agreed")["Credentials"]["AccessKeyId"]
    assert connect(box, "sts", key).get_caller_identity()["Arn"].endswith(f"{OTHER_ACCOUNT}:assumed-role/shared/test")
    assert connect(box, "iam", key).get_role(RoleName="shared")["Role"]["Arn"] == request["RoleArn"]
    assert box.log.writes() == []


def test_key_is_found_by_tag_and_scheduled_once(box):
    kms = box.client("kms")
    kms.create_key()
    key = kms.create_key(Tags=[{"TagKey": "rosette:cluster", "TagValue": "a"}])["KeyMetadata"]["Arn"]
    found = box.client("resourcegroupstaggingapi").get_resources(
        ResourceTypeFilters=["kms:key"], TagFilters=[{"Key": "rosette:cluster", "Values": ["a"]}]
    )
    assert [resource["ResourceARN"] for resource in found["ResourceTagMappingList"]] == [key]
    assert "Statement" in kms.get_key_policy(KeyId=key)["Policy"]
    with refused("MalformedPolicyDocumentException"):
        kms.put_key_policy(KeyId=key, Policy=policy("arn:aws:iam::123456789012:role/missing"))
    kms.schedule_key_deletion(KeyId=key)
    with refused("KMSInvalidStateException"):
        kms.schedule_key_deletion(KeyId=key)


@pytest.mark.parametrize(
    ("region", "location"), [("us-east-1", {}), ("eu-west-1", {"LocationConstraint": "eu-west-1"})]
)
def test_new_bucket_has_its_tags_and_safe_defaults(box, region, location):
    s3, tags = box.client("s3", region), [{"Key": "owner", "Value": "us"}]
    s3.create_bucket(Bucket="logs", CreateBucketConfiguration={"Tags": tags, **location})
    assert s3.get_bucket_tagging(Bucket="logs")["TagSet"] == tags
    (rule,) = s3.get_bucket_encryption(Bucket="logs")["ServerSideEncryptionConfiguration"]["Rules"]
    assert rule["ApplyServerSideEncryptionByDefault"] == {"SSEAlgorithm": "AES256"}
    assert list(s3.get_public_access_block(Bucket="logs")["PublicAccessBlockConfiguration"].values()) == [True] * 4


def test_bucket_location_and_owner_are_checked(box):
    s3 = connect(box, "s3")
    with refused("InvalidLocationConstraint"):
        s3.create_bucket(Bucket="logs", CreateBucketConfiguration={"LocationConstraint": "us-east-1"})
    with refused("IllegalLocationConstraintException"):
        box.client("s3", "eu-west-1").create_bucket(Bucket="logs")
    box.client("s3", account=OTHER_ACCOUNT).create_bucket(Bucket="theirs")
    with refused("403"):
        s3.head_bucket(Bucket="theirs", ExpectedBucketOwner="123456789012")
    s3.head_bucket(Bucket="theirs", ExpectedBucketOwner=OTHER_ACCOUNT)


def test_tls_only_bucket_still_takes_objects(box):
    s3 = connect(box, "s3")
    s3.create_bucket(Bucket="logs")
    deny = {"Effect": "Deny", "Action": "s3:*", "Resource": "arn:aws:s3:::logs/*", "Principal": "*"}
    s3.put_bucket_policy(Bucket="logs", Policy=policy(**deny, Condition={"Bool": {"aws:SecureTransport": "false"}}))
    s3.put_object(Bucket="logs", Key="a b/c", Body=b"\xff line")
    assert s3.get_object(Bucket="logs", Key="a b/c")["Body"].read() == b"\xff line"
    assert box.client("s3").head_object(Bucket="logs", Key="a b/c")["ContentLength"] == 6
    s3.delete_objects(Bucket="logs", Delete={"Objects": [{"Key": "a b/c"}]})
    assert s3.list_objects_v2(Bucket="logs")["KeyCount"] == 0


def test_log_group_retention_and_key(box):
    logs = box.client("logs")
    logs.create_log_group(logGroupName="g")
    with refused("InvalidParameterException"):
        logs.put_retention_policy(logGroupName="g", retentionInDays=31)
    logs.put_retention_policy(logGroupName="g", retentionInDays=30)
    logs.associate_kms_key(logGroupName="g", kmsKeyId="key")
    (group,) = logs.describe_log_groups()["logGroups"]
    assert (group["retentionInDays"], group["kmsKeyId"]) == (30, "key")


def test_parameters_are_limited_and_listed(box):
    ssm, parameter = box.client("ssm"), {"Name": "/rosette/a/oidc", "Type": "String"}
    with refused("ValidationException"):
        ssm.put_parameter(**parameter, Value="x" * 4097)
    with refused("ValidationException"):
        ssm.put_parameter(**parameter, Value="x", Overwrite=True, Tags=[{"Key": "k", "Value": "v"}])
    ssm.put_parameter(**parameter, Value="x" * 4096)
    assert [found["Name"] for found in ssm.get_parameters_by_path(Path="/rosette/a")["Parameters"]] == [
        "/rosette/a/oidc"
    ]
    under = [{"Key": "Path", "Option": "Recursive", "Values": ["/rosette"]}]
    assert len(ssm.describe_parameters(ParameterFilters=under)["Parameters"]) == 1


def test_name_of_a_deleted_secret_is_taken_unless_deletion_was_forced(box):
    secrets = box.client("secretsmanager")
    secrets.create_secret(Name="s", SecretString="one")
    secrets.delete_secret(SecretId="s", ForceDeleteWithoutRecovery=True)
    secrets.create_secret(Name="s", SecretString="two")
    secrets.delete_secret(SecretId="s")
    with refused("InvalidRequestException"):
        secrets.create_secret(Name="s", SecretString="three")


def test_snapshot_covers_every_account_and_leaves_out_tombstones(box):
    empty = box.snapshot()
    assert not any(empty.values())

    def client(service):
        return box.client(service, account=OTHER_ACCOUNT)

    key = client("kms").create_key()["KeyMetadata"]["KeyId"]
    client("kms").create_alias(AliasName="alias/a", TargetKeyId=key)
    client("secretsmanager").create_secret(Name="secret", SecretString="x")
    client("kms").list_aliases()
    live = {kind: names for kind, names in box.snapshot().items() if names}
    assert live == {"kms_keys": [key], "kms_aliases": ["alias/a"], "secrets": ["secret"]}
    client("kms").schedule_key_deletion(KeyId=key)
    client("secretsmanager").delete_secret(SecretId="secret")
    assert box.snapshot() == empty

    client("iam").create_role(RoleName="role", AssumeRolePolicyDocument=policy())
    client("s3").create_bucket(Bucket="bucket")
    client("logs").create_log_group(logGroupName="group")
    client("ssm").put_parameter(Name="/a/b", Value="x", Type="String")
    zone = client("route53").create_hosted_zone(Name="example.invalid.", CallerReference="r")["HostedZone"]["Id"]
    record = {"Name": "a.example.invalid.", "Type": "TXT", "TTL": 60, "ResourceRecords": [{"Value": '"x"'}]}
    changes = {"Changes": [{"Action": "CREATE", "ResourceRecordSet": record}]}
    client("route53").change_resource_record_sets(HostedZoneId=zone, ChangeBatch=changes)
    assert {kind: names for kind, names in box.snapshot().items() if names} == {
        "iam_roles": ["role"],
        "buckets": ["bucket"],
        "log_groups": ["group"],
        "ssm_parameters": ["/a/b"],
        "hosted_zones": ["example.invalid."],
        "dns_records": ["a.example.invalid. TXT"],
    }
    box.aws.settings.pending_seconds = 9
    box.reset()
    assert (box.snapshot(), box.aws.settings.pending_seconds) == (empty, 0.05)


def test_the_tagging_api_lists_a_bucket_only_in_its_region(box):
    s3 = box.client("s3", "eu-west-1")
    s3.create_bucket(Bucket="far", CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
    s3.put_bucket_tagging(Bucket="far", Tagging={"TagSet": [{"Key": "a", "Value": "b"}]})

    def listed(region):
        return box.client("resourcegroupstaggingapi", region).get_resources()["ResourceTagMappingList"]

    assert listed("eu-west-1") == [{"ResourceARN": "arn:aws:s3:::far", "Tags": [{"Key": "a", "Value": "b"}]}]
    assert listed("us-east-1") == []
