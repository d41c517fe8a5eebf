---
- name: Destroy the example with its data
  ansible.builtin.import_playbook: rosette.aws.destroy
  vars:
    rosa_confirm: demo
    rosa_destroy_data: true

- name: Check that both services are as they were
  hosts: localhost
  gather_facts: false
  vars:
    before: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/before.json"
  tasks:
    - name: Compare the sandbox's snapshot with the one from before the build
      ansible.builtin.uri:
        url: "{{ lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') }}/snapshot"
      register: after
      failed_when: after.json != lookup('ansible.builtin.file', before) | from_json
