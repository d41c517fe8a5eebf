---
- name: Remove the DNS record and the load balancer
  rosette.aws.stage:
    step: rke2_destroy_balancer

- name: Remove the machines
  rosette.aws.stage:
    step: rke2_destroy_machines

- name: Remove the secrets and the kubeconfig
  rosette.aws.stage:
    step: rke2_destroy_secrets

- name: Remove the network
  rosette.aws.stage:
    step: rke2_destroy_network
