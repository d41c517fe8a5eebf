---
- name: Stay in the sandbox
  ansible.builtin.import_playbook: guard.yml

- name: Check each cluster
  hosts: rosa
  connection: local
  gather_facts: false
  tasks:
    - name: Read it from OCM
      rosette.aws.rosa_cluster_info:
        cluster: "{{ rosa_cluster_name | default(inventory_hostname) }}"
        include_machine_pools: true
      register: found

    # Add your team's own rules here.
    - name: Check that it is ready, and has its pools
      ansible.builtin.assert:
        that:
          - found.clusters | map(attribute='state') | list == ['ready']
          - rosa_machine_pools | default({}) | list is subset(found.clusters[0].machine_pools | map(attribute='id') | list)
        quiet: true
