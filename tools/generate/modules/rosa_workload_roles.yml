short_description: Manage the IAM roles for what runs on a ROSA cluster
description:
  - >-
    Each switch makes its role when true, removes it when false, and leaves it alone when omitted. O(state=absent)
    removes them all.
  - O(workload_roles) makes roles for your own pods. It notes them, and the policies that it attached, in SSM.
examples: |
  - name: Let External Secrets read one secret
    rosette.aws.rosa_workload_roles:
      cluster_name: prod
      region: us-east-1
      oidc_endpoint_url: "{{ oidc.oidc_endpoint_url }}"
      enable_secrets_manager_iam: true
      additional_secrets: [shop/database]

  - name: Let the shop's pods read its bucket
    rosette.aws.rosa_workload_roles:
      cluster_name: prod
      region: us-east-1
      oidc_endpoint_url: "{{ oidc.oidc_endpoint_url }}"
      workload_roles:
        - name: shop
          namespace: shop
          service_account: web
          policy:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: s3:GetObject
                Resource: arn:aws:s3:::shop-images/*
returns:
  role_arns:
    description: >-
      The roles that are switched on, by C(efs_csi), C(autonode), C(audit_logging), C(cloudwatch_logging),
      C(cert_manager), C(secrets_manager) and C(log_distribution), and those of O(workload_roles) by name.
    returned: when O(state=present)
    type: dict
