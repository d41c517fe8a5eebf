---
- name: Use a role and a module while a library is missing
  hosts: rosa
  connection: local
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Try a role
      block:
        - name: Preflight
          ansible.builtin.import_role:
            name: rosette.aws.preflight
      rescue:
        - name: Keep its message
          ansible.builtin.set_fact:
            from_role: "{{ ansible_failed_result.msg }}"

    - name: Try a module that needs AWS and OCM
      rosette.aws.rosa_account_roles:
        cluster_name: demo
        region: us-east-1
      check_mode: true
      register: from_module
      ignore_errors: true

    - name: Write the messages
      ansible.builtin.copy:
        content: "{{ [from_role, from_module.msg] | to_json }}"
        dest: "{{ results }}"
        mode: "0600"
