bugfixes:
  - A key, role, OIDC config, network, log destination or domain is kept while a sleeping cluster, a file system or anything foreign in the
    VPC uses it, and the plan names that user. A borrowed key that is pending deletion is reported with its date and the rescue.
  - A destroy plans and removes the endpoint and security group that GuardDuty put in the VPC. It needs the statement ``GuardDutyLeftovers`` of
    ``policies/build-extra.json``.
  - The plans of a run's hosts are judged together before the first write. What they share is made or deleted once, quotas are summed, and
    two hosts that name one cluster are refused.
  - A destroy's plan lists the deletion of a role that it first makes again for the uninstall.
  - The playbooks set ``strategy=linear``. The roles ``upgrade`` and ``audit`` refuse another strategy, and ``serial``.
  - A lease is renewed while its host waits for other hosts.
  - A ``--limit`` that leaves no cluster is an error, and so are tags that leave out a role whose work a chosen role needs.
  - Under AWX, which sorts hosts by name, upgrade waves by count or percentage are refused. Name groups instead.
