---
minor_changes:
  - Repository logins that Argo CD accepts are no longer refused, such as a token with no username, a GitHub App with no
    installation id, or an SSH prefix. One that it would ignore draws a warning.
  - A new or edited root Application retries a sync for 14 minutes, in place of 23, so that it ends before our wait does.
  - The bootstrap warns that OpenShift GitOps before 1.18 ignores ``SkipDryRunOnMissingResource`` on an Application.
  - A plan shows those of ``rancher_helm_chart_values`` that hold no secret, and an approved plan compares them.
  - The plan warns of ``rpm`` on SLES, which probably lacks ``container-selinux``.
  - An RKE2 project's name may have 24 characters and a node's 54, and the user may be ``admin`` except on Ubuntu.
bugfixes:
  - The log of a chart's failed Job is kept before Kubernetes deletes its pod, and the next run has the Job tried again.
  - A new ``rocky-9`` node gets its whole disk, and not the image's 10 GB. On an existing one, run ``growpart``,
    ``pvresize`` and ``lvextend``, or replace it.
  - A ``cis-rhel-9`` node is reached as ``ec2-user``, since its sshd may admit no other account.
  - RKE2 v1.30.12, v1.31.8, v1.32.4 and v1.33.0 are restarted only once that renews their certificates.
  - A bootstrap whose sync failed starts a new sync when it is run again, and names the objects that failed.
  - The bootstrap no longer times out over an object that has left Git and is not pruned. It lists that as kept.
  - A new SSH host key or authority gets five minutes to reach Argo CD.
  - A new ``rosa_gitops_csv`` gets three minutes for OLM to offer it, and the bootstrap waits for one worker, not two.
