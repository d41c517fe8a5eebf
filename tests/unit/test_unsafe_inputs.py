"""Unknown keys, repeats, and slips that put a secret where none is declared."""

import importlib
from types import SimpleNamespace

import pytest
from ansible.errors import AnsibleError

from ansible_collections.rosette.aws.plugins.module_utils.core.documents import url_passwords, without_url_passwords
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from ansible_collections.rosette.aws.plugins.module_utils.gitops import application
from ansible_collections.rosette.aws.plugins.module_utils.gitops.applier import KubeApplier
from ansible_collections.rosette.aws.plugins.module_utils.kube.objects import MARK
from ansible_collections.rosette.aws.plugins.module_utils.options.checks import limit_warnings
from ansible_collections.rosette.aws.plugins.module_utils.options.repeats import without_repeats
from ansible_collections.rosette.aws.plugins.plugin_utils.rancher.values import BadKey, chart_values
from ansible_collections.rosette.aws.plugins.plugin_utils.rosa import rules
from ansible_collections.rosette.aws.plugins.plugin_utils.rosa.arguments import validated
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import read_inputs, why_unreadable
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.roles import RANCHER_VARIABLES, ROSA_VARIABLES
from tests.support.inventories import options
from tests.support.runner import module

SECRET = "Xq7Hunter2Zebra"
GITOPS = {"enable_gitops_bootstrap": True}
SOURCE = {"repoURL": "https://git.example.com/a"}
REPOSITORY = {"url": "https://git.example.com/a", "username": "u", "password": SECRET}
TAINT = {"key": "k", "value": "a", "effect": "NoSchedule"}
GPU = {"type": "nvidia.com/gpu", "min": 0, "max": 1}


def refusal(**variables):
    inputs = read_inputs({f"rosa_{name}": value for name, value in {"region": "us-east-1", **variables}.items()}, "a")
    return "\n".join(inputs.spell(problem) for problem in [*inputs.problems, *rules.problems(inputs.options)])


def users(*listed):
    return {"identity_providers": {"local": {"type": "htpasswd", "users": list(listed)}}}


def admins(*listed):
    return {"group_members": {"cluster-admins": list(listed)}}


def helm(**settings):
    return {**GITOPS, "gitops_sources": [{**SOURCE, "helm": settings}]}


