---
- name: Compare the cluster with the inventory
  rosette.aws.audit:
  register: __rosa_audited
  # Only so that the plan can look into the cluster from that host, as role bootstrap does.
  delegate_to: "{{ rosa_api_delegate_to | default(inventory_hostname, true) }}"
  connection: ssh

- name: Write the reports  # noqa: run-once[task]
  rosette.aws.audit:
    # Unlike the play's own list of hosts, this lookup ignores --limit.
    inventory: "{{ query('ansible.builtin.inventory_hostnames', rosa_hosts | default('rosa', true)) }}"
  register: __rosa_reported
  run_once: true

- name: Fail for what was found on the cluster
  ansible.builtin.fail:
    msg: "{{ __rosa_audited.failure }}"
  when: __rosa_audited.failure | length > 0

- name: Fail for what was found beyond the inventory's clusters  # noqa: run-once[task]
  ansible.builtin.fail:
    msg: "{{ __rosa_reported.failure }}"
  when: __rosa_reported.failure | length > 0
  run_once: true
