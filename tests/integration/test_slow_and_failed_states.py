"""States and delays of AWS that terraform-provider-aws allows for, and that the sandbox shows only on order."""

import itertools
from unittest.mock import Mock

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.aws import lag
from ansible_collections.rosette.aws.plugins.module_utils.aws.client_vpn import VpnAssociation, VpnRoute, VpnRule
from ansible_collections.rosette.aws.plugins.module_utils.aws.ec2 import OwnedEc2, describe
from ansible_collections.rosette.aws.plugins.module_utils.aws.efs import MountTarget
from ansible_collections.rosette.aws.plugins.module_utils.aws.endpoints import ENDPOINT, Endpoint
from ansible_collections.rosette.aws.plugins.module_utils.aws.footprint import EndpointAccess
from ansible_collections.rosette.aws.plugins.module_utils.aws.kms import Key
from ansible_collections.rosette.aws.plugins.module_utils.aws.listed import ListedEc2
from ansible_collections.rosette.aws.plugins.module_utils.aws.role import Role
from ansible_collections.rosette.aws.plugins.module_utils.aws.route_server import ServerEndpoint
from ansible_collections.rosette.aws.plugins.module_utils.aws.routing import NatGateway
from ansible_collections.rosette.aws.plugins.module_utils.aws.secret import Secret
from ansible_collections.rosette.aws.plugins.module_utils.aws.transit_gateway import PURPOSE, Attachment
from ansible_collections.rosette.aws.plugins.module_utils.aws.vpc import InternetGateway, Subnet
from ansible_collections.rosette.aws.plugins.module_utils.core import waiting
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure, ServiceError
from ansible_collections.rosette.aws.plugins.module_utils.core.fields import Deferred
from ansible_collections.rosette.aws.plugins.module_utils.core.parallel import Memo
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from sandbox.aws.backends import backend
from sandbox.aws.documents import documents
from tests.integration.test_errors_and_lag import ensure, fail, remove, sent
from tests.support.runner import ACCOUNT


def stored(service):
    return backend(service, ACCOUNT, "us-east-1")


def on_request(box, action, number, act):
    """Act just after the request of this number, counted from 1."""
    count = itertools.count(1)
    box.faults.after(lambda request: request.action == action and next(count) == number, act)


@pytest.mark.parametrize(
    ("operation", "code", "minutes"),
    [
        ("create_alias", "NotFoundException", 10),
        ("create_bucket", "OperationAborted", 20),
        ("enable_key_rotation", "NotFoundException", 10),
    ],
)
def test_a_code_that_is_slow_to_pass_for_one_call_gets_longer_there(operation, code, minutes):
    error = ServiceError("", code=code)
    assert 0 < lag.write_minutes("tag_resource", error) < lag.write_minutes(operation, error) == minutes


def test_a_mount_target_may_take_25_minutes(monkeypatch):
    monkeypatch.setattr(waiting, "time", Mock(monotonic=itertools.count(0, 300).__next__))
    states = ["creating"] * 5 + ["available"]
    aws = Mock(**{"items.side_effect": [[{"AvailabilityZoneName": "a", "LifeCycleState": state}] for state in states]})
    live = Run(planning=False).settle(MountTarget(aws, "fs-1", "a", []), {"LifeCycleState": "creating"})
    assert live["LifeCycleState"] == "available"


def test_a_key_that_waits_for_its_replicas_to_go_is_deleted(box, owner):
    live = ensure(Key(owner, "etcd"))
    stored("kms").keys[live["KeyId"]].key_state = "PendingReplicaDeletion"
    remove(Key(owner, "etcd"))
    assert sent(box, "ScheduleKeyDeletion") == 0
    (run := Run(planning=True)).ensure(Key(owner, "etcd", live["Arn"]))
    assert "will be deleted after its replicas" in str(run.outcome.problems)


@pytest.mark.parametrize("goes", [True, False])
def test_a_deleted_secret_is_waited_for_but_not_for_ever(box, owner, goes):
    ensure(Secret(owner, "keys", "keys", {"description": "keys", "content": Deferred("", lambda: "text")}))
    secrets = stored("secretsmanager").secrets
    secret = secrets["keys"]
    on_request(box, "DeleteSecret", 1, lambda: secrets.__setitem__("keys", secret))
    if goes:
        on_request(box, "DescribeSecret", 3, secrets.clear)
    remove(Secret(owner, "keys", "keys"))
    assert (sent(box, "DeleteSecret"), "keys" in secrets) == (1, not goes)


