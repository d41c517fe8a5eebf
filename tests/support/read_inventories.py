"""Prints, as JSON, what the roles make of each inventory named on the command line.

It is a program because Ansible's collection loader takes over a process's imports, and so that any ansible-core can
run it. The vault password comes from VAULT_PASSWORD.
"""

import json
import os
import sys

from ansible.errors import AnsibleError
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultSecret
from ansible.playbook.task import Task
from ansible.plugins.loader import action_loader, init_plugin_loader, lookup_loader
from ansible.template import Templar
from ansible.vars.manager import VariableManager


def read(loader, source):
    inventory = InventoryManager(loader, [source])
    manager = VariableManager(loader, inventory)
    everyone = {**manager.get_vars(), "ansible_inventory_sources": [source]}
    lookup_loader.get("rosette.aws.hosts", loader=loader, templar=Templar(loader)).run(["rosa"], everyone)
    variables = manager.get_vars(host=inventory.get_hosts("rosa")[0])
    task = Task()
    task._variable_manager = manager
    action = action_loader.get("rosette.aws.stage", task, None, None, loader, Templar(loader, variables), None)
    inputs = action.read_variables(variables)
    return {"options": inputs.options, "problems": [inputs.spell(problem) for problem in inputs.problems]}


def main():
    init_plugin_loader()
    loader, secrets = DataLoader(), [("default", VaultSecret(os.environ.get("VAULT_PASSWORD", "none").encode()))]
    loader.set_vault_secrets(secrets)
    if context := getattr(sys.modules["ansible.parsing.vault"], "VaultSecretsContext", None):  # from 2.19
        context.initialize(context(secrets))
    results = []
    for source in sys.argv[1:]:
        try:
            results.append(read(loader, source))
        except AnsibleError as error:
            results.append({"options": None, "problems": [str(error)]})
    print(json.dumps(results, sort_keys=True))


if __name__ == "__main__":
    main()
