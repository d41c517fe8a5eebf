import json

import pytest
from ansible.module_utils import basic
from ansible.module_utils.testing import patch_module_args

from ansible_collections.rosette.aws.plugins.module_utils.core.masking import WHOLE_SECRET, masked_result
from ansible_collections.rosette.aws.plugins.module_utils.module_spec import ModuleSpec, Reply
from ansible_collections.rosette.aws.plugins.modules import rosa_cluster_info


def test_a_secret_is_masked_in_every_kind_of_value():
    value = {"abc": ["abc", ("x abcdef abc",), {"a": {"-abc"}}, b"-abc"], "n": [912345, 1234.5, 12, True, None]}
    assert masked_result(value, ["abc", "abcdef", "1234", "True", ""]) == {
        "abc": [WHOLE_SECRET, ["x ******** ********"], {"a": {"-********"}}, b"-********"],
        "n": [WHOLE_SECRET, WHOLE_SECRET, 12, True, None],
    }


def test_a_shipped_module_masks_where_ansible_no_longer_does(monkeypatch, capsys):
    reply = Reply({"failed": True, "msg": "given-1 and found-2"}, [], {"found-2"})
    monkeypatch.setattr(ModuleSpec, "execute", lambda *_, **__: reply)
    monkeypatch.setattr(basic, "remove_values", lambda value, _: value, raising=False)  # as from ansible-core 2.22
    arguments = {"ocm_client_secret": "given-1", "cluster": "found-2", "_ansible_no_log": True}
    with patch_module_args(arguments), pytest.raises(SystemExit):
        rosa_cluster_info.main()
    printed = capsys.readouterr().out
    assert json.loads(printed)["msg"] == "******** and ********"
    assert [secret for secret in ("given-1", "found-2") if secret in printed] == []
