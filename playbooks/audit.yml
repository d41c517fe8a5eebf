---
- name: Compare ROSA clusters with the inventory
  hosts: "{{ lookup('rosette.aws.hosts', rosa_hosts | default('rosa', true)) }}"
  connection: local
  gather_facts: false
  # The reports are written once, after every host has been read.
  strategy: linear
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Audit
      ansible.builtin.import_role:
        name: rosette.aws.audit
        rolespec_validate: false
      tags: [audit]
