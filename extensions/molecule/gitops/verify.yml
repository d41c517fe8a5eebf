---
- name: Check the build
  hosts: localhost
  gather_facts: false
  vars:
    sandbox: "{{ lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') }}"
  tasks:
    - name: Read what the build wrote
      ansible.builtin.uri:
        url: "{{ sandbox }}/writes"
      register: built

    - name: The root Application and the storage class were applied, and the admin is gone
      vars:
        done: "{{ built.json | selectattr('status', 'in', [200, 201, 204]) | map(attribute='action') }}"
      ansible.builtin.assert:
        that:
          - done | select('match', 'PATCH .*/applications/cluster-config$') | list is truthy
          - done | select('match', 'PATCH .*/storageclasses/efs-sc$') | list is truthy
          - done | select('match', 'POST .*/identity_providers$') | list | length == 1
          - done | select('match', 'DELETE .*/identity_providers/') | list | length == 1

    - name: Forget those requests
      ansible.builtin.uri:
        url: "{{ sandbox }}/requests"
        method: DELETE
        status_code: 204

# In place of Molecule's idempotence step, which would not see a write that reports no change.
- name: Run it again
  ansible.builtin.import_playbook: rosette.aws.site

- name: Check the second run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read what it wrote
      ansible.builtin.uri:
        url: "{{ lookup('ansible.builtin.env', 'ROSETTE_SANDBOX_URL') }}/writes"
      register: again

    - name: It wrote nothing, and reports GitOps
      ansible.builtin.assert:
        that:
          - again.json == []
          - hostvars.gitops.ansible_facts.rosa_outputs.gitops_bootstrap_enabled
