---
- name: Find out whether a build would work, and change nothing
  hosts: "{{ lookup('rosette.aws.hosts', rosa_hosts | default('rosa', true)) }}"
  connection: local
  gather_facts: false
  # The report is written once, after every host has been checked.
  strategy: linear
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Doctor
      ansible.builtin.import_role:
        name: rosette.aws.doctor
        rolespec_validate: false
      tags: [doctor]
