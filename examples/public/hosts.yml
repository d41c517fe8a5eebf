---
# A public cluster in three zones, with an admin, a second pool and control plane logs.
rosa:
  hosts:
    demo:
      rosa_region: us-east-1
      rosa_private: false
      rosa_openshift_version: "4.20"
      rosa_tags:
        team: platform
      rosa_enable_cluster_admin: true
      rosa_enable_control_plane_log_forwarding: true
      rosa_control_plane_log_cloudwatch_enabled: true
      rosa_machine_pools:
        batch:
          instance_type: c5.2xlarge
          min_replicas: 0
          max_replicas: 4
          labels:
            workload: batch
          taints:
            - key: workload
              value: batch
              effect: NoSchedule
