bugfixes:
  - A version gate for other clusters, such as Google Cloud's, no longer stops an upgrade. OCM's dry run decides on conditional gates.
  - An upgrade that is cancelled or deleted fails the run, which used to wait for its whole timeout.
  - An upgrade waits up to 10 minutes for OCM to offer the version after a change of channel or an earlier hop, and 3 for a gate agreement to count.
  - An upgrade's path starts from the cluster's own list of upgrades, and is found also if OCM's versions list neither upgrades nor channels.
  - The plan refuses a new pool's version that does not exist.
  - A Classic pool's replacement counts the workers in the cluster's subscription, since OCM gives only an HCP cluster's count in its status.
  - An early HCP cluster, which names a control plane role and fewer operator roles, can be exported and adopted.
  - A problem with a role or key that only an adopted cluster names no longer blames a variable that was not set.
  - The audit no longer lists the buckets and policies of a cluster that runs in another region as leftovers.
  - rosa_machine_type_info - ``architecture`` is filled in when OCM omits it.
minor_changes:
  - The upgrade playbook warns of an HCP role that lacks its managed policy, and of an operator that the new version adds.
  - The sandbox serves ``external_configuration/labels`` and ``aws/role_policy_bindings``, takes the roles that the ``rosa`` CLI makes at a local
    address, and lists a bucket in the tagging API of its own region only.
