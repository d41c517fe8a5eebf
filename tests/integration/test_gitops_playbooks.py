"""The bootstrap and the login, through Ansible itself."""

import base64
import stat
import sys

import pytest
import yaml

from sandbox.kube import kinds
from tests.support import world
from tests.support.kube import GITOPS, REPOSITORY, clusters, traces
from tests.support.runner import SMALL, ansible_playbook, play, quiet, refused, site, writes


@pytest.fixture
def kube(box, monkeypatch):
    with clusters(box, monkeypatch) as fleet:
        yield fleet


def inventory(folder, options, **others):
    variables = {f"rosa_{name}": value for name, value in options.items()}
    path = folder / "hosts.yml"
    path.write_text(yaml.safe_dump({"rosa": {"hosts": {"demo": variables}}, "ungrouped": {"hosts": others}}))
    return path


def secrets_met(box):
    sent = [user for body in world.sent(box, "/identity_providers") for user in body["htpasswd"]["users"]["items"]]
    basic = [base64.b64encode(f"{user['username']}:{user['password']}".encode()).decode() for user in sent]
    assert sent
    assert box.kube["demo"].oauth.issued
    return [*(user["password"] for user in sent), *basic, *box.kube["demo"].oauth.issued]


def test_a_delegate_without_cloud_credentials_does_the_work_and_no_secret_is_shown(box, kube, tmp_path):
    # The delegate's Python alone trusts the cluster, and has nothing else of the controller's environment.
    python, answers = tmp_path / "python", tmp_path / "answers"
    variables = f"SSL_CERT_FILE={box.environment()['SSL_CERT_FILE']} ROSETTE_POLL_SECONDS=0.05"
    python.write_text(f'#!/bin/sh\nenv -i {variables} {sys.executable} "$@" | tee -a {answers}\n')
    python.chmod(0o755)
    repositories = {"ours": {"url": REPOSITORY, "username": "git", "password": "token-for-the-repository"}}
    options = {**GITOPS, "api_delegate_to": "jump", "gitops_repositories": repositories}
    hosts = inventory(
        tmp_path, options, jump={"ansible_connection": "local", "ansible_python_interpreter": str(python)}
    )
    site(SMALL)

    output = ansible_playbook(box, "site.yml", "-i", hosts, "-vvv", "--diff", env={"SSL_CERT_FILE": "/dev/null"})
    assert "cluster-config" in answers.read_text()
    output += answers.read_text()  # over SSH, -vvv prints these too
    assert kube["demo"].store.get(kinds.APPLICATION, "cluster-config", "openshift-gitops")
    assert traces(box) == []
    assert "Secret openshift-gitops/repository-ours" in output
    hidden = ["token-for-the-repository", base64.b64encode(b"token-for-the-repository").decode(), *secrets_met(box)]
    assert [secret for secret in hidden if secret in output] == []

    box.log.clear()
    assert "changed=0" in ansible_playbook(box, "site.yml", "-i", hosts)
    assert writes(box) == []


def test_login_writes_a_private_kubeconfig(box, kube, tmp_path):
    path = tmp_path / "kube" / "config"
    options = {**SMALL, "kubeconfig_path": str(path)}
    assert "does not exist" in refused(box, options, "login")
    site(SMALL)
    assert "has no break-glass admin" in refused(box, options, "login")
    site({**SMALL, "enable_cluster_admin": True})

    output = ansible_playbook(box, "rosette.aws.login", "-i", inventory(tmp_path, options), "-vvv", "--diff")
    assert f"export KUBECONFIG={path}" in output
    assert [secret for secret in secrets_met(box) if secret in output] == []
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    config = yaml.safe_load(path.read_text())
    assert config["clusters"][0]["cluster"] == {"server": kube["demo"].url}
    assert kube["demo"].oauth.identify(config["users"][0]["user"]["token"])[0] == "admin"
    quiet(box, options, "login")

    kube["demo"].oauth.tokens.clear()
    config["users"].append({"name": "other", "user": {"token": "theirs"}})
    path.write_text(yaml.safe_dump(config))
    path.chmod(0o644)
    play("login", options)
    users = {item["name"]: item["user"]["token"] for item in yaml.safe_load(path.read_text())["users"]}
    assert users == {"other": "theirs", "rosa-demo": kube["demo"].oauth.issued[-1]}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert writes(box) == []

    path.write_text("my notes")
    assert "is not a kubeconfig" in refused(box, options, "login")
