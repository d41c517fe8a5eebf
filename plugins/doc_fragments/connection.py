# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  ocm_url:
    description: OCM's address. Otherwise RHCS_URL, then the CLI's login file, then production or, in GovCloud, FedRAMP.
    type: str
  ocm_token_url:
    description: Where tokens come from. Otherwise RHCS_TOKEN_URL, and so on as for the address.
    type: str
  ocm_token:
    description: An offline or access token. Otherwise RHCS_TOKEN, ROSA_TOKEN or OCM_TOKEN.
    type: str
  ocm_client_id:
    description: A Red Hat service account's id. Otherwise RHCS_CLIENT_ID.
    type: str
  ocm_client_secret:
    description: The service account's secret. Otherwise RHCS_CLIENT_SECRET.
    type: str
  ocm_ca_bundle:
    description: PEM certificates, or a file of them, to trust for OCM. Otherwise RHCS_TRUSTED_CAS.
    type: str
  region:
    description: >-
      The AWS region. Otherwise AWS_REGION, then the profile's. A module on a cluster's parts uses the cluster's.
    type: str
    aliases: [aws_region]
  aws_profile:
    description: The AWS profile. Without it or keys, the usual AWS credential chain.
    type: str
    aliases: [profile]
  access_key:
    description: An AWS access key's id.
    type: str
    aliases: [aws_access_key_id, aws_access_key]
  secret_key:
    description: Its secret.
    type: str
    aliases: [aws_secret_access_key, aws_secret_key]
  session_token:
    description: The session token of temporary keys.
    type: str
    aliases: [aws_session_token]
  endpoint_url:
    description: Another address for all AWS services. Otherwise AWS_ENDPOINT_URL.
    type: str
    aliases: [aws_endpoint_url]
  aws_ca_bundle:
    description: A file of PEM certificates to trust for AWS.
    type: path
  aws_assume_role_arn:
    description: A role to assume with those credentials.
    type: str
  aws_account_id:
    description: Any other AWS account is refused. Write it in quotes.
    type: str
requirements:
  - python >= 3.11
  - boto3
  - packaging
  - requests
notes:
  - >-
    Every module takes the OCM and the AWS connection options, so that one C(module_defaults) entry serves the whole
    action group. A service is contacted only when it is needed.
"""
