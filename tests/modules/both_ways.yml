---
- name: Run modules in the controller and shipped
  hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    password: "{{ lookup('ansible.builtin.env', 'TEST_PASSWORD') }}"
  environment:
    RHCS_CLIENT_SECRET: "{{ lookup('ansible.builtin.env', 'TEST_CLIENT_SECRET') }}"
  module_defaults:
    group/rosette.aws.all:
      ocm_client_id: "{{ lookup('ansible.builtin.env', 'TEST_CLIENT_ID') }}"
    rosette.aws.rosa_htpasswd_idp:
      cluster: demo
      name: staff
      users:
        - username: ada
          password: "{{ password }}"
    rosette.aws.rosa_cluster_info:
      cluster: demo
  tasks:
    - name: Plan a provider in the controller
      rosette.aws.rosa_htpasswd_idp:
      check_mode: true
      register: created_here

    - name: Create it shipped
      rosette.aws.rosa_htpasswd_idp:
      async: 300
      poll: 1
      register: created_shipped

    - name: Describe the cluster in the controller
      rosette.aws.rosa_cluster_info:
      register: info_here

    - name: Describe it shipped
      rosette.aws.rosa_cluster_info:
      async: 300
      poll: 1
      register: info_shipped

    - name: Add a pool in silence
      rosette.aws.rosa_machine_pool:
        cluster: demo
        name: hushed
        replicas: 1
      no_log: true

    - name: Write the results
      ansible.builtin.copy:
        content: "{{ [created_here, created_shipped, info_here, info_shipped] | to_json }}"
        dest: "{{ lookup('ansible.builtin.env', 'TEST_RESULTS') }}"
        mode: "0600"
      no_log: true
