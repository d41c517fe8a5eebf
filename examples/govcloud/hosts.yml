---
# A GovCloud region is enough: it brings FedRAMP's addresses, FIPS, etcd encryption and a private API.
rosa:
  hosts:
    federal:
      rosa_region: us-gov-west-1
      rosa_create_kms_keys: true
      rosa_enable_cluster_admin: true
