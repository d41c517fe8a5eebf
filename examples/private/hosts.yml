---
# A private cluster in one zone. Its API and applications are reached only from the VPC and the ranges below.
rosa:
  hosts:
    internal:
      rosa_region: eu-west-1
      rosa_multi_az: false
      rosa_vpc_cidr: 10.20.0.0/16
      rosa_openshift_version: "4.20"
      rosa_api_endpoint_allowed_cidrs:
        - 10.100.0.0/22
      rosa_enable_cluster_admin: true
