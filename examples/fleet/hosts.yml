---
# Four clusters in two regions, upgraded in three waves: dev, then staging, then both of production.
# A region has 5 VPCs and 5 Elastic IPs by default. Each cluster takes one VPC, and one address for each NAT gateway.
# For a cluster in another account, add rosa_aws_assume_role_arn and rosa_aws_account_id to its host or group.
rosa:
  vars:
    rosa_openshift_version: "4.20.8"
    rosa_enable_cluster_admin: true
    rosa_upgrade_waves: [canary, preproduction, production]
    # Short, so that a rehearsal ends. A real fleet wants hours.
    rosa_upgrade_soak_minutes: 0.1
  children:
    canary:
      hosts:
        dev:
          rosa_region: us-east-1
          rosa_multi_az: false
          rosa_enable_efs: false
          # Its addresses stay the same when a sleep deletes it.
          rosa_enable_persistent_dns_domain: true
    preproduction:
      hosts:
        staging:
          rosa_region: us-west-2
          rosa_vpc_cidr: 10.1.0.0/16
          rosa_single_nat_gateway: true
    production:
      vars:
        rosa_default_min_replicas: 1
        rosa_default_max_replicas: 4
      hosts:
        prod-east:
          rosa_region: us-east-1
          rosa_vpc_cidr: 10.2.0.0/16
        prod-west:
          rosa_region: us-west-2
          rosa_vpc_cidr: 10.3.0.0/16
