---
# ROSA Classic behind PrivateLink, with an autoscaler and a spot pool across all zones.
rosa:
  hosts:
    legacy:
      rosa_region: us-east-2
      rosa_hosted_control_plane: false
      rosa_openshift_version: "4.20"
      rosa_enable_cluster_admin: true
      rosa_autoscaler_max_nodes_total: 30
      rosa_autoscaler_scale_down_enabled: true
      rosa_machine_pools:
        spot:
          multi_availability_zone: true
          min_replicas: 0
          max_replicas: 6
          use_spot_instances: true
          max_spot_price: 0.2
