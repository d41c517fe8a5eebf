"""Answers of AWS that come from a write that has not spread yet, or from a thing that has only just gone."""

from unittest.mock import Mock

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.aws import lag
from ansible_collections.rosette.aws.plugins.module_utils.aws.bastion import Bastion
from ansible_collections.rosette.aws.plugins.module_utils.aws.bucket import Bucket
from ansible_collections.rosette.aws.plugins.module_utils.aws.ec2 import OwnedEc2
from ansible_collections.rosette.aws.plugins.module_utils.aws.footprint import LeftoverInterface
from ansible_collections.rosette.aws.plugins.module_utils.aws.managed_policy import ManagedPolicy
from ansible_collections.rosette.aws.plugins.module_utils.aws.role import Role
from ansible_collections.rosette.aws.plugins.module_utils.aws.secret import Secret
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure, ServiceError
from ansible_collections.rosette.aws.plugins.module_utils.core.parallel import Memo
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from tests.integration.test_errors_and_lag import ensure, fail, remove
from tests.support.world import foreign_vpc


@pytest.mark.parametrize(
    ("code", "reason", "passes"),
    [
        ("InvalidParameter", "Enabling private DNS requires both enableDnsSupport and enableDnsHostnames VPC", True),
        ("InvalidSubnet", "VPC vpc-1 has no internet gateway", True),
        ("PriorRequestNotComplete", "", True),
        ("InvalidSubnet", "The subnet has too few free addresses", False),
    ],
)
def test_a_write_waits_for_the_one_before_it(code, reason, passes):
    assert bool(lag.write_minutes("create", ServiceError("", code=code, reason=reason))) is passes


def test_an_interface_that_is_listed_as_free_may_still_be_held(box, owner):
    ec2, [subnet] = box.client("ec2"), foreign_vpc(box, "a")["private_subnet_ids"]
    name = ec2.create_network_interface(SubnetId=subnet)["NetworkInterface"]["NetworkInterfaceId"]
    fail(box, "DeleteNetworkInterface", "InvalidNetworkInterface.InUse")
    remove(LeftoverInterface(owner.aws, name, {"id": name}))
    assert name not in str(ec2.describe_network_interfaces())


def test_a_role_or_policy_that_went_after_it_was_read_is_deleted(box, owner):
    Role(owner, "gone", "role").delete({"policies": []})
    ManagedPolicy(owner, "gone", "policy", "/").delete({})
    fail(box, "ListRolePolicies", "AccessDenied", status=403)
    with pytest.raises(ServiceError, match="AccessDenied"):
        Role(owner, "gone", "role").delete({"policies": []})


def test_an_object_that_expired_after_it_was_listed_is_deleted():
    bucket = Bucket(Mock(**{"tags.return_value": {}}), "logs", "log-bucket")
    listed = {"Versions": [{"Key": "a", "VersionId": "1"}]}
    bucket.aws.find.side_effect = [listed, listed]
    bucket.aws.delete.side_effect = [
        {"Errors": [{"Key": "a", "Code": code, "Message": code}]} for code in ("NoSuchKey", "AccessDenied")
    ]
    with pytest.raises(Failure, match="logs/a: AccessDenied"):
        bucket.delete({})


def test_a_secret_with_a_replica_is_refused_in_the_plan_of_its_deletion(box, owner):
    tags = [{"Key": key, "Value": value} for key, value in owner.tags("admin").items()]
    box.client("secretsmanager").create_secret(
        Name="copied", SecretString="a", Tags=tags, AddReplicaRegions=[{"Region": "eu-west-1"}]
    )
    (run := Run(planning=True)).remove(Secret(owner, "copied", "admin"))
    assert "has replicas in eu-west-1" in str(run.outcome.problems)


def test_an_instance_that_ends_as_it_starts_fails_with_the_reason(box, owner):
    ec2, network = box.client("ec2"), foreign_vpc(box, "a")
    box.client("iam").create_instance_profile(InstanceProfileName="host")
    wanted = {
        "subnet_id": network["private_subnet_ids"][0],
        "security_group_id": ec2.describe_security_groups()["SecurityGroups"][-1]["GroupId"],
        "instance_profile": "host",
    }

    def end_it():
        [reservation] = ec2.describe_instances()["Reservations"]
        ec2.terminate_instances(InstanceIds=[reservation["Instances"][0]["InstanceId"]])

    box.faults.after(lambda request: request.action == "RunInstances", end_it)
    with pytest.raises(Failure, match=r"EC2 ended bastion demo-bastion as it started: Client\.UserInitiated"):
        ensure(Bastion(OwnedEc2(owner, Memo()), "bastion", wanted))
