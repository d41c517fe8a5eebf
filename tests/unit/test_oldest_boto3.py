"""boto3 1.34 works, and an older one is refused. The `box` fixture holds every request to what 1.34 can send."""

import copy

import botocore
import pytest
from botocore.model import ServiceModel
from botocore.serialize import create_serializer

from ansible_collections.rosette.aws.plugins.module_utils.aws import library
from sandbox.log import Request
from tests.support.oldest_boto3 import listed, too_new
from tests.support.runner import ROOT, SMALL, refused
from tools.oldest_boto3 import named_operations


def test_the_list_has_every_operation_that_the_source_names():
    assert set(named_operations()) - set(listed()) == set(), "see tools/oldest_boto3.py"


def test_a_newer_parameter_is_noticed():
    request = Request("ec2", "CreateNatGateway", "POST", "/", body={"SubnetId": "a", "VpcId": "b"})
    assert too_new([request]) == {"CreateNatGateway: VpcId"}


def test_a_model_without_tags_at_creation_sends_the_same_request():
    def request(model):
        operation = ServiceModel(model).operation_model("CreateBucket")
        params = {"Bucket": "b", "CreateBucketConfiguration": {"Tags": [{"Key": "k", "Value": "v"}]}}
        return create_serializer("rest-xml").serialize_to_request(params, operation)

    today = library._loader().load_service_model("s3", "service-2", api_version=None)
    settings = copy.deepcopy(today["shapes"]["CreateBucketConfiguration"])
    del settings["members"]["Tags"]
    old = {**today, "shapes": {**today["shapes"], "CreateBucketConfiguration": settings}}
    library._complete(old)
    assert request(old) == request(today)


def test_an_older_one_is_refused_first_with_the_version_needed(box, monkeypatch):
    monkeypatch.setattr(botocore, "__version__", "1.33.13")
    error = refused(box, SMALL)
    assert "1 problem" in error
    assert "botocore 1.33.13 is too old: 1.34 or later is needed" in error


@pytest.mark.parametrize("file", ["requirements.txt", "plugins/doc_fragments/common.py"])
def test_the_requirements_name_the_oldest(file):
    assert "boto3>={}.{}\n".format(*library.OLDEST) in (ROOT / file).read_text().replace(" ", "")
