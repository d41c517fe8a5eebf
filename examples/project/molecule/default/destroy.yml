---
- name: Stop the sandbox
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop it, with all that it holds
      ansible.builtin.command: rosette-sandbox stop
      register: stopped
      changed_when: "'nothing to stop' not in stopped.stderr"
