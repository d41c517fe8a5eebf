---
- name: Look at what was built
  hosts: rancher
  connection: local
  gather_facts: false
  any_errors_fatal: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Refuse to run outside the sandbox
      ansible.builtin.assert:
        that: lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') is truthy

    - name: Ask Rancher, by its name and with its certificate verified
      ansible.builtin.uri:
        url: https://{{ rke2_domain }}.{{ rke2_zone }}/ping
        return_content: true
      register: ping
      failed_when: ping.content | default('') != 'pong'

    - name: Look at the kubeconfig
      ansible.builtin.stat:
        path: "{{ lookup('ansible.builtin.env', 'ROSETTE_RKE2_FILES') }}/{{ rke2_project_name }}/kubeconfig"
      register: kubeconfig
      failed_when: kubeconfig.stat.mode | default('') != '0600'

- name: Destroy it
  ansible.builtin.import_playbook: rosette.aws.rancher_destroy
  vars:
    rke2_confirm: demo

- name: Look at what is left
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ask the sandbox
      ansible.builtin.uri:
        url: "{{ lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') }}/snapshot"
      register: snapshot

    - name: Only the borrowed zone is left
      ansible.builtin.assert:
        that: snapshot.json.values() | flatten == ['example.com.']
