---
- name: Forget the build's writes
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Clear the request log, which must hold the new cluster
      ansible.builtin.command: "{{ ansible_playbook_python }} -m sandbox writes --clear"
      args:
        chdir: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
      register: writes
      changed_when: true
      failed_when: "'POST /api/clusters_mgmt/v1/clusters' not in writes.stdout"
