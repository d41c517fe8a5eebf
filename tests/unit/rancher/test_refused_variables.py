"""A plan goes on past a bad variable. No step may crash on what stands in for it, or find fault with that."""

import base64
import copy
from types import SimpleNamespace

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.aws.session import Aws
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Postponed, Refused
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.execution import Execution
from ansible_collections.rosette.aws.plugins.plugin_utils.rancher import chart
from ansible_collections.rosette.aws.plugins.plugin_utils.rancher.procedures import RANCHER, RANCHER_DESTROY
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.context import is_refused
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import read_inputs
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.roles import RANCHER_VARIABLES
from sandbox.rancher.account import furnish
from tests.support import runner
from tests.support.rancher import EXAMPLE, nodes, supplied

MIRROR = "https://mirror.example.com"
PUBLIC_KEY = "ssh-ed25519 " + base64.b64encode(b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes(range(32))).decode()
SOLVER = {"aws_access_key_id": "id", "aws_secret_access_key": "secret", "acme_email": "a@example.com"}
BY_MODULE = {**EXAMPLE, "artifact_url": MIRROR, "confirm": "demo"}
SUPPLIED = {**supplied(), "artifact_url": MIRROR, "confirm": "demo"}
BY_CERT_MANAGER = {**BY_MODULE, "rancher_cert_use_strategy": "rancher", "rancher_cert_manager_configuration": SOLVER}

NEEDED_TO_DESTROY = {"project_name", "region", "confirm"}
NEEDED_TO_BUILD = {
    *("project_name", "region"),
    *("identifier", "owner", "zone", "key_name", "username", "admin_ip", "version", "install_method", "cni"),
    *("rancher_cert_use_strategy", "rancher_cert_manager_configuration"),
    *("rancher_tls_public_cert", "rancher_tls_private_key"),
}
# Of the right type, and against a limit or a rule.
AGAINST_A_RULE = [
    ("project_name", "Not_A_Name"),
    ("identifier", "a;b"),
    ("tags", {"aws:x": "y"}),
    ("zone", "localhost"),
    ("domain", "rancher.example.com"),
    ("domain", "a b"),
    ("key", "a password"),
    ("username", "root"),
    ("admin_ip", "203.0.113"),
    ("version", "latest"),
    ("artifact_url", "http://mirror.example.com"),
    ("node_configuration", {}),
    ("node_configuration", nodes(a="all-in-one", Upper="worker")["node_configuration"]),
    ("node_configuration", nodes(a={"size": "huge"}, w="worker")["node_configuration"]),
    ("node_configuration", nodes(w="worker")["node_configuration"]),
    ("timeout", 0),
    ("lock_seconds", 0),
    ("rancher_version", "latest"),
    ("rancher_helm_repo", "ftp://example.com"),
    ("rancher_client_cidrs", ["anywhere"]),
    ("rancher_cert_manager_version", "v1.0.0"),
    ("rancher_acme_server_url", "http://example.com"),
    ("rancher_tls_public_cert", "tls.crt"),
    ("rancher_tls_public_chain", "chain.crt"),
    ("rancher_tls_private_key", "tls.key"),
    ("rancher_tls_ca", "ca.crt"),
    ("rancher_cert_manager_configuration", {"acme_email": "a@example.com"}),
]
OF_THE_WRONG_TYPE = [(name, [[]] if option.type != "list" else {"a": 1}) for name, option in RANCHER_VARIABLES.items()]


@pytest.fixture
def iam_policy_check():
    """The IAM policies are for the ROSA playbooks alone."""


