# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: hosts
short_description: A host pattern that must match (private)
description:
  - This plugin serves the collection's playbooks, and is no part of its public interface.
  - Ansible skips a play that matches no host, and succeeds. With this pattern it fails instead.
author: The rosette.aws maintainers (@rosette)
options:
  _terms:
    description: A host pattern.
    required: true
"""

EXAMPLES = """
- name: Act on the group rosa, which must have a host
  hosts: "{{ lookup('rosette.aws.hosts', 'rosa') }}"
"""

RETURN = """
_raw:
  description: The pattern.
  type: list
  elements: str
"""

from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.inventory.manager import InventoryManager
from ansible.plugins.lookup import LookupBase

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..plugin_utils.variables.sources import why_no_host


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[str], variables: dict[str, Any] | None = None, **options: Any) -> list[str]:
        if context.CLIARGS.get("syntax"):  # a syntax check, which linters run too, needs no inventory
            return terms
        variables = variables or {}
        inventory = InventoryManager(self._loader, parse=False)
        for group, hosts in variables["groups"].items():
            inventory.add_group(group)
            for host in hosts:
                inventory.add_host(host, group=group)
        if not inventory.get_hosts(terms):
            raise AnsibleError(
                f"No host matches '{terms[0]}'. Give an inventory with -i, "
                "with one host in that group for each cluster. "
                + why_no_host(variables.get("ansible_inventory_sources") or ())
            )
        inventory.subset(limit := context.CLIARGS.get("subset"))
        if not inventory.get_hosts(terms):
            raise AnsibleError(f"--limit {limit} leaves no host of '{terms[0]}', so there is no cluster to work on.")
        return terms
