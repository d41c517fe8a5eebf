# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  cluster_name:
    description: The cluster's name, of up to 54 characters.
    type: str
    required: true
    aliases: [name]
  tags:
    description: AWS tags for what the cluster makes. OCM cannot change them later, so a difference is a warning.
    type: dict
  properties:
    description: OCM properties to add to the cluster.
    type: dict
  openshift_version:
    description: >-
      In quotes. "4.20" is its newest patch at creation, and the newest of all if not given. Only a higher exact
      version or minor upgrades.
    type: str
  channel_group:
    description: Where versions come from. stable at creation if not given.
    type: str
    choices: [stable, eus, fast, candidate, nightly]
  channel:
    description: A channel such as stable-4.20, instead of the group.
    type: str
  upgrade_acknowledgements_for:
    description: The minors, such as "4.21", whose upgrade gates you agree to.
    type: list
    elements: str
  upgrade_timeout:
    description: Minutes to wait for each hop of an upgrade.
    type: float
    default: 240
  private:
    description: Whether the API is private. True at creation if not given. Fixed at creation on Classic.
    type: bool
  default_ingress_listening_method:
    description: Whether applications are public. It follows the API if not given.
    type: str
    choices: [internal, external]
  fips:
    description: FIPS mode, which brings etcd encryption. GovCloud forces it. Fixed at creation.
    type: bool
  etcd_encryption:
    description: Encrypt etcd. On HCP it needs a key. Fixed at creation.
    type: bool
  kms_key_arn:
    description: The key for volumes. Fixed at creation.
    type: str
  installer_role_arn:
    description: The installer role. Needed to create the cluster.
    type: str
  support_role_arn:
    description: The support role. Needed to create the cluster.
    type: str
  worker_role_arn:
    description: The worker role. Needed to create the cluster.
    type: str
  operator_role_prefix:
    description: The prefix of the operator roles. Needed to create the cluster.
    type: str
  oidc_config_id:
    description: The OIDC config. Needed to create the cluster.
    type: str
  trust_policy_external_id:
    description: An external id that the installer and support roles demand. Fixed at creation.
    type: str
  private_subnet_ids:
    description: One private subnet for each zone. Needed to create the cluster.
    type: list
    elements: str
  public_subnet_ids:
    description: Public subnets, for a public API or ingress. Read at creation only.
    type: list
    elements: str
  ec2_metadata_http_tokens:
    description: IMDSv2 on the default pools. Required at creation if not given. Fixed at creation.
    type: str
    choices: [required, optional]
  machine_cidr:
    description: The nodes' range. The VPC's at creation if not given. Fixed at creation.
    type: str
  service_cidr:
    description: 172.30.0.0/16 at creation if not given. Fixed at creation.
    type: str
  pod_cidr:
    description: 10.128.0.0/14 at creation if not given. Fixed at creation.
    type: str
  host_prefix:
    description: The size of each node's pod range. 23 at creation if not given. Fixed at creation.
    type: int
  http_proxy:
    description: The cluster's proxy for HTTP.
    type: str
  https_proxy:
    description: The cluster's proxy for HTTPS.
    type: str
  no_proxy:
    description: Hosts and ranges that bypass the proxy.
    type: list
    elements: str
  additional_trust_bundle:
    description: PEM certificates that the nodes trust.
    type: str
  domain_prefix:
    description: The first label of the cluster's domain, of up to 15 characters. Fixed at creation.
    type: str
  base_dns_domain:
    description: A reserved domain. Fixed at creation.
    type: str
  enable_termination_protection:
    description: OCM refuses to delete the cluster until this is set to false.
    type: bool
  aws_additional_compute_security_group_ids:
    description: Further security groups for the default pools. Fixed at creation.
    type: list
    elements: str
  shared_vpc:
    description: For a VPC that another account shares. Fixed at creation.
    type: dict
    suboptions:
      route53_role_arn:
        description: The owner's role for the hosted zones.
        type: str
      ingress_private_hosted_zone_id:
        description: The zone for ingress.
        type: str
      vpc_endpoint_role_arn:
        description: The owner's role for the VPC endpoint. HCP only.
        type: str
      internal_communication_private_hosted_zone_id:
        description: The zone for the control plane. HCP only.
        type: str
  admin_credentials:
    description: A first cluster admin. Read at creation only; M(rosette.aws.rosa_htpasswd_idp) manages users later.
    type: dict
    suboptions:
      username:
        description: The admin's name.
        type: str
        required: true
      password:
        description: At least 14 characters, with both cases and a digit or symbol.
        type: str
        required: true
  default_instance_type:
    description: The default pools' type. m5.xlarge at creation if not given. Fixed at creation.
    type: str
  default_min_replicas:
    description: Their fewest nodes per zone. At creation, 1 with several zones and 2 with one, if not given.
    type: int
  default_max_replicas:
    description: Their most nodes per zone. At creation, 2 with several zones and 4 with one, if not given.
    type: int
  default_replicas:
    description: A fixed number per zone instead.
    type: int
  default_labels:
    description: Their node labels.
    type: dict
  default_taints:
    description: Their node taints.
    type: list
    elements: dict
    suboptions:
      key:
        description: The taint's key.
        type: str
        required: true
      value:
        description: Its value.
        type: str
      effect:
        description: Its effect.
        type: str
        choices: [NoSchedule, PreferNoSchedule, NoExecute]
      schedule_type:
        description: Terraform's name for the effect.
        type: str
        choices: [NoSchedule, PreferNoSchedule, NoExecute]
  default_disk_size:
    description: Their root volume in GiB. Fixed at creation.
    type: int
  replace_machine_pools:
    description: When a fixed field of a pool is edited, make a new pool, wait for its nodes, and remove the old one.
    type: bool
    default: false
  wait_for_create_complete:
    description: False returns at once, and leaves what needs a ready cluster to a later run.
    type: bool
    default: true
  wait_for_std_compute_nodes_complete:
    description: Wait until the pools have their nodes.
    type: bool
    default: true
  create_timeout:
    description: Minutes to wait for the cluster, and again for its nodes.
    type: float
    default: 60
  destroy_timeout:
    description: Minutes to wait for the uninstall.
    type: float
    default: 60
  disable_waiting_in_destroy:
    description: Start the uninstall and return. The security groups that ROSA leaves in the VPC then stay.
    type: bool
    default: false
"""
