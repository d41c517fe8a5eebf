"""What a pool needs of AWS and OCM, and the pools that a stale rule would refuse."""

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.aws.quotas import vcpu_quota
from tests.support.lender import Lender
from tests.support.runner import SMALL, module, plan_steps, quiet, refused, site, together
from tests.support.world import cluster, part, pools, sent

RESERVATION = "cr-0123456789abcdef0"
SPOT = {"replicas": 1, "use_spot_instances": True}
SPOT_ROLE = "create service-linked role AWSServiceRoleForEC2Spot"


@pytest.mark.parametrize(
    ("instance_type", "on_demand", "spot"),
    [
        ("i4i.xlarge", "L-1216C47A", "L-34B43A08"),
        ("inf2.xlarge", "L-1945791B", "L-B5D1601B"),
        ("dl1.24xlarge", "L-6E869C2A", "L-85EED4F7"),
        ("trn1.2xlarge", "L-2C3B7624", "L-6B0D517C"),
        ("vt1.3xlarge", "L-DB2E81BA", "L-3819A6DF"),
        ("hpc7a.12xlarge", "L-F7808C92", None),
        ("p5.48xlarge", "L-417A185B", None),
        ("mac2.metal", None, None),
    ],
)
def test_each_family_has_its_own_quota(instance_type, on_demand, spot):
    found = (vcpu_quota(instance_type, spot=is_spot) for is_spot in (False, True))
    assert [quota and quota.code for quota in found] == [on_demand, spot]


def test_the_hosts_of_a_run_share_a_familys_quota(box):
    options = {**SMALL, "machine_pools": {"gpu": {"replicas": 10, "instance_type": "g4dn.12xlarge"}}}
    for played in together("site", {"a": options, "b": options}, check=True).values():
        assert "960 more on-demand G and VT vCPUs" in played.error


def test_hosted_pools_get_what_they_need_and_the_released_policies_fail_no_run(box):
    box.ocm.settings.capacity_reservations[RESERVATION] = ("us-east-1a", "m5.xlarge")
    box.ocm.settings.capabilities.append("capability.organization.bypass_pids_limits")
    wanted = {
        "held": {"min_replicas": 1, "max_replicas": 3, "capacity_reservation_id": RESERVATION},
        "spot": {**SPOT, "max_spot_price": 0.00005, "capacity_reservation_preference": "none", "max_surge": "20%"},
    }
    options = {**SMALL, "machine_pools": wanted, "kubelet_configs": {"a.b": {"pod_pids_limit": 20000}}}
    new_actions = ("CreateServiceLinkedRole", "DescribeCapacityReservations")
    box.faults.add("deny", lambda request: request.action in new_actions, times=None)
    assert "Not checked: the capacity reservation of machine pool held" in site(options, check=True).report
    built = site(options)
    assert SPOT_ROLE not in built.changes
    assert any(
        "rosa_machine_pools.spot.use_spot_instances" in text and "build-extra" in text for text in built.warnings
    )
    assert pools(box)["spot"]["management_upgrade"]["max_unavailable"] == "0%"
    quiet(box, options)

    box.faults.clear()
    part(box, "PATCH", "node_pools/spot", {"replicas": 0})
    box.ocm.settings.nodes_seconds = 0
    assert SPOT_ROLE in plan_steps(options, ["machine_pool"]).changes  # for a pool that has no nodes, too
    part(box, "PATCH", "node_pools/spot", {"replicas": 1})
    box.log.clear()
    wanted |= {"second": SPOT, "third": SPOT}
    assert site(options).changes == [SPOT_ROLE, "create machine pool second", "create machine pool third"]
    assert [body["AWSServiceName"] for body in sent(box, "CreateServiceLinkedRole")] == ["spot.amazonaws.com"]

    # Six nodes run. A pool that grows needs more of the quota, less what another gives up.
    box.aws.settings.quotas["L-1216C47A"] = 7
    assert "rosa_default_replicas: " in plan_steps({**options, "default_replicas": 4}, ["machine_pool"]).error
    box.aws.settings.quotas["L-34B43A08"] = 0
    wanted |= {"second": {**SPOT, "replicas": 2}, "third": {**SPOT, "replicas": 0}}
    assert not plan_steps(options, ["machine_pool"]).error


def test_classic_goes_on_without_its_first_pool_and_that_pools_security_groups(box):
    lender = Lender(box)
    options = {
        **SMALL,
        "hosted_control_plane": False,
        "private_subnet_ids": lender.network["private_subnet_ids"][:1],
        "aws_additional_compute_security_group_ids": [lender.security_group("nodes")],
        "default_instance_type": "c5.xlarge",
        "machine_pools": {"spare": {"min_replicas": 0, "max_replicas": 4}},
    }
    site(options)
    # Its only pool of 2 is a small one, and stays that until another can take over.
    assert "rosa_default_min_replicas: " in refused(box, {**options, "default_min_replicas": 0})

    options |= {"default_instance_type": "m6i.xlarge", "replace_machine_pools": True}
    site(options)
    assert site(options).changes == ["delete machine pool worker"]
    assert "additional_compute_security_group_ids" not in cluster(box)["aws"]
    quiet(box, options)


def test_an_external_provider_makes_room_for_the_next_and_a_forwarders_target_is_looked_up(box):
    provider = {"issuer_url": "https://sso.example.com", "issuer_audiences": ["console"]}
    site({**SMALL, "external_auth_providers": {"old": provider}})
    swapped = {"new": {**provider, "console_client_id": "console"}, "old": {"state": "absent"}}
    changes = site({**SMALL, "external_auth_providers": swapped}).outcome.changes
    assert [(change.action, change.name) for change in changes] == [("delete", "old"), ("create", "new")]

    forwarder = {"cluster": "demo", "groups": ["api"], "check": True}
    to_s3 = module("rosa_log_forwarder", destination="s3", bucket_name="nonesuch", **forwarder)
    assert "`bucket_name`: nonesuch does not exist" in to_s3["warnings"][0]
    role = {"role_arn": "arn:aws:iam::123456789012:role/CustomerLogDistribution-a", "log_group_name": "a"}
    to_cloudwatch = module("rosa_log_forwarder", destination="cloudwatch", **role, **forwarder)
    assert "CustomerLogDistribution-a does not exist" in to_cloudwatch["warnings"][0]