def claims(*values):
    listed = [{"claim": "hd", "required_value": value} for value in values]
    return {"external_auth_providers": {"sso": {"validation_rules": listed}}}


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (users(), "rosa_identity_providers.local.users: a provider needs at least one. To remove them all, give"),
        (admins({"name": "m", "status": "absent"}), "has the key status. It takes only name and state"),
        (admins("b", {"name": "b ", "state": "absent"}), "names cluster-admins/b twice, with different settings"),
        (
            admins(*map("u{}".format, range(1001))),
            "rosa_group_members: cluster-admins has 1,001 members, and the limit",
        ),
        (admins({"name": "m", "state": False}), "state must be present or absent"),
        (admins("m state=absent"), "reads like a list or a map in text"),
        ({"group_members": {"cluster-admins": '["a", "b"]'}}, "reads like a list or a map in text"),
        ({**admins({"name": "admin", "state": "absent"}), "enable_cluster_admin": True}, "keeps that member"),
        (helm(valueFile=["a"]), "rosa_gitops_sources.helm.valueFile: no such setting. Did you mean valueFiles"),
        (helm(parameters=[{"name": "a", f"value:{SECRET}": None}]), "a space after value"),
        (helm(parameters=[{"name": "a", "value": value} for value in ("b", SECRET)]), "names a twice, with different"),
        ({"machine_pools": {f"rosa_admin_password:{SECRET}": None}}, "must be lower-case"),
        ({"clear": f"proxy rosa_ocm_token={SECRET}"}, "cannot be emptied"),
        (users({"username": "u"}, {"username": "u"}), "names u twice"),
        (claims("a", "b"), "names hd twice, with different settings"),
        ({"default_taints": [TAINT, {**TAINT, "value": "b"}]}, "names k:NoSchedule twice, with different settings"),
        ({"machine_pools": {"a": {"taints": [TAINT, TAINT]}}}, "names k:NoSchedule twice"),
        ({"machine_pools": {"a": {"tuning_configs": ["t", "t"]}}}, "names t twice"),
        ({"private_subnet_ids": ["subnet-1", "subnet-1"]}, "names subnet-1 twice"),
        ({"autoscaler_gpus": [GPU, {**GPU, "max": 2}]}, "names nvidia.com/gpu twice, with different settings"),
        ({"registry_config": {"allowed_registries_for_import": [{"domain_name": "a"}] * 2}}, "names a twice"),
        (
            {"registry_config": {"registry_sources": {"blocked_registries": "a", "insecure_registries": "a"}}},
            "both blocked and insecure",
        ),
        ({"default_labels": '{"a": "b", "a": "c"}'}, "has the key 'a' twice"),
        ({**GITOPS, "gitops_sources": [{**SOURCE, "targetrevision": "v1"}]}, "Did you mean targetRevision"),
        ({**GITOPS, "gitops_sources": [{**SOURCE, "ref": "r"}] * 2}, "names the ref 'r' twice"),
        ({**GITOPS, "gitops_repositories": {"a": REPOSITORY, "b": {**REPOSITORY, "username": "v"}}}, "the url of a"),
        (users({"username": "u", "pasword": SECRET}), "users.pasword: no such setting. Did you mean password"),
        (users({"username": "u", f"password:{SECRET}": None}), "Write a colon and a space after password"),
        (users({"username": "u", "password": "Ab", SECRET: None}), "quotes around a value that has a comma"),
        (users({"username": "u", SECRET: "x"}), "has an unknown key"),
        (users({"username": f"u:{SECRET}", "password": "weak"}), "the user name (not shown"),
        (users({"username": f"u password:{SECRET}"}), "runs on into password"),
        (users(f"u:{SECRET}"), "must be a map"),
        (admins(f"u:{SECRET}", f"u:{SECRET}"), "the user name (not shown"),
        (admins({"name": "u", f"password:{SECRET}": None}), "has the key (not shown"),
        ({f"admin_password:{SECRET}": None}, "Write a colon and a space after rosa_admin_password"),
        ({"identity_providers": {f"client_secret:{SECRET}": None}}, "has a name with : or ="),
        ({"identity_providers": {"g": {"type": f"github client_secret:{SECRET}"}}}, "must be one of"),
        ({"identity_providers": {"g": {"type": "github", "client_id": f"a client_secret:{SECRET}"}}}, "runs on into"),
        ({"identity_providers": {"l": {"type": "ldap", "url": f"u:{SECRET}@ldap"}}}, "must start with ldap://"),
        ({"identity_providers": {"o": {"type": "openid", "issuer": f"https://a?client_secret={SECRET}"}}}, "no query"),
        ({"private": f"true rosa_ocm_token={SECRET}"}, "must be true or false"),
        ({"https_proxy": f"http://u:ab/{SECRET}@proxy:3128"}, "rosa_https_proxy: its user name or password has one"),
        ({"http_proxy": f"http://u:12/{SECRET}@proxy:3128"}, "percent-encoded"),
        ({"api_proxy_url": f"socks5://u:12#{SECRET}@proxy"}, "percent-encoded"),
        ({**GITOPS, "gitops_repositories": {"a": {**REPOSITORY, "proxy": f"http://u:?{SECRET}@p"}}}, "percent-encoded"),
        ({**GITOPS, "gitops_git_repo_url": f"https://u:ab/{SECRET}@git.example.com/a"}, "must hold no login"),
        ({**GITOPS, "gitops_sources": [{"repoURL": f"https://u:ab/{SECRET}@git.example.com"}]}, "must hold no login"),
    ],
)
def test_a_variable_is_refused_and_no_secret_is_quoted(variables, expected):
    message = refusal(**variables)
    assert expected in message
    assert SECRET not in message


def test_ranchers_variables_are_not_quoted_either():
    variables = {
        "rancher_cert_manager_configuration": {f"aws_secret_access_key:{SECRET}": None},
        f"rancher_tls_private_key:{SECRET}": None,
    }
    message = str(read_inputs(variables, "a", ("rke2_", "rancher_")).problems)
    assert "after aws_secret_access_key" in message
    assert "after rancher_tls_private_key" in message
    assert SECRET not in message


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("rosa_htpasswd_idp", {"users": [{"username": "u", f"password:{SECRET}": None}]}, "a space after password"),
        ("rosa_htpasswd_idp", {"users": [f"u:{SECRET}"]}, "`users`: must be a list of maps"),
        ("rosa_htpasswd_idp", {"users": f"username=u {SECRET}=x"}, "has an unknown key"),
        ("rosa_htpasswd_idp", {"users": [{"username": "u", "pasword": "x"}]}, "Unsupported parameters"),
        ("rosa_identity_provider", {f"client_secret:{SECRET}": None}, "a space after client_secret"),
        ("rosa_identity_provider", {"type": f"github client_secret:{SECRET}"}, "`type`: cannot be what was given"),
        ("rosa_hcp_cluster", {"admin_credentials": f"u:{SECRET}"}, "must be a map"),
    ],
)
def test_a_modules_malformed_option_is_not_quoted(name, written, expected):
    spec = importlib.import_module(f"ansible_collections.rosette.aws.plugins.modules.{name}").SPEC
    _params, error = validated(spec, written, set())
    assert expected in error
    assert SECRET not in error


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("rosa_htpasswd_idp", {"name": "a", "users": []}, "state: absent"),
        ("rosa_group_members", {**admins({"nam": "m"}), "state": "absent"}, "has the key nam"),
        ("rosa_log_forwarder", {"log_forwarders": [{"destination": "s3"}] * 2}, "names s3 twice"),
    ],
)
def test_a_module_refuses_the_same(name, written, expected):
    assert expected in module(name, cluster="demo", **written)["msg"]


