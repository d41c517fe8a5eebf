"""The request log and the injected faults, as real clients see them."""

import io
import json
import time
from functools import cache

import boto3
import pytest
import requests
from botocore.config import Config
from botocore.exceptions import ClientError, ConnectionClosedError

from sandbox import Sandbox

CLUSTERS = "/api/clusters_mgmt/v1/clusters"
READS = {
    "ec2": "describe_vpcs",
    "iam": "list_roles",
    "s3": "list_buckets",
    "efs": "describe_file_systems",
    "kms": "list_keys",
    "route53": "list_hosted_zones",
}


@pytest.fixture(scope="module")
def stream():
    return io.StringIO()


@pytest.fixture(scope="module")
def running(stream):
    with Sandbox(log_stream=stream) as box:
        yield box


@pytest.fixture
def box(running):
    running.reset()
    return running


@pytest.fixture(scope="module")
def connect(running):
    session = boto3.Session("sandbox", "sandbox", region_name="us-east-1")

    @cache
    def client(service, attempts=1):
        config = Config(retries={"mode": "standard", "total_max_attempts": attempts}, proxies={})
        return session.client(service, endpoint_url=running.env["AWS_ENDPOINT_URL"], config=config)

    return client


def log_in(box):
    """A function that sends an authorised request to OCM."""
    session = requests.Session()
    session.trust_env = False
    form = {"client_id": box.env["RHCS_CLIENT_ID"], "client_secret": box.env["RHCS_CLIENT_SECRET"]}
    token = session.post(box.env["RHCS_TOKEN_URL"], data=form | {"grant_type": "client_credentials"}).json()
    session.headers["Authorization"] = f"Bearer {token['access_token']}"
    return lambda method, path, **options: session.request(method, box.env["RHCS_URL"] + path, **options)


def error_of(call):
    with pytest.raises(ClientError) as raised:
        call()
    return raised.value.response["ResponseMetadata"]["HTTPStatusCode"], raised.value.response["Error"]


@pytest.mark.parametrize(
    ("service", "throttled", "denied"),
    [
        ("ec2", "RequestLimitExceeded", "UnauthorizedOperation"),
        ("iam", "Throttling", "AccessDenied"),
        ("s3", "SlowDown", "AccessDenied"),
        ("efs", "ThrottlingException", "AccessDeniedException"),
        ("kms", "ThrottlingException", "AccessDeniedException"),
        ("route53", "Throttling", "AccessDenied"),
    ],
)
def test_aws_errors_come_in_each_services_own_form(box, connect, service, throttled, denied):
    read = getattr(connect(service), READS[service])
    for kind in ("throttle", "deny", "500", "503", "html"):
        box.faults.add(kind)
    box.faults.add_error(409, "Busy", "Try <later> & again")
    assert [error_of(read)[1]["Code"] for _ in range(2)] == [throttled, denied]
    assert [error_of(read)[0] for _ in range(3)] == [500, 503, 502]
    status, error = error_of(read)
    assert (status, error["Code"], error["Message"]) == (409, "Busy", "Try <later> & again")
    read()


@pytest.mark.parametrize(("kind", "groups"), [("reset", []), ("lost", ["g"])])
def test_dropped_connection_before_and_after_acting(box, connect, kind, groups):
    box.faults.add(kind)
    with pytest.raises(ConnectionClosedError):
        connect("logs").create_log_group(logGroupName="g")
    assert box.snapshot()["log_groups"] == groups
    assert [request.status for request in box.log.writes()] == [0]


def test_lost_answer_makes_botocore_create_twice(box, connect):
    box.faults.add("lost")
    connect("ec2", attempts=2).create_vpc(CidrBlock="10.0.0.0/16")
    assert len(box.snapshot()["vpcs"]) == 2


