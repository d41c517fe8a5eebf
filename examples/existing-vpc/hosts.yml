---
# A cluster in a VPC that another team owns. The VPC is checked, and never changed or deleted.
# Put your own subnets here, or in the environment: one private subnet for each zone, separated by commas.
# To rehearse: python -m sandbox run --existing-vpc -- ansible-playbook site.yml -i examples/existing-vpc
rosa:
  hosts:
    tenant:
      rosa_region: us-east-1
      rosa_private_subnet_ids: "{{ lookup('ansible.builtin.env', 'PRIVATE_SUBNET_IDS', default=undef()) }}"
      rosa_enable_cluster_admin: true
