---
- name: Ensure the network
  rosette.aws.stage:
    step: network

- name: Ensure the bastion
  rosette.aws.stage:
    step: bastion
