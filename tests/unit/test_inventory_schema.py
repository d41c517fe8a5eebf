"""The JSON Schemas for inventories, against the examples and against the converter."""

import re

import pytest

from ansible_collections.rosette.aws.plugins.plugin_utils.variables.conversion import Converter
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.schema import schema
from tests.support.inventories import loaded, schema_errors, validator
from tests.support.runner import ROOT

SPECS = schema(("rosa_", "rke2_", "rancher_"))
VAULTED = "$ANSIBLE_VAULT;1.1;AES256\n3132\n"
FORMS = [
    *(None, "", " ", True, False, 0, 1, 7, 2.5, "word", "Yes", " off ", "3", "-3.0", "0.5", "1e3", "a, b", "a\nb"),
    *([], ["a", None], [1], [4.2], [["a"]], [{}], {}, {"a": None}, {"no_such_key": 1}),
]


def places(specs, put=lambda value: value):
    """Yield each option at any depth: its name, its spec, and a function that makes the variables that give it."""
    needed = {key: "1" for key, spec in specs.items() if spec.get("required")}
    for name, spec in specs.items():

        def give(value, name=name):
            return put({name: value} if specs is SPECS else {**needed, name: value})

        yield name, spec, give
        if "options" in spec:
            is_map = spec["type"] == "dict"
            yield from places(spec["options"], give if is_map else lambda value, give=give: give([value]))


def converts(variables):
    converter = Converter()
    for name, value in variables.items():
        converter.convert((name,), value, SPECS[name])
    return not converter.problems


def is_valid(variables):
    return validator("vars").is_valid(variables)


def test_both_files_are_schemas_with_the_same_variables():
    inventory, variables = (validator(kind).schema["definitions"]["variables"] for kind in ("inventory", "vars"))
    assert inventory == variables
    assert variables["properties"].keys() == SPECS.keys()
    assert all(item["description"] for item in variables["properties"].values())
    validator("inventory").check_schema(validator("inventory").schema)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*/hosts.yml")), ids=lambda path: path.parent.name)
def test_an_example_is_valid(path):
    assert schema_errors(loaded(path.read_text())) == []


def test_the_starter_projects_files_name_their_schema_and_are_valid():
    project = ROOT / "examples/project"
    files = list((project / "inventory").rglob("*.yml"))
    assert len(files) > 1
    for path in files:
        kind = "vars" if path.parent.name.endswith("_vars") else "inventory"
        named = path.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        installed = project / f"collections/ansible_collections/rosette/aws/docs/{kind}.schema.json"
        assert (path.parent / named).resolve() == installed
        assert schema_errors(loaded(path.read_text()), kind) == []


def test_the_manuals_variables_are_valid():
    pages = "".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    blocks = re.findall(r"^```yaml\n((?:rosa|rke2|rancher)[_:].*?)^```", pages, re.DOTALL | re.MULTILINE)
    assert blocks
    for block in blocks:
        assert schema_errors(loaded(block), "inventory" if re.match(r"[a-z]+:", block) else "vars") == []


def test_each_option_takes_the_forms_that_the_converter_takes_and_no_other():
    seen, differing = set(), []
    for name, spec, give in places(SPECS):
        kind = repr({**spec, "default": None, "no_log": None})
        if kind in seen or spec.get("required") or re.search("account_id$|tags$", name):
            continue
        seen.add(kind)
        choices = [form for choice in spec.get("choices", ()) for form in (choice.upper(), [choice], f"{choice},")]
        for form in (*FORMS, *choices):
            if is_valid(give(form)) != converts(give(form)):
                differing.append((name, form))
    assert differing == []


def test_any_value_may_be_jinja_or_vaulted():
    for _name, _spec, give in places(SPECS):
        assert all(is_valid(give(value)) for value in ("{{ mine }}", VAULTED, {"__ansible_vault": VAULTED}))


@pytest.mark.parametrize(
    "text",
    [
        "{mine: {hosts: [1]}, vault_rosa_token: x, ansible_host: y, rosa_live: {a: 1}}",
        "rosa_machine_pools: {a: , b: {replicas: '2', labels: {n: 1}}, c: '{{ pool }}'}",
        "rosa_machine_pools: [{name: a}, '{% if x %}{{ pool }}{% endif %}']",
        """{rosa_machine_pools: '{"a": {}}', rosa_default_taints: '[]', rosa_tags: '{}', rosa_ingress: '{}'}""",
        "{rosa_aws_account_id: 123456789012, rosa_allow: 'loses_data, Evicts_Pods', rosa_tags: {a: yes, b: }}",
        "rosa_default_replicas: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3132",
        "",
    ],
)
def test_valid_variables(text):
    assert schema_errors(loaded(text), "vars") == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("rosa_regoin: us-east-1", "rosa_regoin"),
        ("rosa-region: us-east-1", "rosa-region"),
        ("rke2_verison: x", "rke2_verison"),
        ("rancher_verison: x", "rancher_verison"),
        ("rosa_machine_pools: {a: {replica: 1}}", "replica"),
        ("rosa_machine_pools: [{name: a, taints: [{key: a, efect: b}]}]", "efect"),
        ("rosa_machine_pools: [{replicas: 1}]", "name"),
        ("rosa_default_taints: [{value: a}]", "key"),
        ("rosa_ingress: {component_routes: {console: {host: a}}}", "host"),
        ("rosa_openshift_version: 4.20", "4.2"),
        ("rosa_tags: {version: 4.20}", "4.2"),
    ],
)
def test_a_mistake_is_named_wherever_variables_stand(text, named):
    wrong = loaded(text)
    inventories = [
        {"rosa": {"hosts": {"a": wrong}}},
        {"all": {"children": {"a": {"children": {"b": {"vars": wrong}}}}}},
    ]
    for [error] in (schema_errors(wrong, "vars"), *map(schema_errors, inventories)):
        assert named in error.partition(": ")[2]


def test_an_inventorys_own_structure():
    valid = ["rosa_prod: {hosts: {rosa_a: }, vars: , children: {b: }}", "a: {hosts: b}", "plugin: rosette.aws.rosa"]
    assert [schema_errors(loaded(text)) for text in (*valid, ".shared: {rosa_region: a}", VAULTED)] == [[]] * 5
    for text in ("rosa: {host: {a: }}", "rosa: {rosa_region: a}", "rosa: {hosts: [a]}"):
        assert schema_errors(loaded(text))
