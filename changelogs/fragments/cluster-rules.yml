minor_changes:
  - A billing account that is given is sent on Classic and in GovCloud too.
  - A new HCP cluster may autoscale from fewer than 2 nodes, and a private one may open its API alone without a public subnet.
  - A borrowed VPC is refused only for what no cluster can be built in. Role tags on Classic, endpoints in a central or shared VPC,
    narrower routes than a default one, DHCP names and free addresses no longer stop a run.
  - OVN's reserved ranges are allowed with ``rosa_no_cni`` and on a running cluster. So are tags that start with ``red-hat-`` and are not ROSA's own,
    IAM paths with ``_+=,.@-``, and borrowed roles that trust Red Hat's whole account or several external ids.
  - The plan looks up further security groups, the registry allowlist, the domain, its prefix and the account's Block Public Access.
    The last needs ``s3:GetAccountPublicAccessBlock``, and is reported as unchecked without it.
bugfixes:
  - The plan refuses what used to fail at a write, such as ``rosa_no_proxy`` without a proxy, over 10 security groups, a channel that lacks the
    running version, a tag that is not ASCII on HCP, a Classic role of an older version, and AutoNode or log forwarding in GovCloud.
  - A cluster whose name starts with ``sg-`` gets its security groups.
  - The playbooks ``site`` and ``export`` go on if OCM will not list log forwarders that nobody asked for.
