---
- name: Mark the cluster as awake
  rosette.aws.stage:
    step: woken
