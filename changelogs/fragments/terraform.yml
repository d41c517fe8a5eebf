---
minor_changes:
  - "``from_tfvars`` converts the variables of ``terraform-rhcs-rosa-classic``."
  - "``from_tfvars`` names what a module's call, a cluster's resource or an ``.auto.tfvars`` file in the same folder sets."
  - "``from_tfvars`` takes the name of a validated pattern's cluster from its folder if the file has none."
  - A missing role that ``rosa_create_account_roles`` or ``rosa_create_operator_roles`` borrows is reported with that
    switch, and ``from_tfvars`` warns when it writes one as false by default.
security_fixes:
  - "``from_tfvars`` writes no public API or optional IMDSv2 by default if a file in the same folder sets more, and refuses
    a protection that only such a file sets. It refuses unknown names for retention, audit logs, flow logs and egress."
  - "``from_tfvars`` leaves IMDSv2 required on the pools of a cluster that requires it, keeps the etcd key of a FIPS cluster,
    forwards the validated pattern's default logs where the file has null, and writes no bastion that would lose its
    permissions boundary."
bugfixes:
  - "``from_tfvars`` refuses to make HCP of a file with a sign of Classic, and warns where the file does not tell. It points
    to ``export`` for a block, and for the variables of another root or of the provider's resources."
  - "``from_tfvars`` reads the property ``zero_egress``, an ``idp_type`` in any letter case, and an empty entry in a list."
  - The sandbox knows every log group and application in Red Hat's documentation, and OpenShift up to 4.22.8.
