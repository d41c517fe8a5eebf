---
- name: Start the sandbox
  hosts: localhost
  gather_facts: false
  vars:
    inventory: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/inventory"
  tasks:
    # Add --kube for an inventory that uses GitOps.
    - name: Start it with what the inventory takes for granted
      ansible.builtin.command:
        argv: [rosette-sandbox, start, --inventory, "{{ inventory }}"]
      register: started
      changed_when: true

    - name: Show what it made up
      ansible.builtin.debug:
        var: started.stderr_lines
