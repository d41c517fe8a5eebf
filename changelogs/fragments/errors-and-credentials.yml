minor_changes:
  - There is a third IAM policy, ``policies/build-extra.json``, since ``build.json`` is full. Attach it beside the two that you have.
    ``build.json`` allows all that it did, so runs that work today go on working without it.
  - boto3 1.34 or later is enough. An older one is refused before any write.
bugfixes:
  - The permissions boundary recipe in ``docs/permissions.md`` no longer denies the role for control plane logs. If you use the recipe,
    copy its last statement again.
  - A deletion counts as done only if AWS says that its own subject is gone. A destroy could leave an Elastic IP behind and succeed.
  - One security group rule or DNS record that was already added or removed no longer keeps the rest of its batch from being sent.
  - A secret's new value, a denial on something just made, a target that is not yet running, a bucket's last log and a log role that
    OCM cannot see yet are waited for.
  - A stale read no longer loses the lease, and roles used alone no longer create a lease under a name that they have just deleted.
  - A 429 or a gateway's error from OCM is no longer blamed on ``rosa_ocm_url``.
  - AWS or Red Hat credentials that cannot be loaded or renewed, have expired or are rejected give a message that names their source and
    the remedy, and says that an install goes on. A profile with ``mfa_serial`` no longer prompts, and a wrong clock is named.
