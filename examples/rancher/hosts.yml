---
# Rancher on a one-node RKE2 cluster, with a certificate from Let's Encrypt. See docs/rancher.md.
# For a real account, change the zone, the key pair and the admin address.
rancher:
  hosts:
    demo:
      rke2_project_name: demo
      rke2_region: us-east-2
      rke2_identifier: rancher-demo
      rke2_owner: platform-team

      rke2_zone: example.com
      rke2_domain: rancher
      rke2_key_name: rancher
      rke2_username: deploy
      rke2_admin_ip: 203.0.113.10

      rke2_version: v1.34.7+rke2r1
      rke2_install_method: tar
      rke2_cni: canal
      rke2_node_configuration:
        initial:
          type: all-in-one
          size: xl
          os: sle-micro-61
          initial: true

      rancher_version: 2.14.1
      rancher_cert_use_strategy: module
