---
- name: Refuse to run outside the sandbox
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Look for the sandbox
      ansible.builtin.assert:
        that: lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') is truthy
        fail_msg: This scenario builds a cluster. Run it with `make molecule`.

- name: Build the example
  ansible.builtin.import_playbook: rosette.aws.rancher
