"""The option tables: what is derived from them, and that variables and module options agree."""

import ast
import importlib
import subprocess
import sys

import grimp
import pytest
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.rosette.aws.plugins.module_utils.core.problems import Code, Problem, invalid, required
from ansible_collections.rosette.aws.plugins.module_utils.options.checks import switch_warnings
from ansible_collections.rosette.aws.plugins.module_utils.options.modules import MODULES
from ansible_collections.rosette.aws.plugins.module_utils.options.tables.pools import DEFAULT_POOLS, POOL, SHAPE
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.planning import Plan
from ansible_collections.rosette.aws.plugins.plugin_utils.engine.procedure import Conclusion, Procedure, Step
from ansible_collections.rosette.aws.plugins.plugin_utils.rosa import rules
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import without_refused
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.roles import RANCHER_VARIABLES, ROSA_VARIABLES
from tests.support import inventories
from tests.support.runner import ROOT

PLUGINS = "ansible_collections.rosette.aws.plugins"
HERE = {"cluster_name": "demo", "region": "us-east-1"}
WEST_KEY = "arn:aws:kms:us-west-2:123456789012:key/a"


def variables(**given):
    return inventories.options(**{**HERE, **given})


def module_problems(name, /, **options):
    spec = importlib.import_module(f"{PLUGINS}.modules.{name}").SPEC
    identity = {key: value for key, value in {**HERE, "cluster": "demo"}.items() if key in spec.table}
    identity |= {key: "ada" for key, option in spec.argument_spec.items() if option.get("required")}
    checked = ArgumentSpecValidator(spec.argument_spec).validate({**identity, **options})
    assert checked.error_messages == []
    return spec.problems(checked.validated_parameters)


@pytest.mark.parametrize(
    "bad",
    [
        {"cluster_name": "Demo"},
        {"region": "us_east_1"},
        {"aws_account_id": "12"},
        {"tags": {"aws:team": "a"}},
        {"openshift_version": "4.2"},
        {"upgrade_acknowledgements_for": ["next"]},
        {"upgrade_timeout": -1},
        {"create_timeout": 0},
        {"machine_cidr": "10.0.0.1/16"},
        {"vpc_cidr": "10.0.0.0/8"},
        {"host_prefix": 5},
        {"https_proxy": "proxy:3128"},
        {"default_disk_size": 10},
        {"default_labels": {"a b": "c"}},
        {"default_taints": [{"key": "a"}]},
        {"default_replicas": 2, "default_min_replicas": 1},
        {"default_min_replicas": 3, "default_max_replicas": 2},
        {"permissions_boundary": "mine"},
        {"account_role_prefix": "a b"},
        {"kms_key_arn": WEST_KEY},
        {"efs_kms_key_arn": WEST_KEY},
        {"kms_key_deletion_window": 3},
        {"private_subnet_cidrs": ["10.0.0.0"]},
        {"api_endpoint_allowed_cidrs": ["everywhere"]},
        {"autoscaler_max_node_provision_time": "soon"},
        {"admin_username": "a/b"},
        {"group_members": {"admins": ["a"]}},
        {"machine_pools": [{"name": "a", "max_surge": "many"}]},
        {"kubelet_configs": [{"name": "a", "pod_pids_limit": 1}]},
        {"api_proxy_url": "ftp://proxy"},
    ],
    ids=lambda bad: "+".join(bad),
)
def test_a_bad_value_has_the_same_reason_as_a_variable_and_in_every_module_that_takes_it(bad):
    reasons = {problem.text for problem in rules.problems(variables(**bad))}
    assert reasons
    taking = {
        name: {option: bad[spec.variable] for option, spec in table.items() if spec.variable in bad}
        for name, table in MODULES.items()
    }
    taking = {
        name: options
        for name, options in taking.items()
        if len(options) == len(bad) and "cluster" not in options and name != "rosa_api"
    }
    if "https_proxy" in bad:
        del taking["rosa_network"]  # it only asks whether there is one, and has always taken any text
    assert taking
    for name, options in taking.items():
        assert {problem.text for problem in module_problems(name, **options)} == reasons, name


