---
# A task for each, since a loop would go on after one had failed.
- name: Run {{ __rke2_command.0 }}
  ansible.builtin.command:
    argv: "{{ __rke2_command }}"
  changed_when: true
