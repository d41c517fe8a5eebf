"""Each deletion and each `find` names the error codes that mean that its own subject is gone."""

import ast

import pytest
from botocore import xform_name

from ansible_collections.rosette.aws.plugins.module_utils.aws import gone
from ansible_collections.rosette.aws.plugins.module_utils.aws.library import core_session
from ansible_collections.rosette.aws.plugins.module_utils.aws.session import Aws
from tests.support.runner import ROOT


def calls_in_the_source():
    """Those that name their operation. The session refuses one that it is given in a variable, if that has no code."""
    for path in (ROOT / "plugins").rglob("*.py"):
        text = path.read_text()
        for node in ast.walk(ast.parse(text)) if "aws.find(" in text or "aws.delete(" in text else ():
            is_one = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("aws.find", "aws.delete"))
            if is_one and all(isinstance(argument, ast.Constant) for argument in node.args[:2]):
                yield node.args[0].value, node.args[1].value


def test_each_call_in_the_source_has_its_codes():
    calls = set(calls_in_the_source())
    assert {("ec2", "release_address"), ("elbv2", "deregister_targets")} <= calls
    assert all(gone.gone_codes(*call) for call in calls)


@pytest.mark.parametrize("kind", ["find", "delete"])
def test_a_call_that_names_no_code_is_not_sent(box, kind):
    with pytest.raises(LookupError, match="delete_volume"):
        getattr(Aws({"region": "us-east-1"}), kind)("ec2", "delete_volume", VolumeId="vol-1")
    assert box.log.requests == []


@pytest.mark.parametrize("service", ["efs", "elbv2", "iam", "kms", "logs", "route53", "secretsmanager", "ssm"])
def test_the_codes_are_those_of_botocores_models(service):
    model, codes = core_session().get_service_model(service), gone._CODES[service]
    operations = {xform_name(name): name for name in model.operation_names}
    for operation, named in codes.items() if isinstance(codes, dict) else [(None, codes)]:
        # The model lists none for a target group that is gone, whose deletion succeeds.
        is_listed = operation not in (None, "delete_target_group")
        owner = model.operation_model(operations[operation]) if is_listed else model
        assert set(named.split()) <= {shape.error_code for shape in owner.error_shapes}, operation
