"""What a plan shows of Rancher's chart values, and what an approval makes of it."""

import json
from types import SimpleNamespace

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.permit import Permit
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from ansible_collections.rosette.aws.plugins.module_utils.kube.objects import manifest
from ansible_collections.rosette.aws.plugins.plugin_utils.rancher.values import BY_INGRESS_CLASS, chart_values
from ansible_collections.rosette.aws.plugins.plugin_utils.rancher.values_secret import ValuesSecret

FEATURES = {"extraEnv": [{"name": "CATTLE_FEATURES", "value": "fleet=false"}]}
TIMEOUT = r"ingress.extraAnnotations.nginx\.ingress\.kubernetes\.io/proxy-read-timeout"


def secret(written, kube=None, ingress_class=None):
    options = {"rancher_helm_chart_use_strategy": "merge", "rancher_helm_chart_values": written, "fqdn": "a.example"}
    text = json.dumps(chart_values(options, private_ca=False, ingress_class=ingress_class))
    document = manifest("v1", "Secret", "values", "kube-system", stringData={"values.yaml": text})
    return ValuesSecret(kube, document, unforeseen=BY_INGRESS_CLASS)


def plan(written, live=None, **more):
    kube = None if live is None else SimpleNamespace(get=lambda *_: secret(live).manifest)
    (run := Run(planning=True)).ensure(secret(written, kube, **more))
    return run.outcome.changes


@pytest.mark.parametrize(
    "written",
    [
        lambda text: {"bootstrapPassword": text},
        lambda text: {"proxy": f"http://me:{text}@proxy:3128"},
        lambda text: {"systemDefaultRegistry": f"me:{text}@registry"},
        lambda text: {"extraEnv[0]": {"name": "CATTLE_DSN", "value": text}},
        lambda text: {"extraObjects": [{"kind": "Secret", "stringData": {text: text}}]},
        lambda text: {"ingress.configurationSnippet": text},
        lambda text: {TIMEOUT.replace("proxy-read-timeout", "auth-url"): text},
        lambda text: {"ingress": {"extraAnnotations": {"example.com/id": text}}},
        lambda text: {"aNewSetting": text},
        lambda text: {"replicas": {text: 1}},
        lambda text: {f"bootstrapPassword={text}.{text}": 1},
        lambda text: {"bootstrapPassword": "half", text: None},
    ],
)
def test_nothing_in_a_plan_depends_on_what_may_be_a_secret(written):
    for live in (None, {}, written("1111")):
        [change] = plan(written("2222"), live)
        assert [change] == plan(written("33333333"), live)
        assert "1111" not in str([change.before, change.details])


@pytest.mark.parametrize("live", [None, {"replicas": 3, "proxy": "http://old"}], ids=["create", "update"])
@pytest.mark.parametrize(
    "edit",
    [
        {"replicas": 2},
        {"image.repository": "elsewhere/rancher"},
        {TIMEOUT: 5},
        {"extraEnv": [{"name": "CATTLE_FEATURES", "value": "fleet=true"}]},
        {"extraObjects": [{"kind": "Pod"}]},
    ],
)
def test_an_approval_notices_an_edit(live, edit):
    written = {"replicas": 1, "proxy": "http://old", TIMEOUT: 1800, **FEATURES}
    permit = Permit(approved=plan(written, live))
    assert permit.problems(plan(written, live, ingress_class="nginx")) == []
    assert permit.problems(plan({**written, **edit}, live))


def test_an_approval_says_which_masked_values_may_change_and_not_to_what():
    live = {"proxy": "http://old", "bootstrapPassword": "old"}
    permit = Permit(approved=plan({**live, "proxy": "http://new"}, live))
    assert permit.problems(plan({**live, "proxy": "http://other"}, live)) == []
    assert permit.problems(plan({"proxy": "http://new", "bootstrapPassword": "new"}, live))
    assert plan(live, live) == []
