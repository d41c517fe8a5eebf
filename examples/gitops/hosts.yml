---
# A public cluster that ends with Argo CD syncing a repository, EFS usable, and volumes encrypted with its own key.
# It needs `pip install kubernetes`. For a private cluster, see docs/gitops.md.
rosa:
  hosts:
    gitops:
      rosa_region: us-east-1
      rosa_private: false
      rosa_create_kms_keys: true
      rosa_enable_gitops_bootstrap: true
      # Replace these with your own. Whoever can push there administers the cluster.
      rosa_gitops_git_repo_url: https://git.example.com/platform/clusters.git
      rosa_gitops_git_path: clusters/gitops
      rosa_gitops_git_target_revision: main
