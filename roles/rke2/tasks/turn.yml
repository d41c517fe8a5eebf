---
# One node's turn. Python decides what happens in it; see plugins/module_utils/rke2/turn.py.
- name: Survey the node
  ansible.builtin.import_tasks: on_node.yml
  vars:
    __rke2_tasks: survey.yml
    __rke2_work: { python: auto_silent }

- name: Begin to {{ __rke2_turn.title }}
  rosette.aws.rke2_turn:
    step: rke2_nodes
    do: begin
    number: "{{ __rke2_turn.number }}"
    survey: "{{ __rke2_survey.stdout | default('') }}"
  register: __rke2_begun

- name: Work on the node
  ansible.builtin.import_tasks: on_node.yml
  vars:
    __rke2_tasks: work.yml
    __rke2_work: "{{ __rke2_begun.orders }}"

- name: Confirm the turn to {{ __rke2_turn.title }}
  rosette.aws.rke2_turn:
    step: rke2_nodes
    do: finish
    number: "{{ __rke2_turn.number }}"
