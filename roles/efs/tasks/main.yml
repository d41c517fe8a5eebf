---
- name: Ensure the file system
  rosette.aws.stage:
    step: efs
