---
- name: Check that nothing was written
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ask the sandbox for its writes
      ansible.builtin.command: "{{ ansible_playbook_python }} -m sandbox writes"
      args:
        chdir: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
      register: writes
      changed_when: false
      failed_when: writes.rc != 0 or writes.stdout != ''
