# yaml-language-server: $schema=../../collections/ansible_collections/rosette/aws/docs/vars.schema.json
---
# Put your account here. A run with credentials for any other is refused.
rosa_aws_account_id: "111122223333"
rosa_region: us-east-1
rosa_openshift_version: "4.20"
rosa_private: true
rosa_enable_cluster_admin: true
rosa_tags:
  team: platform

# A change that loses data, nodes or access needs an approved plan, or rosa_allow.
rosa_protected: true
# A setting that leaves the inventory is reset, so reverting a commit reverts the cluster.
rosa_prune_settings: true
# An admin or an identity provider that the inventory does not name is removed.
rosa_exclusive: [group_members, identity_providers]
