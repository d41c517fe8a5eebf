---
- name: Stay in the sandbox
  ansible.builtin.import_playbook: guard.yml

- name: Build the clusters
  ansible.builtin.import_playbook: rosette.aws.site