@pytest.mark.parametrize(
    "pool",
    [
        {"name": "Gpu"},
        {"name": "a", "disk_size": 10},
        {"name": "a", "replicas": 1, "max_replicas": 2},
        {"name": "a", "min_replicas": 3, "max_replicas": 2},
        {"name": "a", "max_spot_price": 0.5},
        {"name": "a", "kubelet_configs": ["a", "b"]},
    ],
)
def test_an_item_has_the_same_reason_in_the_inventory_in_a_list_and_alone(pool):
    [as_variable] = rules.problems(variables(machine_pools=[pool]))
    [alone] = module_problems("rosa_machine_pool", **pool)
    assert module_problems("rosa_machine_pool", machine_pools=[pool]) == [as_variable]
    assert as_variable.path == ("machine_pools", pool["name"], *alone.path)
    assert as_variable.text.replace(f"machine_pools.{pool['name']}.", "") == alone.text


def test_the_default_pools_have_a_named_pools_limits():
    for name, option in SHAPE.items():
        twin = DEFAULT_POOLS[f"default_{name}"]
        assert (twin.type, twin.limits, twin.classic) == (option.type, POOL[name].limits, POOL[name].classic)
    pool = {"name": "a", "replicas": 1, "disk_size": 100}
    classic = variables(hosted_control_plane=False, default_disk_size=100, machine_pools=[pool])
    reason = "must be from 128 to 16384, not 100."
    assert set(rules.problems(classic)) == {
        invalid("default_disk_size", reason),
        invalid("machine_pools.a.disk_size", reason),
    }


def test_every_name_in_a_table_is_that_of_an_option():
    everything = [ROSA_VARIABLES, RANCHER_VARIABLES, *MODULES.values()]
    known = {name for table in everything[:2] for name, _option in table.flattened()}
    for table in everything:
        assert {option.variable for option in table.values()} - {None} <= known
        assert {switch.name for option in table.values() for switch in option.needs} <= known
        assert {other for option in table.values() for other in option.excludes} <= table.keys()


def test_an_option_that_is_named_like_a_secret_is_never_logged():
    endings = ("password", "_secret", "_token", "private_key", "secret_key", "secret_body")
    for table in (ROSA_VARIABLES, *MODULES.values()):
        assert [name for name, option in table.flattened() if name.endswith(endings) != option.secret] == []
    assert MODULES["rosa_htpasswd_idp"].module_spec()["users"]["options"]["password"]["no_log"] is True


@pytest.mark.parametrize(
    ("given", "switch"),
    [
        ({"bastion_instance_type": "t3.small"}, "`enable_bastion` is true"),
        ({"bastion_instance_type": "t3.small", "enable_bastion": False}, "`enable_bastion` is true"),
        ({"gitops_git_repo_url": "https://git.example.com/a"}, "`enable_gitops_bootstrap` is true"),
        ({"gitops_git_target_revision": "main"}, "`enable_gitops_bootstrap` is true"),
        ({"private_subnet_cidrs": ["10.0.0.0/24"], "enable_efs": False}, "`enable_efs` is true"),
        ({"operator_catalog": "mine"}, "`enable_efs_csi` or `enable_gitops_bootstrap` is true"),
        ({"acm_hub_api_token": "a"}, "`acm_mode` is spoke or noacm"),
        ({"control_plane_log_s3_retention_days": 0}, "`enable_control_plane_log_forwarding` is true"),
        ({"admin_username": "ada"}, "`enable_cluster_admin` is true"),
        ({"acm_hub": "hub", "acm_mode": "hub"}, "`acm_mode` is spoke"),
        (
            {"autoscaler_max_nodes_total": 9, "cluster_autoscaler_enabled": False},
            "`cluster_autoscaler_enabled` is true",
        ),
        ({"control_plane_log_s3_retention_days": 7}, "`enable_control_plane_log_forwarding` is true"),
        (
            {"control_plane_log_cloudwatch_groups": ["scheduler"], "enable_control_plane_log_forwarding": True},
            "`control_plane_log_cloudwatch_enabled` is true",
        ),
        ({"additional_secrets": ["a"], "enable_secrets_manager_iam": False}, "`enable_secrets_manager_iam` is true"),
    ],
)
def test_a_setting_whose_switch_is_off_draws_a_warning(given, switch):
    expected = f"`{next(iter(given))}`: has no effect unless {switch}."
    assert list(switch_warnings(ROSA_VARIABLES, variables(**given))) == [expected]


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"bastion_instance_type": "t3.small", "enable_bastion": True},
        {"private_subnet_cidrs": ["10.0.0.0/24"]},
        {"admin_username": "ada", "enable_cluster_admin": False},
        {"autoscaler_max_nodes_total": 9},
        {"operator_catalog": "mine", "enable_efs_csi": True},
        {"control_plane_log_s3_retention_days": 7, "enable_control_plane_log_forwarding": True},
    ],
)
def test_a_setting_that_works_and_a_default_draw_none(given):
    assert list(switch_warnings(ROSA_VARIABLES, variables(**given))) == []


