---
- name: Write a Terraform variables file as an inventory
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Inventory
      ansible.builtin.import_role:
        name: rosette.aws.from_tfvars
        rolespec_validate: false
      tags: [from_tfvars]
