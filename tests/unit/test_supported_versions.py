"""What the collection says and does about the versions of Python, ansible-core and its libraries."""

import ast
import json
import re
import runpy
import sys
from types import SimpleNamespace

import pytest
import yaml
from ansible.errors import AnsibleError

from tests.conftest import pytest_terminal_summary
from tests.support.runner import ROOT

CHECK = str(ROOT / "plugins/module_utils/python_check.py")


def test_every_plugin_and_module_checks_python_before_it_imports_our_code():
    entries = [
        path for kind in ("action", "inventory", "lookup", "modules") for path in ROOT.glob(f"plugins/{kind}/*.py")
    ]
    firsts = set()
    for path in entries:
        tree = ast.parse(path.read_bytes(), feature_version=(3, 7 if path.parent.name == "modules" else 10))
        imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
        firsts.update([ast.unparse(node) for node in imports if node.level][:1])
    assert firsts == {"from ..module_utils import python_check"}


def test_an_old_python_is_told_what_is_needed(monkeypatch, capsys):
    monkeypatch.setattr(sys, "version_info", (3, 10, 12))
    with pytest.raises(AnsibleError, match=r"needs Python 3\.11 or later"):
        runpy.run_path(CHECK)

    monkeypatch.delitem(sys.modules, "ansible.errors")  # as in a shipped module
    with pytest.raises(SystemExit):
        runpy.run_path(CHECK)
    result = json.loads(capsys.readouterr().out)
    assert result["failed"]
    assert re.search(r"needs Python 3\.11 or later.*ansible_python_interpreter", result["msg"])


def test_nothing_that_users_install_has_an_upper_limit():
    for name in ("requirements.txt", "meta/ee-requirements.txt", "meta/runtime.yml"):
        assert not re.search("<|~=|==", (ROOT / name).read_text()), name


def test_ci_runs_on_a_schedule_and_on_every_supported_core():
    workflow = yaml.safe_load((ROOT / ".github/workflows/test.yml").read_text())
    [(first, last)] = re.findall(r"\| ansible-core \| 2\.(\d+) to 2\.(\d+)", (ROOT / "docs/versions.md").read_text())
    tested = [row["core"] for row in workflow["jobs"]["sanity"]["strategy"]["matrix"]["include"]]
    assert tested == [f"2.{minor}" for minor in range(int(first), int(last) + 1)]
    assert f">=2.{first}." in (ROOT / "meta/runtime.yml").read_text()
    assert workflow["on"]["schedule"]


def test_a_run_without_the_openapi_documents_says_that_it_skipped_them(monkeypatch):
    monkeypatch.delenv("ROSETTE_SHARED", raising=False)
    lines = []
    pytest_terminal_summary(SimpleNamespace(write_line=lambda text, **_: lines.append(text)))
    assert re.match("SKIPPED.*OpenAPI", lines[0])
