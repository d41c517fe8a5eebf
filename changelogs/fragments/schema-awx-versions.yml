---
minor_changes:
  - JSON Schemas in ``docs/`` let an editor complete and check an inventory, ``group_vars`` and ``host_vars``.
  - In AWX the surveys ask for agreement to upgrade gates, the plan stands out in the output, and an approval says where to read it.
    Import ``awx/jobs.yml`` again.
  - A check run gives its plan to ``set_stats`` as ``rosette_plan_lines``, and the audit its whole report as ``rosette_audit_report``.
  - A Python older than 3.11 gets a message that says what is needed.
  - The library ``python-hcl2`` has no upper limit.
bugfixes:
  - In a job of AWX, a blank answer no longer hides the inventory's value, and an answer such as ``4.21`` works on ansible-core 2.19 too.
  - On ansible-core 2.22 a run no longer warns that ``remove_values`` is deprecated.
  - On ansible-core 2.22 a module that runs on another host or with ``async`` masks secrets in its result.
  - The playbooks ``export`` and ``from_tfvars`` advise inline vault values, since an encrypted file fails a sync in AWX.
