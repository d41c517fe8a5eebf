---
- name: Check the inputs and plan the destroy
  rosette.aws.stage:
    plan: destroy
    keep_lease: "{{ __rosa_ends_with_report | default(false) }}"