def test_a_restored_secret_is_waited_for_so_that_the_next_task_can_read_it(box, owner):
    wanted = {"description": "keys", "content": Deferred("", lambda: "text"), "active": True}
    ensure(Secret(owner, "keys", "keys", wanted))
    box.client("secretsmanager").delete_secret(SecretId="keys")
    secret = stored("secretsmanager").secrets["keys"]
    deleted = secret.deleted_date
    on_request(box, "RestoreSecret", 1, lambda: setattr(secret, "deleted_date", deleted))
    on_request(box, "DescribeSecret", 3, lambda: setattr(secret, "deleted_date", None))
    ensure(Secret(owner, "keys", "keys", wanted))
    assert (sent(box, "RestoreSecret"), Secret(owner, "keys", "keys").text()) == (1, "text")


def test_an_internet_gateway_is_ready_only_when_its_attachment_shows(box, owner):
    vpc_id = box.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]

    def show(vpc):
        [gateway] = stored("ec2").internet_gateways.values()
        gateway.vpc = vpc

    on_request(box, "AttachInternetGateway", 1, lambda: show(None))
    on_request(box, "DescribeInternetGateways", 3, lambda: show(stored("ec2").get_vpc(vpc_id)))
    live = ensure(InternetGateway(OwnedEc2(owner, Memo()), "igw", {"vpc_id": vpc_id}))
    assert [item["VpcId"] for item in live["Attachments"]] == [vpc_id]


def test_a_group_that_is_already_off_an_endpoint_is_off(box, owner, subnet):
    ec2, place = box.client("ec2"), {"VpcId": subnet["VpcId"]}
    groups = [ec2.create_security_group(GroupName=name, Description=name, **place)["GroupId"] for name in "ab"]
    endpoint_id = ec2.create_vpc_endpoint(
        ServiceName="com.amazonaws.us-east-1.sts",
        VpcEndpointType="Interface",
        SubnetIds=[subnet["SubnetId"]],
        SecurityGroupIds=groups,
        **place,
    )["VpcEndpoint"]["VpcEndpointId"]
    [live] = describe(owner.aws, ENDPOINT, {"vpc-endpoint-id": [endpoint_id]})
    access = EndpointAccess(owner.aws, "api", live, {"security_group_id": groups[0]})
    fail(box, "ModifyVpcEndpoint", "InvalidParameter", times=1)
    with pytest.raises(ServiceError, match="InvalidParameter"):
        remove(access)
    remove(access)
    fail(box, "ModifyVpcEndpoint", "InvalidParameter", times=1)
    remove(access)


def test_an_attachment_that_is_being_deleted_is_not_waited_for(owner):
    attachment = Attachment(OwnedEc2(owner, Memo()), PURPOSE + "tgw-1")
    with pytest.raises(Failure, match="is deleting"):
        Run(planning=True).settle(attachment, {"id": "tgw-attach-1", "State": "deleting"})


@pytest.mark.parametrize(
    ("kind", "state", "message"),
    [
        (NatGateway, "deleting", "is deleting, although this run needs it"),
        (Endpoint, "deleting", "is deleting, although this run needs it"),
        (ServerEndpoint, "deleting", "is deleting, although this run needs it"),
        (Subnet, "failed", "is failed. Delete it"),
        (Subnet, "failed-insufficient-capacity", "is failed-insufficient-capacity. Delete it"),
    ],
)
def test_one_that_ends_while_it_is_waited_for_is_not_ready(owner, kind, state, message):
    resource = kind(OwnedEc2(owner, Memo()), "a")
    resource.reread = lambda live: {**live, "State": state}
    with pytest.raises(Failure, match=message):
        Run(planning=False).settle(resource, {"id": "x-1", "State": "pending"})


def test_a_nat_gateway_is_deleted_once_its_appliances_have_come_off(owner):
    def gateway(state):
        return {"id": "nat-1", "AttachedAppliances": [{"AttachmentState": state}]}

    resource, calls = NatGateway(OwnedEc2(owner, Memo()), "a"), Mock()
    calls.reread.side_effect = [gateway("detaching"), gateway("detached")]
    resource.aws, resource.reread = Mock(delete=calls.delete), calls.reread
    resource.delete(gateway("detaching"))
    assert [name for name, *_ in calls.mock_calls] == ["reread", "reread", "delete"]


