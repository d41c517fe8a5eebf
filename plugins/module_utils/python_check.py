"""Importing this file refuses a Python that is too old. Every plugin and module imports it before our other files."""

from __future__ import annotations

import json
import sys

if sys.version_info[:2] < (3, 11):  # noqa: UP036
    _FOUND = f"rosette.aws needs Python 3.11 or later, and {sys.executable} is {sys.version.split()[0]}."
    if "ansible.errors" in sys.modules:  # the controller, where any other exception is shown as a bug of Ansible's
        raise sys.modules["ansible.errors"].AnsibleError(f"{_FOUND} Install ansible-core with a newer Python.")
    # A shipped module, which cannot build its AnsibleModule without the files that would fail to import.
    _REMEDY = "Set ansible_python_interpreter for that host to a newer one."
    sys.stdout.write(json.dumps({"failed": True, "changed": False, "msg": f"{_FOUND} {_REMEDY}"}))
    raise SystemExit(1)
