---
- name: Wait for SSH
  ansible.builtin.wait_for_connection:
    timeout: "{{ __rke2_turn.seconds }}"
    sleep: "{{ __rke2_turn.pause }}"

- name: Survey the host
  ansible.builtin.raw: sh -c {{ lookup('ansible.builtin.file', 'survey.sh') | quote }}
  register: __rke2_survey
  changed_when: false