def test_a_role_whose_arn_is_still_its_unique_id_has_its_real_one(owner, monkeypatch):
    def unique_id(send):
        def call(service, operation, **params):
            answer = send(service, operation, **params)
            return {"Role": {**answer["Role"], "Arn": answer["Role"]["RoleId"]}} if "Role" in (answer or {}) else answer

        return call

    for method in ("create", "find"):
        monkeypatch.setattr(owner.aws, method, unique_id(getattr(owner.aws, method)))
    trust = {"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": ACCOUNT}}]}
    made, found = (ensure(Role(owner, "demo-x", "x", {"trust": trust, "iam_path": "/team/"})) for _ in range(2))
    assert made["Arn"] == found["Arn"] == f"arn:aws:iam::{ACCOUNT}:role/team/demo-x"


@pytest.mark.parametrize("kind", [VpnAssociation, VpnRoute, VpnRule])
def test_a_vpn_that_went_after_it_was_listed_has_no_parts(owner, kind):
    assert kind.listed(owner.aws, "cvpn-endpoint-1") == []


@pytest.fixture
def peer(box, owner, subnet):
    """The stored peer of an endpoint of ours."""
    ec2 = box.client("ec2")
    server_id = ec2.create_route_server(AmazonSideAsn=65100)["RouteServer"]["RouteServerId"]
    ec2.associate_route_server(RouteServerId=server_id, VpcId=subnet["VpcId"])
    live = ensure(server_endpoint(owner, {"route_server_id": server_id, "subnet_id": subnet["SubnetId"]}))
    ec2.create_route_server_peer(RouteServerEndpointId=live["id"], PeerAddress="10.0.0.9", BgpOptions={"PeerAsn": 1})
    [found] = documents(stored("ec2")).of("rsp").values()
    return found


def server_endpoint(owner, wanted=None):
    return ServerEndpoint(ListedEc2(owner, Memo()), "route-server-a-0", wanted)


@pytest.mark.parametrize(("refusals", "state"), [(0, "deleted"), (None, "failed")])
def test_a_failed_peer_goes_if_it_can_and_does_not_hold_up_its_endpoint(box, owner, peer, refusals, state):
    peer["State"] = "failed"
    fail(box, "DeleteRouteServerPeer", "IncorrectState", times=refusals)
    remove(server_endpoint(owner))
    assert (box.snapshot()["route_server_endpoints"], peer["State"]) == ([], state)


@pytest.mark.parametrize(("refusals", "state"), [(0, "deleted"), (None, "failed")])
def test_a_failed_endpoint_goes_if_it_can_and_holds_up_nothing(box, owner, peer, refusals, state):
    endpoint = documents(stored("ec2")).by_id[peer["RouteServerEndpointId"]]
    peer["State"], endpoint["State"] = "deleted", "failed"
    fail(box, "DeleteRouteServerEndpoint", "IncorrectState", times=refusals)
    Run(planning=False).remove_all(ServerEndpoint.all_of(ListedEc2(owner, Memo())))
    assert (sent(box, "DeleteRouteServerEndpoint"), endpoint["State"]) == (1, state)


def test_an_endpoint_waits_25_minutes_for_its_peers_and_says_so(box, owner, peer, monkeypatch):
    monkeypatch.setenv("ROSETTE_POLL_SECONDS", "0.001")
    monkeypatch.setattr(owner.aws, "progress", (said := []).append)
    fail(box, "DeleteRouteServerEndpoint", "IncorrectState", times=25 * 12)
    remove(server_endpoint(owner))
    assert "IncorrectState, trying again" in said[0]


def test_an_endpoint_whose_deletion_fails_gives_the_reason_and_is_tried_again(box, owner, peer, monkeypatch):
    monkeypatch.setattr(ServerEndpoint, "minutes", 0.01)
    endpoint = documents(stored("ec2")).by_id[peer["RouteServerEndpointId"]]
    peer["State"], box.aws.settings.pending_seconds = "deleted", 600
    on_request(box, "DeleteRouteServerEndpoint", 1, lambda: endpoint.update(State="delete-failed", FailureReason="why"))
    with pytest.raises(Failure, match="could not delete route server endpoint demo-route-server-a-0: why"):
        remove(server_endpoint(owner))
    on_request(box, "DeleteRouteServerEndpoint", 1, lambda: endpoint.update(State="deleted"))
    remove(server_endpoint(owner))
    assert endpoint["State"] == "deleted"
