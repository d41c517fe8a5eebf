# yaml-language-server: $schema=../collections/ansible_collections/rosette/aws/docs/inventory.schema.json
---
# One host for each cluster, under the cluster's name. What a group shares is in group_vars/.
rosa:
  children:
    production:
      hosts:
        prod:
          rosa_vpc_cidr: 10.1.0.0/16
