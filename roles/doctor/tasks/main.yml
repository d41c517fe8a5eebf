---
- name: Check the libraries, the logins, the account and the plan
  rosette.aws.doctor:

- name: Write the report  # noqa: run-once[task]
  rosette.aws.doctor:
    report: true
  register: __rosa_examined
  run_once: true

- name: Fail if a build would
  ansible.builtin.fail:
    msg: "These checks failed, and the table above has their remedies: {{ __rosa_examined.failures[inventory_hostname] }}."
  when: inventory_hostname in __rosa_examined.failures
