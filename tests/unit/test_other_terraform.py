"""Variables files that are not a module's whole input: those of other roots, and of the provider's resources."""

import json

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.plugin_utils.drafts.rendering import remarks
from ansible_collections.rosette.aws.plugins.plugin_utils.tfvars.convert import convert
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.terraform_names import CLASSIC, PATTERN, RED_HAT
from tests.support.inventories import options, written

EITHER_KIND = {"cluster_name": "lab", "aws_region": "us-east-1", "openshift_version": "4.20.8", "create_oidc": True}
CALL = 'module "a" {{\n  source = "{}"\n  cluster_name = var.cluster_name\n  {}\n}}\n'
HCP_SOURCE = "terraform-redhat/rosa-hcp/rhcs"


@pytest.fixture
def converted(tmp_path):
    def run(values, beside=(), folder=".", **variables):
        path = tmp_path / folder / "terraform.tfvars"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(values if isinstance(values, str) else json.dumps(values))
        for name, text in dict(beside).items():
            path.with_name(name).write_text(text)
        draft = convert(options(tfvars=str(path), **variables))
        return {"name": draft.name, **written(draft)}, "\n".join(remarks(draft))

    return run


@pytest.mark.parametrize(
    "values",
    [
        CALL.format(HCP_SOURCE, ""),
        'cluster_name = local.name\nresource "rhcs_cluster_rosa_classic" "a" {}',
        {"module": {"a": {"source": HCP_SOURCE}}},
        {**EITHER_KIND, "cloud_region": "us-east-1"},
        {**EITHER_KIND, "azs": ["a"], "workers": 3, "size": "big", "team": "a"},
        {"cluster_name": "lab", "openshift_version": "4.20.8"},
    ],
)
def test_what_is_no_modules_file_points_to_export(converted, values):
    with pytest.raises(Failure, match=r"rosette\.aws\.export"):
        converted(values)


def test_a_foreign_file_is_converted_for_one_who_names_the_module(converted):
    variables, notes = converted({**EITHER_KIND, "cloud_region": "us-east-1"}, tfvars_module=CLASSIC)
    assert (variables["hosted_control_plane"], variables.get("private")) == (False, None)
    assert "rosette.aws.export" in notes


@pytest.mark.parametrize(
    ("more", "beside"),
    [
        ({"aws_private_link": False}, {}),
        ({"hosted_control_plane": False}, {}),
        ({"hcp": "false"}, {}),
        ({"is_classic": True}, {}),
        ({"cluster_type": "ROSA-Classic"}, {}),
        ({"machine_pools": {"a": {"machine_type": "m5.xlarge", "replicas": 1}}}, {}),
        ({}, {"main.tf": CALL.format("terraform-redhat/rosa-classic/rhcs", "")}),
        ({}, {"main.tf": CALL.format("git::https://example.com/terraform-rhcs-rosa-classic.git?ref=v1", "")}),
        ({}, {"main.tf": CALL.format("./modules/rosa-cluster-classic", "fips = local.fips")}),
        ({}, {"a.tf": 'resource "rhcs_cluster_rosa_classic" "a" {\n  name = "a"\n  lifecycle {}\n}'}),
    ],
)
def test_classic_never_becomes_hcp(converted, more, beside):
    assert converted({**EITHER_KIND, **more}, beside)[0]["hosted_control_plane"] is False
    for module in (RED_HAT, PATTERN):
        with pytest.raises(Failure, match=r"builds HCP, and .* says Classic"):
            converted({**EITHER_KIND, **more}, beside, tfvars_module=module)


def test_a_kind_that_the_file_does_not_tell_is_assumed_aloud_or_asked_for(converted):
    variables, notes = converted(EITHER_KIND)
    assert "hosted_control_plane" not in variables
    assert f"HCP is assumed. For Classic, convert again with -e rosa_tfvars_module={CLASSIC}" in notes
    assert converted(EITHER_KIND, hosted_control_plane=False)[0]["hosted_control_plane"] is False
    assert "assumed" not in converted(EITHER_KIND, hosted_control_plane=True)[1]
    with pytest.raises(Failure, match=f"fit {RED_HAT} and .*{CLASSIC}, whose"):
        converted({**EITHER_KIND, "multi_az": True})


@pytest.mark.parametrize(
    ("beside", "note"),
    [
        ({"main.tf": CALL.format(HCP_SOURCE, "private = true")}, "main.tf also sets private."),
        ({"main.tf": CALL.format(HCP_SOURCE, "kms_key_arn = var.key # unset")}, "main.tf also sets kms_key_arn."),
        ({"main.tf": CALL.format(HCP_SOURCE, 'ec2_metadata_http_tokens = "required"')}, "also sets ec2_"),
        ({"main.tf": CALL.format(HCP_SOURCE, 'tags = { audit = "yearly" }')}, "also sets tags"),
        ({"main.tf": f'module "a" {{ source = "{HCP_SOURCE}"'}, "main.tf could not be read"),
        ({"a.auto.tfvars": 'private = true\nadmin_credentials_password = "Hidden"'}, "also sets private, admin_"),
    ],
)
def test_what_a_file_beside_it_sets_is_named_and_keeps_out_the_less_safe_defaults(converted, beside, note):
    variables, notes = converted(EITHER_KIND, beside)
    assert not variables.keys() & {"private", "ec2_metadata_http_tokens"}
    assert note in notes
    assert "Hidden" not in notes


@pytest.mark.parametrize(
    "beside",
    [
        {"main.tf": CALL.format(HCP_SOURCE, "etcd_encryption = true")},
        {"main.tf": CALL.format(HCP_SOURCE, "etcd_encryption = var.create_oidc")},
        {"main.tf": CALL.format(HCP_SOURCE, "etcd_kms_key_arn = aws_kms_key.a.arn")},
        {"main.tf": CALL.format(HCP_SOURCE, "properties = { zero_egress = true }")},
        {"a.auto.tfvars.json": '{"etcd_encryption": true}'},
    ],
)
def test_a_protection_that_only_a_file_beside_it_sets_is_refused(converted, beside):
    with pytest.raises(Failure, match=f": {next(iter(beside))} sets it"):
        converted(EITHER_KIND, beside)


def test_files_beside_it_that_add_nothing_change_nothing(converted):
    beside = {
        "main.tf": CALL.format(HCP_SOURCE, "create_oidc = true"),
        "vpc.tf": CALL.format("terraform-redhat/rosa-classic/rhcs//modules/vpc", "fips = true"),
        "a.auto.tfvars": "# none",
        "other.tfvars": "fips = true",
    }
    assert converted(EITHER_KIND, beside)[0]["private"] is False


def test_only_the_validated_patterns_folder_names_a_cluster(converted):
    values = {"region": "us-east-1", "network_type": "private"}
    assert converted(values, folder="clusters/shop")[0]["name"] == "shop"
    with pytest.raises(Failure, match="names no cluster"):
        converted(values, folder="stages/shop")
