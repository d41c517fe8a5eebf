"""The Kubernetes client and its resource, against a real API server."""

import json
from dataclasses import replace

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.client_settings import ClientSettings
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure, ReadOnly, ServiceError
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from ansible_collections.rosette.aws.plugins.module_utils.kube.access import Access
from ansible_collections.rosette.aws.plugins.module_utils.kube.client import Kube, Unreachable, Untrusted
from ansible_collections.rosette.aws.plugins.module_utils.kube.objects import KubeObject, manifest
from sandbox.guard import refusing_proxy
from sandbox.kube.apiserver import ApiServer
from tests.support.kube import require_binaries


@pytest.fixture(scope="module")
def server():
    require_binaries()
    with ApiServer() as running:
        yield running


@pytest.fixture
def kube(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("ROSETTE_POLL_SECONDS", "0.01")
    return Kube(Access(server.url, server.token, server.authority.pem), ClientSettings())


def ensure(kube, document, planning=False):
    run = Run(planning=planning)
    run.ensure(KubeObject(kube, document))
    return run.outcome


def test_an_object_is_planned_made_left_alone_and_trimmed(kube):
    both = manifest("v1", "ConfigMap", "trim", "default", data={"a": "1", "b": "2"})
    assert [change.action for change in ensure(kube, both, planning=True).changes] == ["create"]
    assert kube.get("v1", "ConfigMap", "trim", "default") is None
    ensure(kube, both)
    kube.patch("v1", "ConfigMap", "trim", "default", {"data": {"theirs": "3"}})
    assert not ensure(kube, both).changes
    ensure(kube, {**both, "data": {"a": "1"}})
    assert kube.get("v1", "ConfigMap", "trim", "default")["data"] == {"a": "1", "theirs": "3"}


def test_a_changed_secret_is_applied_and_not_shown(kube):
    outcomes = [ensure(kube, manifest("v1", "Secret", "s", "default", stringData={"k": v})) for v in ("one", "two")]
    assert [outcome.changes[0].action for outcome in outcomes] == ["create", "update"]
    assert kube.get("v1", "Secret", "s", "default")["data"] == {"k": "dHdv"}
    assert not [text for text in ("b25l", "dHdv", "two") if text in repr(outcomes)]


def test_someone_elses_object_is_not_taken(kube):
    document = manifest("v1", "ConfigMap", "theirs", "default", data={"a": "1"})
    kube.apply(document)
    assert "was not made for this cluster" in ensure(kube, document, planning=True).problems[0].text


def test_an_unknown_field_is_refused(kube):
    with pytest.raises(ServiceError, match="dta"):
        kube.apply(manifest("v1", "ConfigMap", "typo", "default", dta={"a": "1"}))


def test_a_missing_kind_is_absent_but_a_refusal_is_not(kube):
    assert kube.get("example.com/v1", "Thing", "one") is None
    with pytest.raises(ServiceError, match="401"):
        Kube(replace(kube.access, token="wrong"), ClientSettings()).get("example.com/v1", "Thing", "one")


def test_a_kubeconfig_with_a_client_certificate(kube, server):
    assert Kube(Access.from_kubeconfig(server.kubeconfig()), ClientSettings()).get("v1", "Namespace", "default")


def test_tls_is_verified(kube):
    with pytest.raises(Untrusted):
        Kube(replace(kube.access, ca_pem=None), ClientSettings()).get("v1", "Namespace", "default")
    with pytest.raises(Failure, match="https"):
        Kube(replace(kube.access, url="http://127.0.0.1:1"), ClientSettings())


def test_a_given_proxy_is_used_whatever_no_proxy_says(kube):
    with refusing_proxy() as proxy, pytest.raises(Unreachable, match="Tunnel connection failed"):
        Kube(replace(kube.access, proxy_url=proxy), ClientSettings()).get("v1", "Namespace", "default")


def test_a_read_only_client_sends_no_write_and_traces_what_it_sends(kube, tmp_path):
    reader = Kube(kube.access, ClientSettings(read_only=True, trace_file=str(trace := tmp_path / "trace")))
    with pytest.raises(ReadOnly, match="PATCH /api/v1/namespaces/unsent was not sent"):
        reader.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "unsent"}})
    assert reader.get("v1", "Namespace", "unsent") is None
    lines = list(map(json.loads, trace.read_text().splitlines()))
    assert [(line["action"], line["status"]) for line in lines] == [
        ("GET /api/v1", 200),
        ("GET /api/v1/namespaces/unsent", 404),
    ]
    assert all(line["request_id"] for line in lines)
