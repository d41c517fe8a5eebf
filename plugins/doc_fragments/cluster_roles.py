# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  hosted_control_plane:
    description: False means the roles of a Classic cluster. Give the same value to remove them.
    type: bool
    default: true
  openshift_version:
    description: >-
      The version that the roles must serve, in quotes. The newest if not given. Raise it before a Classic cluster's
      minor upgrade.
    type: str
  kms_key_arn:
    description: The key for volumes, which the roles are allowed to use.
    type: str
  shared_vpc:
    description: The roles of a shared VPC's owner, which these are allowed to assume.
    type: dict
    suboptions:
      route53_role_arn:
        description: The owner's role for the hosted zones.
        type: str
      vpc_endpoint_role_arn:
        description: The owner's role for the VPC endpoint. HCP only.
        type: str
"""
