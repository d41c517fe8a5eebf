---
# These tasks run on the controller. Their connection is opened only to send work to rosa_api_delegate_to, and is ssh
# unless that host names its own.
- name: Bootstrap GitOps and storage
  rosette.aws.stage:
    step: gitops
  delegate_to: "{{ rosa_api_delegate_to | default(inventory_hostname, true) }}"
  connection: ssh

# A task of its own, so that a hub in the same play has finished the one above.
- name: Import a spoke into its ACM hub
  rosette.aws.stage:
    step: acm_import
  delegate_to: "{{ rosa_api_delegate_to | default(inventory_hostname, true) }}"
  connection: ssh
