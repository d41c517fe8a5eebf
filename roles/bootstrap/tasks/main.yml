---
# These tasks run on the controller. Their delegation gives them a connection over which to send the work inside the cluster.
- name: Bootstrap GitOps and storage
  rosette.aws.stage:
    step: gitops
  delegate_to: "{{ rosa_api_delegate_to | default(inventory_hostname, true) }}"

# A task of its own, so that a hub in the same play has finished the one above.
- name: Import a spoke into its ACM hub
  rosette.aws.stage:
    step: acm_import
  delegate_to: "{{ rosa_api_delegate_to | default(inventory_hostname, true) }}"
