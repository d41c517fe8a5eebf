---
minor_changes:
  - Repository logins that Argo CD accepts are no longer refused, such as a token with no username, a GitHub App with no
    installation id, or an SSH prefix. One that it would ignore draws a warning.
  - A new or edited root Application retries a sync for 14 minutes, in place of 23, so that it ends before our wait does.
  - The bootstrap warns that OpenShift GitOps before 1.18 ignores ``SkipDryRunOnMissingResource`` on an Application.
bugfixes:
  - A bootstrap whose sync failed starts a new sync when it is run again, and names the objects that failed.
  - The bootstrap no longer times out over an object that has left Git and is not pruned. It lists that as kept.
  - A new SSH host key or authority gets five minutes to reach Argo CD.
  - A new ``rosa_gitops_csv`` gets three minutes for OLM to offer it, and the bootstrap waits for one worker, not two.
