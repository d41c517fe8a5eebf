---
- name: Ensure the KMS keys
  rosette.aws.stage:
    step: keys

- name: Ensure the account roles
  rosette.aws.stage:
    step: account_roles

- name: Ensure the OIDC config and provider
  rosette.aws.stage:
    step: oidc

- name: Ensure the operator roles
  rosette.aws.stage:
    step: operator_roles

- name: Ensure the workload roles
  rosette.aws.stage:
    step: workload_roles

- name: Ensure the OCM role
  rosette.aws.stage:
    step: ocm_role
