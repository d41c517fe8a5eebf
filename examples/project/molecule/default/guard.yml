---
# Import this first in each playbook of the scenario. It holds when bin/ansible-playbook has been lost in a copy.
- name: Refuse to run outside the sandbox
  hosts: all
  gather_facts: false
  any_errors_fatal: true
  tags: [always]
  tasks:
    - name: Look for the sandbox
      ansible.builtin.assert:
        that: lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') != ''
        fail_msg: This runs only in the sandbox. Use molecule, and check that the scenario's bin/ansible-playbook is executable.
        quiet: true
