import json

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure, ServiceError, Uncertain
from ansible_collections.rosette.aws.plugins.module_utils.ocm.client import Ocm
from ansible_collections.rosette.aws.plugins.module_utils.ocm.cluster_ref import find_cluster
from ansible_collections.rosette.aws.plugins.module_utils.ocm.versions import installable


def to_ocm(request):
    return request.service == "ocm"


def test_the_newest_version_is_found_across_pages_that_ocm_orders_as_text(box):
    assert installable(Ocm({}), "4.20", "stable", None, hosted=True) == "4.20.20"
    assert [request.query["page"] for request in box.log.requests if to_ocm(request)] == ["1", "2"]


def test_the_clis_login_file_is_enough(box, monkeypatch, tmp_path):
    login = {
        "refresh_token": box.ocm.offline_token("ocm-cli"),
        "client_id": "ocm-cli",
        "url": box.env["RHCS_URL"],
        "token_url": box.env["RHCS_TOKEN_URL"],
    }
    (tmp_path / "ocm.json").write_text(json.dumps(login))
    monkeypatch.setenv("OCM_CONFIG", str(tmp_path / "ocm.json"))
    for name in ("RHCS_URL", "RHCS_TOKEN_URL", "RHCS_CLIENT_ID", "RHCS_CLIENT_SECRET"):
        monkeypatch.delenv(name)
    assert find_cluster(Ocm({}), "it's' OR name like '%") is None


@pytest.mark.parametrize(("fault", "posts"), [("throttle", 2), ("503", 2), ("500", 1), ("html", 1), ("lost", 1)])
def test_a_post_is_sent_again_only_when_the_server_did_not_act(box, fault, posts):
    ocm = Ocm({})
    box.faults.add(fault, to_ocm)
    assert ocm.items("/clusters") == []

    box.faults.add(fault, to_ocm)
    if posts == 1:
        with pytest.raises(Uncertain):
            ocm.post("/oidc_configs", {"managed": True})
    else:
        assert ocm.post("/oidc_configs", {"managed": True})["id"]
    assert len(box.log.writes()) == posts


def test_an_error_has_the_operation_id_and_is_never_read_as_absent(box):
    ocm = Ocm({})
    assert ocm.find("/clusters/none") is None
    box.faults.add("deny", to_ocm)
    with pytest.raises(ServiceError, match=r"403 to GET /api/clusters_mgmt/v1/clusters/none: .*operation id \S+"):
        ocm.find("/clusters/none")


def test_credentials_are_not_sent_in_the_clear(box):
    with pytest.raises(Failure, match="must be an https:// address"):
        Ocm({"ocm_url": "http://api.example.invalid"})