def test_fault_keeps_to_its_predicate_and_spares_the_direct_client(box, connect):
    box.faults.add("deny", when=lambda request: request.write, times=None)
    logs = connect("logs")
    for _ in range(2):
        assert error_of(lambda: logs.create_log_group(logGroupName="g"))[1]["Code"] == "AccessDeniedException"
    box.client("logs").create_log_group(logGroupName="direct")
    logs.describe_log_groups()
    assert [request.status for request in box.log.requests] == [400, 400, 200]
    box.faults.clear()
    logs.create_log_group(logGroupName="g")


def test_unknown_fault_is_refused(box):
    with pytest.raises(ValueError, match="throttle"):
        box.faults.add("slow")


def test_callback_sees_the_effect_of_its_request(box, connect):
    seen = []
    box.faults.after(lambda request: request.write, lambda: seen.append(box.snapshot()["log_groups"]))
    connect("logs").describe_log_groups()
    connect("logs").create_log_group(logGroupName="g")
    assert seen == [["g"]]


def test_log_names_operations_of_rest_services_too(box, connect):
    connect("s3").create_bucket(Bucket="logs")
    connect("s3").get_bucket_encryption(Bucket="logs")
    connect("efs").create_file_system(CreationToken="t")
    connect("ec2").create_vpc(CidrBlock="10.0.0.0/16")
    assert [(r.service, r.action, r.write, r.body) for r in box.log.requests] == [
        ("s3", "CreateBucket", True, {"Bucket": "logs"}),
        ("s3", "GetBucketEncryption", False, {"Bucket": "logs"}),
        ("efs", "CreateFileSystem", True, {"CreationToken": "t"}),
        ("ec2", "CreateVpc", True, {"CidrBlock": "10.0.0.0/16"}),
    ]


def test_ocm_questions_are_not_writes(box):
    ocm = log_in(box)
    ocm("GET", CLUSTERS, params={"search": "name = 'a'"})
    ocm("POST", "/api/clusters_mgmt/v1/aws_inquiries/regions", json={})
    ocm("POST", CLUSTERS, params={"dryRun": "true"}, json={})
    ocm("POST", CLUSTERS, json={"name": "a"})
    token, search, *_ = box.log.requests
    assert (token.service, search.service, search.query, search.status) == ("sso", "ocm", {"search": "name = 'a'"}, 200)
    assert [(r.action, r.body) for r in box.log.writes()] == [(f"POST {CLUSTERS}", {"name": "a"})]


def test_ocm_faults(box):
    ocm = log_in(box)
    for kind in ("throttle", "deny", "html", "reset"):
        box.faults.add(kind)
    throttled, denied, page = (ocm("GET", CLUSTERS) for _ in range(3))
    assert (throttled.status_code, denied.status_code, page.status_code) == (429, 403, 502)
    assert (denied.json()["kind"], page.text[:6]) == ("Error", "<html>")
    with pytest.raises(requests.ConnectionError):
        ocm("GET", CLUSTERS)
    assert ocm("GET", CLUSTERS).ok


def test_written_log_holds_no_secret(box, connect, stream):
    start = stream.tell()
    ocm = log_in(box)
    body = {"users": [{"username": "admin", "password": "hush"}], "proxy": {"http_proxy": "http://u:hush@p.invalid"}}
    ocm("POST", CLUSTERS, json=body)
    connect("secretsmanager").create_secret(Name="credentials", SecretString="hush")
    connect("ssm").put_parameter(Name="p", Type="SecureString", Value="hush")
    connect("s3").create_bucket(Bucket="logs")
    connect("s3").put_object(Bucket="logs", Key="k", Body=b"hush")
    text = stream.getvalue()[start:]
    assert "hush" not in text
    assert box.env["RHCS_CLIENT_SECRET"] not in text
    lines = [json.loads(line) for line in text.splitlines()]
    assert (lines[1]["body"]["users"][0]["username"], lines[2]["body"]["Name"]) == ("admin", "credentials")


def test_latency_delays_each_request():
    with Sandbox(latency_ms=200) as slow:
        ocm = log_in(slow)
        start = time.monotonic()
        ocm("GET", CLUSTERS)
        assert time.monotonic() - start >= 0.2
