---
# No route to the internet: AWS is reached through VPC endpoints. Volumes, etcd and EFS have keys of their own.
rosa:
  hosts:
    sealed:
      rosa_region: us-east-2
      rosa_zero_egress: true
      rosa_fips: true
      rosa_create_kms_keys: true
      rosa_enable_cluster_admin: true
      rosa_enable_secrets_manager_iam: true
      rosa_additional_secrets:
        - payments/database
