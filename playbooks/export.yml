---
- name: Write live clusters as an inventory
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Inventory
      ansible.builtin.import_role:
        name: rosette.aws.export
        rolespec_validate: false
      tags: [export]
