---
- name: Remove the bastion
  rosette.aws.stage:
    step: remove_bastion

- name: Remove the network
  rosette.aws.stage:
    step: remove_network
