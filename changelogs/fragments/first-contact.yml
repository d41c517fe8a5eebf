---
minor_changes:
  - >-
    The playbook ``doctor`` tells with read-only credentials whether a build would work, and writes a report that names
    nothing of yours. Replace ``policies/read-only.json`` with today's file, or some of its checks are only warnings.
  - With ``read_only`` the clients refuse to send a write. Check mode, ``audit`` and ``export`` always run so.
  - With ``trace_file`` a run writes one JSON line for each request.
