"""What we say that we read is in the real answers and the OpenAPI documents, and the simulator answers alike."""

import json
import re

from ansible_collections.rosette.aws.plugins.plugin_utils.answers.check import deviations, shapes_at
from ansible_collections.rosette.aws.plugins.plugin_utils.answers.kinds import SHAPES
from ansible_collections.rosette.aws.plugins.plugin_utils.answers.shape import json_type
from tests.support.answers import real_answers
from tests.support.fake_account import PASSWORD, Api, FakeAccount, mocked_aws, upgrade
from tests.support.openapi import NEWER_FIELDS, WRAPPED_IN_ITEMS

# What the simulator has and we read, and a real answer lacks: it is older than the field, or had nothing to put there.
# test_real_answers.py shows that we do without these.
_CHANNELS = "channel version.available_channels"
ABSENT = {
    "classic-cluster": f"{_CHANNELS} version.available_upgrades aws.sts.oidc_config",
    "classic-cluster-error": f"{_CHANNELS} version.available_upgrades openshift_version",
    "hcp-cluster": f"{_CHANNELS} version.end_of_life_timestamp domain_prefix infra_id external_auth_config "
    "aws.audit_log aws.ec2_metadata_http_tokens aws.sts.managed_policies aws.sts.oidc_config "
    "nodes.compute_root_volume",
    "hcp-ingresses": "load_balancer_type route_namespace_ownership_policy route_wildcard_policy",
    "machine-types": "architecture",
    "versions": "available_channels",
}


def test_each_real_answer_has_what_we_read(shared):
    answers = real_answers(shared)
    assert [name for name, (path, _answer) in answers.items() if not shapes_at(path)] == ["hcp-groups"]
    assert [str(item) for path, answer in answers.values() for item in deviations("GET", path, answer)] == []


def _schema_of(shared, shape):
    for file in (shared / "ocm").glob("*.openapi.json"):
        document = json.loads(file.read_bytes())
        for template, operations in sorted(document["paths"].items()):
            operation = operations.get("get") or operations.get("post")
            wanted = re.sub(r"logs/\*", "logs/install", shape.route).replace("aws/regions", "*/regions")
            if re.sub(r"\{\w+\}", "*", template).partition("/v1")[2] == wanted:
                answer = next(item for status, item in operation["responses"].items() if status.startswith("2"))
                schema = answer["content"]["application/json"]["schema"]
                return schema if shape.single else schema["properties"]["items"]["items"], document["components"][
                    "schemas"
                ]
    raise AssertionError(f"no path for {shape.kind}")


def _documented(schema, schemas, path):
    """The JSON type that the documents give a path, or None."""

    def resolved(part):
        if "$ref" not in part:
            return part
        name = part["$ref"].rpartition("/")[2]
        found = schemas[name]
        fields = {**found.get("properties", {}), **NEWER_FIELDS.get(name, {})}
        fields |= {key: {"properties": {"items": fields[key]}} for key in WRAPPED_IN_ITEMS.get(name, ())}
        for base in found.get("allOf", ()):
            fields |= resolved(base).get("properties", {})
        return {**found, "properties": fields}

    part = resolved(schema)
    for step in re.findall(r"\[]|[^.\[]+", path):
        part = (
            part.get("items")
            if step == "[]"
            else part.get("properties", {}).get(step, part.get("additionalProperties"))
        )
        if not part:
            return None
        part = resolved(part)
    return part.get("type", "object").replace("integer", "number")


def test_each_field_that_we_read_is_documented_with_that_type(shared):
    wrong = []
    for shape in SHAPES:
        schema, schemas = _schema_of(shared, shape)
        for path, read in shape.reads.items():
            documented = _documented(schema, schemas, path)
            if documented is None or read.type not in (None, documented):
                wrong.append(f"{shape.kind}: {path} is {documented}, not {read.type}")
    assert not wrong, "\n".join(wrong)


def _types(value, path=""):
    """The JSON type at each path of a document."""
    inner = (
        {f"{path}.{key}".lstrip("."): item for key, item in value.items()}.items() if isinstance(value, dict) else ()
    )
    inner = [(f"{path}[]", item) for item in value] if isinstance(value, list) else inner
    return {path: json_type(value)} | {key: kind for at, item in inner for key, kind in _types(item, at).items()}


def _simulated(api):
    """The simulator's answer in each situation that a real one was recorded in."""
    hosted, classic = api.create(), api.create(hosted=False)
    api.settings.failing_installs = {"failed"}
    failed = api.create({"name": "failed"}, hosted=False)
    users = {"users": {"items": [{"username": "a", "password": PASSWORD}]}}
    api.post(f"{hosted}/identity_providers", {"type": "HTPasswdIdentityProvider", "name": "a", "htpasswd": users})
    api.post(f"{hosted}/groups/cluster-admins/users", {"id": "a"})
    api.settings.upgrade_seconds = 3600
    policy = api.post(f"{classic}/upgrade_policies", upgrade())
    organization = api.get("/api/accounts_mgmt/v1/current_account")["organization"]["id"]
    paths = {
        **{
            f"hcp-{part}": hosted
            for part in ("gate-agreements", "groups", "identity-providers", "ingresses", "node-pools")
        },
        **{f"classic-{part}": classic for part in ("ingresses", "machine-pools", "upgrade-policies")},
    }
    paths = {name: f"{cluster}/{name.partition('-')[2].replace('-', '_')}" for name, cluster in paths.items()}
    paths |= {
        name: f"/{name.replace('-', '_')}" for name in ("machine-types", "oidc-configs", "version-gates", "versions")
    }
    paths |= {"hcp-cluster": hosted, "classic-cluster": classic, "classic-cluster-error": failed}
    paths["classic-upgrade-policy-state"] = f"{classic}/upgrade_policies/{policy['id']}/state"
    quota = api.get(f"/api/accounts_mgmt/v1/organizations/{organization}/quota_cost", fetchCloudAccounts="true")
    return {"quota-cost": quota, **{name: api.get(path) for name, path in paths.items()}}


def test_the_simulators_answers_have_the_real_shape(shared):
    with mocked_aws() as aws_client:
        simulated = _simulated(Api(FakeAccount(aws_client)))
    answers, only_ours = real_answers(shared), {}
    assert simulated.keys() == answers.keys()
    for name, (path, answer) in answers.items():
        assert deviations("GET", path, simulated[name]) == []
        real, ours = _types(answer), _types(simulated[name])
        assert {at: ours[at] for at in ours.keys() & real.keys() if ours[at] != real[at]} == {}, name
        assert ("items" in ours) == ("items" in real), name
        read = {at for shape in shapes_at(path) for at in shape.reads}
        extra = {at for at in ours.keys() - real.keys() if at.rpartition(".")[0] in real and not at.endswith("[]")}
        if read_anyway := {at.removeprefix("items[].") for at in extra} & read:
            only_ours[name] = read_anyway
    assert only_ours == {name: set(paths.split()) for name, paths in ABSENT.items()}
