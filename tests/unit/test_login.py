import json
import os

import jwt
import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.ocm.login import find_login


def token(kind):
    return jwt.encode({"typ": kind}, "k" * 32)


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("RHCS_", "OCM_", "ROSA_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path


@pytest.mark.parametrize(("text", "is_access"), [(token("Bearer"), True), (token("OFFLINE"), False), ("opaque", False)])
def test_a_tokens_own_claim_says_which_kind_it_is(text, is_access):
    login = find_login({"ocm_token": f"{text}\n"})
    assert (login.access_token, login.refresh_token) == ((text, None) if is_access else (None, text))


def test_a_govcloud_region_picks_fedramp_unless_an_address_is_given():
    login = find_login({"ocm_token": "t", "region": "us-gov-east-1"})
    assert (login.url, login.client_id) == ("https://api.openshiftusgov.com", "console-dot")
    assert login.token_url == "https://sso.openshiftusgov.com/realms/redhat-external/protocol/openid-connect/token"
    assert (
        find_login({"ocm_token": "t", "region": "us-gov-east-1", "ocm_url": "https://x.example/"}).url
        == "https://x.example"
    )


def test_the_login_file_comes_last_and_its_client_id_stays_with_its_token(home, monkeypatch):
    (home / "config/ocm").mkdir(parents=True)
    (home / "config/ocm/ocm.json").write_text(
        json.dumps({"refresh_token": "r", "client_id": "ocm-cli", "url": "https://stage.example"})
    )
    monkeypatch.setenv("RHCS_CLIENT_ID", "stray")
    from_file = find_login({})
    assert (from_file.refresh_token, from_file.client_id, from_file.url) == ("r", "ocm-cli", "https://stage.example")

    monkeypatch.setenv("RHCS_CLIENT_SECRET", "s")
    assert (find_login({}).client_id, find_login({}).url) == ("stray", "https://api.openshift.com")
    assert (find_login({"ocm_token": "t"}).client_secret, find_login({"ocm_token": "t"}).client_id) == (
        None,
        "cloud-services",
    )


def test_a_damaged_login_file_is_named(home):
    (home / ".ocm.json").write_text("{")
    with pytest.raises(Failure, match=r"\.ocm\.json cannot be read"):
        find_login({})
