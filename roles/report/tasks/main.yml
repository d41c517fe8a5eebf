---
- name: Report and release the lease
  rosette.aws.stage:
    report: true
