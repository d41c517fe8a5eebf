---
- name: Make ROSA clusters match the inventory
  ansible.builtin.import_playbook: playbooks/site.yml
