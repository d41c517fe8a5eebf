"""The plans of inventories that from_tfvars wrote."""

import json

from ansible_collections.rosette.aws.plugins.plugin_utils.drafts.rendering import remarks
from ansible_collections.rosette.aws.plugins.plugin_utils.tfvars.convert import convert
from tests.support.inventories import options, written
from tests.support.runner import ROOT, refused, site


def converted(tmp_path, **values):
    path = tmp_path / "terraform.tfvars.json"
    path.write_text(json.dumps({"cluster_name": "demo", "region": "us-east-1", **values}))
    return convert(options(tfvars=str(path)))


def test_switches_that_only_the_modules_call_has_are_named_by_the_conversion_and_the_plan(box, tmp_path):
    draft = converted(tmp_path, openshift_version="4.20.8", replicas=2, aws_availability_zones=["us-east-1a"])
    notes, error = "\n".join(remarks(draft)), refused(box, written(draft), check=True)
    for switch in ("rosa_create_account_roles", "rosa_create_operator_roles"):
        assert f"{switch}: false, the module's default" in notes
        assert f"does not exist. To have it made, set {switch} to true." in error
    site({**written(draft), "create_account_roles": True, "create_operator_roles": True}, check=True)


def test_the_validated_patterns_default_logs_are_known_to_ocm(box, tmp_path):
    variables = written(converted(tmp_path, network_type="private", enable_control_plane_log_forwarding=True))
    assert "redhat-marketplace-catalog" in variables["control_plane_log_s3_applications"]
    assert "create log forwarder s3" in site(variables, check=True).changes


def test_the_classic_modules_file_plans(box):
    variables = written(convert(options(tfvars=str(ROOT / "tests/unit/tfvars/classic.tfvars"))))
    assert {"create machine pool spread", "create machine pool placed"} <= set(site(variables, check=True).changes)