@pytest.mark.parametrize(
    ("variables", "once"),
    [
        ({"no_proxy": "a,b,a"}, {"no_proxy": "a,b"}),
        ({"control_plane_log_s3_groups": ["api", "API"]}, {"control_plane_log_s3_groups": ["api"]}),
        ({"image_mirrors": {"a": {"mirrors": ["m", "m"]}}}, {"image_mirrors": {"a": {"mirrors": ["m"]}}}),
        (claims("a", "a"), claims("a")),
        (admins("b", {"name": "b", "state": "present"}), None),
        ({**GITOPS, "gitops_sources": [SOURCE, SOURCE]}, None),
    ],
)
def test_a_harmless_repeat_draws_a_warning_and_is_dropped_unless_order_counts(variables, once):
    assert refusal(**variables) == ""
    [warning] = limit_warnings(ROSA_VARIABLES, options(**variables))
    assert "twice" in warning
    assert without_repeats(ROSA_VARIABLES, options(**variables)) == options(**(once or variables))


def test_a_provider_whose_last_user_was_deleted_draws_a_warning():
    def warnings(**more):
        return list(limit_warnings(ROSA_VARIABLES, options(identity_providers={"a": {"type": "htpasswd", **more}})))

    assert "lists no users, so all that it has stay" in warnings(users=None)[0]
    assert warnings(users=[{"username": "u"}]) == warnings(state="absent") == []


def test_a_chart_value_that_is_set_twice_must_agree():
    def values(second):
        written = {"auditLog.level": 1, "auditLog": {"level": second}}
        return chart_values(
            {"rancher_helm_chart_use_strategy": "provide", "rancher_helm_chart_values": written}, private_ca=False
        )

    assert values("1") == {"auditLog": {"level": 1}}
    with pytest.raises(BadKey, match="twice"):
        values(0)


@pytest.mark.parametrize("holder", ["live", "wanted", None])
def test_the_diff_of_the_root_application_shows_no_secret_that_comes_or_goes(holder):
    def sources(side):
        name, value = ("db.password", SECRET) if side == holder else ("colour", side)
        return [{**SOURCE, "helm": {"parameters": [{"name": name, "value": value}]}}]

    live = {"metadata": {"annotations": {MARK: "a"}}, "spec": {"source": sources("live")[0]}}
    run = Run(planning=True)
    applier = KubeApplier(run, SimpleNamespace(get=lambda *_: live), 1)
    application.apply(applier, {"name": "root", "prune": False, "sources": sources("wanted")})
    [change] = run.outcome.changes
    assert SECRET not in repr(change)
    for side, values in (("live", change.before), ("wanted", change.after)):
        assert ("colour" in str(values)) == (side != holder)
        assert values["spec"]["source"]["repoURL"] == SOURCE["repoURL"]


def test_ranchers_lists_warn_too_and_waves_may_repeat():
    assert list(limit_warnings(RANCHER_VARIABLES, {"rancher_client_cidrs": ["192.0.2.0/24"] * 2}))
    waves = options(upgrade_waves=[1, 1])
    assert (list(limit_warnings(ROSA_VARIABLES, waves)), without_repeats(ROSA_VARIABLES, waves)) == ([], waves)


@pytest.mark.parametrize(
    "url",
    ["http://u:{}@p:3128", "http://u:a/b{}@p", 'http://u@x:a"@{}@p', "https://{}@git/a", "https://a/b?x=1&token={}"],
)
def test_a_password_in_a_url_is_masked(url):
    value = {"items": [f"see {url.format(SECRET)} now"]}
    assert SECRET not in str(without_url_passwords(value))
    [found] = url_passwords(value)
    assert SECRET in found


@pytest.mark.parametrize("url", ["oci://r:5000/a@sha256:1", "ssh://git@host:22/a", "https://[::1]:6443/a@b"])
def test_a_url_without_one_stays_readable(url):
    assert without_url_passwords(url) == url


def test_a_failed_template_is_quoted_only_where_there_is_no_secret():
    def why(name, text):
        return why_unreadable(name, AnsibleError(text), ("rosa_",))

    assert "!unsafe" in why("rosa_admin_password", f"unexpected char. String: {SECRET}{{{{")
    assert why("rosa_identity_providers", f"['{SECRET}', '{{{{ b }}}}']: 'b' is undefined") == "'b' is undefined"
    assert why("rosa_region", "unexpected char") == "unexpected char"


@pytest.mark.parametrize(
    "text", [f"-----BEGIN PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----\n", f"user: a\npassword: |\n  {SECRET}"]
)
def test_a_file_with_a_secret_in_any_list_is_refused_and_never_quoted(text):
    lists = [name for name, option in ROSA_VARIABLES.items() if option.type == "list"]
    inputs = read_inputs({"rosa_region": "us-east-1", **{f"rosa_{name}": text for name in lists}}, "demo")
    assert {problem.path[0] for problem in inputs.problems} == set(lists)
    assert SECRET not in repr([inputs.problems, inputs.options])
