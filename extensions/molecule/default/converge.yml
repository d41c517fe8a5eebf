---
- name: Build the example
  ansible.builtin.import_playbook: rosette.aws.site
