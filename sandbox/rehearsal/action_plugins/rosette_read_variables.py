"""An action that resolves a host's variables for the sandbox. The user's Ansible runs it, so it imports only that."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import ActionBase

_PREFIXES = ("rosa_", "rke2_", "rancher_")
# Ansible's messages quote values, so only these parts of them are passed on.
_VAULT = re.compile(r"no vault secrets|Decryption failed|undecryptable", re.IGNORECASE)
_CAUSE = re.compile(r"'\w+' is undefined|has no attribute '\w+'|lookup plugin '[\w.]+'")


class ActionModule(ActionBase):  # type: ignore[misc]
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, bool]:
        order = json.loads(os.environ["ROSETTE_READ_VARIABLES"])
        values, errors = {}, {}
        for name in [str(name) for name in task_vars if str(name).startswith(_PREFIXES)]:
            try:
                # Inside a map, so that `omit` drops the variable.
                value = _plain(self._templar.template({name: task_vars[name]}), task_vars.get("omit")).get(name)
            except Exception as error:  # A lookup may raise anything.
                cause = _CAUSE.search(str(error))
                errors[name] = "vault" if _VAULT.search(str(error)) else cause[0] if cause else "its template fails"
                continue
            if name in order["values"]:
                values[name] = value
            elif name in order["presence"]:
                values[name] = bool(value)
        record = {"host": str(task_vars["inventory_hostname"]), "values": values, "errors": errors}
        os.write(order["descriptor"], f"{json.dumps(record)}\n".encode())
        return {"changed": False}


def _plain(value: Any, omit: Any) -> Any:
    """The value in JSON's types, decrypted. Before ansible-core 2.19, `omit` is a text that stays in it."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item, omit) for key, item in value.items()}
    if isinstance(value, list | tuple | set | range):
        return [_plain(item, omit) for item in value]
    if value is None or isinstance(value, bool | int | float):
        return value
    return None if isinstance(omit, str) and str(value) == omit else str(value)
