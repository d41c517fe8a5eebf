"""A rehearsal reaches nothing but the sandbox. Each address that stands for a real one is a decoy on loopback."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import requests

from ansible_collections.rosette.aws.plugins.module_utils.context import Context, Known
from ansible_collections.rosette.aws.plugins.module_utils.core import rehearsal
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.gitops.cluster_access import ClusterAccess, target_for
from ansible_collections.rosette.aws.plugins.module_utils.operations.cluster.break_glass import KubeconfigFile
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.rules import prepare
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import read_inputs
from sandbox.rehearsal import confinement
from tests.support.rehearsal import Decoy, rehearsed
from tests.support.runner import SMALL, module

ACCOUNT = "111122223333"


@pytest.fixture
def decoy():
    with Decoy() as listening:
        yield listening
        assert not listening.was_called


@pytest.fixture
def inside(box):
    with rehearsed(box, {"demo": {**SMALL, "aws_profile": "prod", "aws_account_id": ACCOUNT}}):
        yield


def test_a_tasks_addresses_logins_and_environment_give_way(inside, decoy, tmp_path):
    (config := tmp_path / "config").write_text(
        f"[profile prod]\ncredential_process = touch {tmp_path}/ran\nendpoint_url = {decoy.url}\n"
    )
    names = ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS", "AWS_URL", "RHCS_URL", "RHCS_TOKEN_URL", "http_proxy")
    os.environ |= dict.fromkeys((*names, "AWS_CONTAINER_CREDENTIALS_FULL_URI"), decoy.url)
    os.environ |= {"AWS_CONFIG_FILE": str(config), "AWS_PROFILE": "other", "RHCS_TOKEN": "real", "no_proxy": ""}
    options = {
        **dict.fromkeys(("ocm_url", "ocm_token_url", "endpoint_url"), decoy.url),
        **dict.fromkeys(("ocm_token", "ocm_client_id", "ocm_client_secret", "access_key", "secret_key"), "real"),
        **dict.fromkeys(("ocm_ca_bundle", "aws_ca_bundle"), str(tmp_path / "missing")),
        "region": "us-east-1",
    }
    made = module("rosa_oidc", cluster_name="demo", aws_profile="prod", **options)
    assert f":{ACCOUNT}:" in made["oidc_provider_arn"]
    assert Context({**options, "aws_profile": "only-in-a-task"}).aws.caller.account == "123456789012"
    assert not (tmp_path / "ran").exists()


def test_any_other_client_reaches_the_sandboxs_own_ports_and_no_other_on_loopback(inside, decoy):
    assert requests.get(os.environ["ROSETTE_SANDBOX_URL"] + "/snapshot", timeout=5).json()["clusters"] == []
    login = {
        "grant_type": "client_credentials",
        "client_id": "sandbox-client",
        "client_secret": "sandbox-client-secret",
    }
    assert "access_token" in requests.post(os.environ["RHCS_TOKEN_URL"], login, timeout=5).json()
    assert requests.post(decoy.url, login, timeout=5).status_code == 403
    with pytest.raises(requests.exceptions.ProxyError):
        requests.get(f"https://localhost:{decoy.port}", timeout=5)


def test_a_clusters_token_proxy_and_authority_give_way(inside, box, decoy):
    cluster = SimpleNamespace(name="demo", api_url="https://api.example", created=None)
    target = target_for(
        Context({"cluster_name": "demo"}), {"api_ca_bundle": "missing", "api_proxy_url": decoy.url}, cluster, "real"
    )
    assert (target.proxy_url, target.ca_pem, {target.token}) == (None, None, box.kube.settings.admin_tokens)


def test_a_delegates_work_is_done_on_the_controller(inside):
    context, job = Context({"cluster_name": "demo"}), Mock()
    context.known, context.run_on_delegate = Known(api_delegate_to="jump"), Mock()
    ClusterAccess(context, {"gitops_timeout": 1, "api_token": None})._dispatch(job, context.run)
    assert [call[0] for call in job.method_calls] == ["perform"]


def test_ranchers_mirror_and_acme_server_give_way(inside, decoy):
    variables = {"rke2_artifact_url": decoy.url, "rancher_acme_server_url": decoy.url}
    assert decoy.url not in str(prepare(read_inputs(variables, "demo", ("rke2_", "rancher_")).options))


def test_a_kubeconfig_is_written_in_the_sandboxs_folder(inside, tmp_path):
    folder = Path(os.environ[rehearsal.VARIABLE]).parent
    assert KubeconfigFile(str(tmp_path / "config")).path.is_relative_to(folder)
    assert Path(os.environ["KUBECONFIG"]).parent == folder


@pytest.mark.parametrize("settings", [(), ("ProxyCommand false",)], ids=["refused", "led to the sandbox's hosts"])
def test_no_ssh_argument_leads_outside(decoy, tmp_path, settings):
    ssh = confinement.variables(tmp_path, settings)["ANSIBLE_SSH_EXECUTABLE"]
    for more in (["-o", "ProxyCommand=none"], ["-J", f"127.0.0.1:{decoy.port}"]):
        command = [ssh, "-F", os.devnull, *more, "-p", str(decoy.port), "127.0.0.1", "true"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=10)
        assert done.returncode == 255
        assert ("Connection closed" if settings else "refuses SSH") in done.stderr


def test_a_shell_whose_sandbox_has_stopped_sends_nothing(box, decoy, monkeypatch, tmp_path):
    monkeypatch.setenv(rehearsal.VARIABLE, str(tmp_path / "gone"))
    context = Context({"region": "us-east-1", "ocm_url": decoy.url, "endpoint_url": decoy.url})
    for client in ("aws", "ocm"):
        with pytest.raises(Failure, match="its sandbox has stopped"):
            getattr(context, client)
