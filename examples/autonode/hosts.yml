---
# AutoNode (Karpenter) in one run. The default pools stay small, and Karpenter adds the rest.
rosa:
  hosts:
    elastic:
      rosa_region: us-west-2
      rosa_private: false
      rosa_openshift_version: "4.22"
      rosa_single_nat_gateway: true
      rosa_default_replicas: 1
      rosa_enable_autonode: true