@pytest.fixture
def account(box, monkeypatch, tmp_path):
    """What the example needs, in a sandbox with no hosts. Only the mirror has RKE2's releases."""
    furnish(box.aws, PUBLIC_KEY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("requests.get", lambda url, **_: SimpleNamespace(status_code=200 if MIRROR in url else 404))
    for method in ("read", "find", "items"):
        monkeypatch.setattr(Aws, method, remembered(getattr(Aws, method)))
    box.log.clear()
    yield box
    assert runner.writes(box) == []


def remembered(read):
    """Answer a read that is sent again from memory. Nothing is written, and this makes a plan many times quicker."""
    answers = {}

    def method(aws, *arguments, **params):
        if (key := repr((aws.region, arguments, params))) not in answers:
            answers[key] = read(aws, *arguments, **params)
        return copy.deepcopy(answers[key])

    return method


def variable(name):
    return name if name.startswith("rancher_") else f"rke2_{name}"


def using(name):
    """Return good variables with which a run reads this one."""
    if name.startswith("rancher_tls_"):
        return SUPPLIED
    return BY_CERT_MANAGER if name == "rancher_cert_manager_configuration" else BY_MODULE


def planned(procedure, options, steps=None):
    """Return a real run's plan and why it is refused, having checked that no step adds a problem."""
    inputs = read_inputs({variable(name): value for name, value in options.items()}, "demo", procedure.prefixes)
    plan, refusal = Execution(procedure, inputs.options, check_mode=False), ""
    try:
        plan.preflight(inputs.problems, steps)
    except Refused as refused:
        refusal = inputs.spell(refused)
    assert (plan.outcome().problems, plan.outcome().errors) == ([], [])
    return plan, refusal


def test_the_example_draws_no_warning_and_every_step_is_planned(account):
    for options in (BY_MODULE, SUPPLIED, BY_CERT_MANAGER):
        plan, problems = planned(RANCHER, options)
        assert (problems, plan.outcome().warnings) == ("", [])
        assert {step.name for step in RANCHER.steps} <= plan.outputs.keys()


@pytest.mark.parametrize(("procedure", "needed"), [(RANCHER, NEEDED_TO_BUILD), (RANCHER_DESTROY, NEEDED_TO_DESTROY)])
def test_a_variable_that_is_left_out_is_named_if_it_is_needed(account, procedure, needed, monkeypatch):
    monkeypatch.setattr("requests.get", lambda url, **_: SimpleNamespace(status_code=200))
    # The others are left out of every plan.
    for name in (name for name in RANCHER_VARIABLES if name in using(name)):
        options = {key: value for key, value in using(name).items() if key != name}
        _plan, problems = planned(procedure, options)
        assert variable(name) in problems if name in needed else not problems, name


@pytest.mark.parametrize("nothing", [None, ""])
def test_a_null_or_a_blank_is_the_same_as_leaving_it_out(nothing):
    def prepared(variables):
        return RANCHER.prepare(read_inputs(variables, "demo", RANCHER.prefixes).options)

    for name in RANCHER_VARIABLES:
        assert prepared({variable(name): nothing}) == prepared({}), name


@pytest.mark.parametrize(
    ("procedure", "cases"),
    [(RANCHER, OF_THE_WRONG_TYPE), (RANCHER, AGAINST_A_RULE), (RANCHER_DESTROY, OF_THE_WRONG_TYPE)],
    ids=["build-type", "build-rule", "destroy-type"],
)
def test_an_unusable_value_is_named(account, procedure, cases):
    for name, value in cases:
        _plan, problems = planned(procedure, {**using(name), name: value})
        assert variable(name) in problems, name


def test_the_default_version_is_not_taken_for_a_downgrade(account, monkeypatch):
    plan, _problems = planned(RANCHER, {**BY_MODULE, "rancher_version": "latest"}, steps=[])
    plan.context.upstream = {"rancher_certificate": {"authority": None}}
    monkeypatch.setattr(chart, "open_cluster", lambda context: object())
    monkeypatch.setattr(chart.helm, "newest_release", lambda *_: {"version": "2.99.0", "status": "deployed"})
    with pytest.raises(Postponed):
        chart.install(plan.context)
    assert plan.context.run.outcome.problems == []


def test_a_misspelt_name_is_not_taken_for_a_good_variable(account):
    plan, _problems = planned(RANCHER, BY_MODULE, steps=[])
    with pytest.raises(KeyError, match="rancher_verison"):
        is_refused(plan.context, "rancher_verison")


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        ({"rancher_install": False}, "`rancher_cert_use_strategy`: has no effect unless `rancher_install`"),
        ({**SUPPLIED, "rancher_acme_server_url": MIRROR}, "`rancher_acme_server_url`: has no effect"),
        ({**SUPPLIED, "rancher_cert_manager_configuration": SOLVER}, "`rancher_cert_manager_configuration`: has no"),
        ({"rancher_helm_chart_values": {"replicas": 1}}, "`rancher_helm_chart_values` is ignored while"),
        ({"install_method": "rpm", "artifact_url": None, **nodes(a={"os": "sles-15"})}, "`install_method`: rpm needs"),
    ],
)
def test_a_setting_that_does_nothing_or_may_fail_draws_one_warning(account, edit, warning):
    plan, _problems = planned(RANCHER, {**BY_MODULE, **edit})
    [found] = plan.outcome().warnings
    assert found.startswith(warning)
