"""The bastion, and what the bootstrap's features cost while they are off."""

import sys

from tests.support import world
from tests.support.runner import SMALL, destroy, module, quiet, refused, site

WITH_BASTION = {**SMALL, "enable_bastion": True}


def instances(box):
    alive = [{"Name": "instance-state-name", "Values": ["pending", "running", "stopped"]}]
    return [item["Instances"][0] for item in box.client("ec2").describe_instances(Filters=alive)["Reservations"]]


def test_a_bastion_lets_nothing_in_and_goes_only_when_told(box):
    before = box.snapshot()
    box.faults.add("lost", lambda request: request.action == "RunInstances")
    outputs = site(WITH_BASTION).outputs
    [instance], [launch] = instances(box), world.sent(box, "RunInstances")
    assert (instance["InstanceId"], instance["SubnetId"]) == (
        outputs["bastion_instance_id"],
        outputs["private_subnet_ids"][0],
    )
    assert not instance.keys() & {"PublicIpAddress", "KeyName"}
    assert launch["MetadataOptions"]["HttpTokens"] == "required"
    assert launch["BlockDeviceMappings"][0]["Ebs"]["Encrypted"]
    [group] = box.client("ec2").describe_security_groups(GroupIds=launch["NetworkInterfaces"][0]["Groups"])[
        "SecurityGroups"
    ]
    assert group["IpPermissions"] == []
    quiet(box, WITH_BASTION)
    assert "rosa_bastion_instance_type" in refused(box, {**WITH_BASTION, "bastion_instance_type": "t3.large"})

    box.client("ec2").stop_instances(InstanceIds=[instance["InstanceId"]])
    quiet(box, WITH_BASTION)
    assert "Undeclared, left as it is: bastion demo-bastion" in quiet(box, SMALL).report
    assert "delete IAM role demo-bastion" in site({**SMALL, "enable_bastion": False}).changes
    assert instances(box) == []

    site(WITH_BASTION)
    destroy(SMALL)
    assert box.snapshot() == before


def test_the_module_alone(box):
    subnet = world.foreign_vpc(box, zones="a")["private_subnet_ids"][0]
    params = {"region": "us-east-1", "cluster_name": "demo", "subnet_id": subnet}
    assert module("rosa_bastion", check=True, **params)["changed"]
    assert instances(box) == []
    assert module("rosa_bastion", **params)["instance_id"] == instances(box)[0]["InstanceId"]
    assert not module("rosa_bastion", **params)["changed"]
    assert "does not exist" in module("rosa_bastion", **{**params, "subnet_id": "subnet-0123"})["msg"]
    assert [module("rosa_bastion", state="absent", **params)["changed"] for _ in range(2)] == [True, False]
    assert instances(box) == []


def test_switched_off_it_all_costs_one_call_and_no_library(box, monkeypatch):
    for name in ["kubernetes", *(name for name in sys.modules if name.startswith("kubernetes."))]:
        monkeypatch.setitem(sys.modules, name, None)  # so that importing it fails
    site(SMALL)
    quiet(box, SMALL)
    ours = [
        request.action for request in box.log.requests if "bastion" in str(request.body) or "Instance" in request.action
    ]
    assert ours == ["GetRole"]
    assert "kubernetes" in refused(box, {**SMALL, "enable_gitops_bootstrap": True})
