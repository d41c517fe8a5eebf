---
# The AWS workload of the peers, and beside it a cluster with its pools, admin and log forwarders.
rosa:
  hosts:
    bench:
      rosa_region: us-east-1
      rosa_private: false
      rosa_openshift_version: "4.20"
      rosa_vpc_endpoints: [sts, ecr.api, ecr.dkr, logs, monitoring]
      rosa_create_kms_keys: true
      rosa_etcd_encryption: true
      rosa_enable_cluster_admin: true
      rosa_enable_control_plane_log_forwarding: true
      rosa_control_plane_log_cloudwatch_enabled: true
      rosa_machine_pools:
        batch:
          replicas: 1
