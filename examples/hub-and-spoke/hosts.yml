---
# An ACM hub and one spoke, built in one run. The spoke gets its applications from the hub's Argo CD.
# It needs `pip install kubernetes`.
rosa:
  vars:
    rosa_region: us-east-1
    rosa_private: false
    rosa_single_nat_gateway: true
    rosa_enable_gitops_bootstrap: true
  hosts:
    hub:
      rosa_acm_mode: hub
      # With a lasting admin here, a spoke's run needs no short-lived one on the hub.
      rosa_enable_cluster_admin: true
      rosa_default_instance_type: m5.2xlarge
      # Replace these with your own. Whoever can push there administers both clusters.
      rosa_gitops_git_repo_url: https://git.example.com/platform/clusters.git
      rosa_gitops_git_path: clusters/hub
    spoke:
      rosa_vpc_cidr: 10.1.0.0/16
      rosa_acm_mode: spoke
      rosa_acm_hub: hub
      rosa_acm_labels:
        environment: dev
