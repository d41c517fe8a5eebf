---
- name: Install cert-manager
  rosette.aws.stage:
    step: rancher_cert_manager

- name: Certificate
  rosette.aws.stage:
    step: rancher_certificate

- name: Install Rancher
  rosette.aws.stage:
    step: rancher_chart

- name: Admin password, server URL and API token
  rosette.aws.stage:
    step: rancher_bootstrap
