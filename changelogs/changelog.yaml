---
ancestor: null
releases:
  0.1.0:
    changes:
      release_summary: >-
        The first release. It needs ansible-core 2.16 or later and Python 3.11 or later.
        It is tested against a local simulation, and has not yet run against a real account.
      major_changes:
        - The playbooks ``site`` and ``destroy`` build and remove ROSA clusters, HCP or Classic, with their network,
          IAM, machine pools, logins, storage and GitOps. ``--check --diff`` gives a plan, and there is no state file.
        - The playbooks ``upgrade``, ``sleep``, ``wake``, ``rotate_admin``, ``login`` and ``audit`` look after
          one cluster or a fleet.
        - The playbooks ``export`` and ``from_tfvars`` write an inventory from a live cluster or from
          Terraform variables.
        - The playbooks ``rancher`` and ``rancher_destroy`` build and remove Rancher on RKE2.
        - The ``rosa_*`` modules manage each part on its own, and the inventory plugin ``rosa`` lists live clusters.
    release_date: "2026-12-25"
