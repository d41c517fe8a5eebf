# yaml-language-server: $schema=../collections/ansible_collections/rosette/aws/docs/inventory.schema.json
---
# One host for each cluster, under the cluster's name.
rosa:
  hosts:
    staging:
      rosa_multi_az: false
      rosa_vpc_cidr: 10.1.0.0/16
  children:
    production:
      hosts:
        prod:
          rosa_vpc_cidr: 10.2.0.0/16
