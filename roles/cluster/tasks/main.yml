---
- name: Reserve the DNS domain
  rosette.aws.stage:
    step: dns_domain

- name: Ensure the log bucket and log group
  rosette.aws.stage:
    step: log_destinations

- name: Ensure the cluster
  rosette.aws.stage:
    step: cluster

- name: Ensure the log forwarders
  rosette.aws.stage:
    step: log_forwarders

- name: Ensure the admin, identity providers and group members
  rosette.aws.stage:
    step: logins

- name: Ensure access to the API endpoint
  rosette.aws.stage:
    step: api_access

- name: Upgrade the control plane
  rosette.aws.stage:
    step: version

- name: Ensure the ingress, autoscaler and image mirrors
  rosette.aws.stage:
    step: cluster_settings

- name: Ensure the machine pools and their configs
  rosette.aws.stage:
    step: machine_pools

- name: Ensure AutoNode
  rosette.aws.stage:
    step: autonode
