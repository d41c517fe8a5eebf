---
- name: Remove the mount targets, and remove or keep the file system
  rosette.aws.stage:
    step: remove_efs
