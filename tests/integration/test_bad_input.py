import socket

import pytest

from tests.support.runner import SMALL, ansible_playbook, refused, writes

INVENTORY = """
rosa:
  hosts:
    demo:
      rosa_region: us-east-1
      rosa_privat: false
      rosa_openshift_version: 4.20
      rosa_service_cidr: 10.0.0.0/16
      rosa_default_instance_type: m5.xlarg
      rosa_enable_cluster_admin: true
      rosa_admin_password: letmein-please
      rosa_compute_machine_type: m5.xlarge
      rosa_machine_pools:
        workers-1: {replicas: 1}
        gpu: {replicas: 1, instance_type: g9.huge}
"""


def test_every_problem_is_in_one_message_with_no_traceback_and_no_write(box, tmp_path):
    (tmp_path / "hosts.yml").write_text(INVENTORY)
    output = ansible_playbook(box, "site.yml", "-i", tmp_path, "-vvv", expect=2)
    for problem in (
        "Nothing was changed. 8 problems",
        "rosa_privat: no such variable. Did you mean rosa_private",
        "rosa_compute_machine_type: no such variable. That is Terraform's name: use rosa_default_instance_type",
        "rosa_openshift_version: YAML read it as a number",
        "rosa_service_cidr: 10.0.0.0/16 overlaps rosa_machine_cidr",
        "rosa_default_instance_type: ROSA has no instance type 'm5.xlarg'. Did you mean m5.xlarge",
        "rosa_admin_password: the password must have at least 14",
        "rosa_machine_pools.workers-1: that name is for the default pools",
        "rosa_machine_pools.gpu.instance_type: ROSA has no instance type",
    ):
        assert problem in output
    assert "Traceback" not in output
    assert "letmein-please" not in output
    assert writes(box) == []


def test_matching_no_host_is_an_error(box):
    assert "No host matches 'rosa'" in ansible_playbook(box, "site.yml", "-i", "elsewhere,", expect=4)


def test_missing_credentials_of_both_services_are_reported_together(box, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "RHCS_CLIENT_SECRET"):
        monkeypatch.delenv(name)
    error = refused(box, {**SMALL, "host_prefix": 5})
    assert "3 problems" in error
    assert "No AWS credentials were found" in error
    assert "No Red Hat credentials were found" in error


def test_wrong_credentials_say_which_to_check(box):
    box.faults.add_error(
        403, "InvalidClientTokenId", "The security token is invalid", lambda request: request.service == "sts", None
    )
    error = refused(box, {**SMALL, "ocm_client_secret": "not-the-secret"})
    assert "Check rosa_ocm_client_id and rosa_ocm_client_secret" in error
    assert "InvalidClientTokenId" in error
    assert "not-the-secret" not in error


def test_an_unreachable_endpoint_is_named(box, monkeypatch):
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{bound_but_not_listening.getsockname()[1]}"
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{address}")
        error = refused(box, {**SMALL, "ocm_url": f"http://{address}"})
    assert f"No answer from {address}" in error
    assert "AWS gave no answer to sts:GetCallerIdentity" in error


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"openshift_version": "4.17"}, "OCM cannot install 4.17 from stable. The newest of each minor: 4.18.45"),
        ({"availability_zones": ["us-east-1e"]}, "m5.xlarge is not offered in us-east-1e"),
        (
            {"enable_control_plane_log_forwarding": True, "control_plane_log_s3_groups": ["schedular"]},
            "Did you mean scheduler",
        ),
        ({"aws_profile": "nobody"}, "rosa_aws_profile"),
    ],
)
def test_what_only_the_services_can_tell_is_refused_first(box, options, problem):
    assert problem in refused(box, {**SMALL, **options})