def test_a_refused_value_is_dropped_by_its_path_whatever_the_text_says():
    configs = {"a.b": {"pod_pids_limit": 1}, "a": {"pod_pids_limit": 5000}}
    options = variables(kubelet_configs=configs, create_timeout=-1, fips=True)
    problems = [*rules.problems(options), Problem((), Code.BLOCKED, "`fips`: only reads as if it were about one.")]
    left = without_refused(ROSA_VARIABLES, options, problems)
    assert ([config["name"] for config in left["kubelet_configs"]], left["create_timeout"], left["fips"]) == (
        ["a"],
        60,
        True,
    )


def test_a_programming_error_in_a_step_is_raised_though_the_inputs_have_problems():
    steps = (Step("broken", "iam", lambda context: context.options["no such key"]),)
    plan = Plan(
        Procedure("test", steps, lambda *_: Conclusion(), rules.problems), variables(host_prefix=5), check_mode=True
    )
    with pytest.raises(KeyError, match="no such key"):
        plan.plan()


def test_a_value_that_cannot_be_read_is_not_also_called_missing():
    unreadable, missing = invalid("region", "must be text."), required("region")
    plan = Plan(
        Procedure("test", (), lambda *_: Conclusion(), lambda _: [missing]), variables(region=None), check_mode=True
    )
    assert plan.plan() == [missing]
    assert plan.plan([unreadable]) == [unreadable]


def test_mypy_sees_a_misspelt_option(tmp_path):
    (tmp_path / "tables.py").write_text((ROOT / "plugins/module_utils/options/types.py").read_text())
    (tmp_path / "use.py").write_text(
        "from tables import Pool\n\ndef size(pool: Pool) -> object:\n    return pool['disk_sise']\n"
    )
    done = subprocess.run([sys.executable, "-m", "mypy", "use.py"], cwd=tmp_path, capture_output=True, text=True)
    assert 'TypedDict "Pool" has no key "disk_sise"' in done.stdout


def test_no_typed_option_is_read_with_get_which_mypy_would_let_pass():
    folders = ("module_utils/operations", "module_utils/gitops", "module_utils/options", "plugin_utils/r*")
    found = [
        f"{path.name}:{node.lineno}"
        for folder in folders
        for path in (ROOT / "plugins").glob(f"{folder}/**/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("options.get", "context.options.get", "self.context.options.get")
        and isinstance(node.args[0], ast.Constant)
    ]
    assert found == []


def test_module_utils_holds_only_what_a_module_imports():
    graph = grimp.build_graph(PLUGINS, cache_dir=None)
    shipped = graph.find_upstream_modules(f"{PLUGINS}.modules", as_package=True)
    files = (path.relative_to(ROOT / "plugins").with_suffix("") for path in ROOT.glob("plugins/module_utils/**/*.py"))
    assert {".".join((PLUGINS, *path.parts)) for path in files} - shipped == set()


def test_a_refused_module_still_masks_the_password_of_its_proxy():
    spec = importlib.import_module(f"{PLUGINS}.modules.rosa_network").SPEC
    written = {**HERE, "cluster_name": "Demo", "https_proxy": "http://u:Sekr3t@proxy:3128"}
    params = ArgumentSpecValidator(spec.argument_spec).validate(written).validated_parameters
    reply = spec.execute(params, check_mode=False, diff=False)
    assert (reply.result["failed"], reply.secrets) == (True, {"Sekr3t"})


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("rosa_hcp_cluster", {"state": "absent", "destroy_timeout": 0}),
        ("rosa_kms_keys", {"state": "absent", "kms_key_deletion_window": 0}),
        ("rosa_hcp_cluster", {"admin_credentials": {"username": "", "password": "Long-enough-Pass1"}}),
    ],
)
def test_an_empty_or_zero_value_that_would_be_used_is_refused(name, bad):
    assert [problem.path[0] for problem in module_problems(name, **bad)] == list(bad.keys() - {"state"})
