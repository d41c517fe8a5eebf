---
- name: Write a Terraform variables file as an inventory
  rosette.aws.from_tfvars:
