---
minor_changes:
  - A pool with ``per_zone`` is one pool in each of the cluster's zones.
  - >-
    ``rosa_workload_roles`` makes IAM roles for your own pods, and returns them in ``role_arns``.
  - >-
    ``rosa_control_plane_log_s3_versioning`` keeps old versions in the log bucket. It needs today's
    ``policies/read-only.json`` and ``policies/build-extra.json``.
  - >-
    The outputs have the region, zones, VPC range, route tables, NAT addresses, security groups, ``infra_id`` and
    ``external_id``.
