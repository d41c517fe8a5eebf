"""The operators that need IAM roles, and the policy templates that OCM hands out.

The ids and placeholders are the real ones. The permission documents are short stand-ins: nothing evaluates them.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from flask import Blueprint

from .cloud import RED_HAT_ACCOUNTS, RED_HAT_INSTALLER, RED_HAT_SUPPORT
from .documents import CLUSTERS_API, Doc, without
from .web import flag, listing, world

routes = Blueprint("sts_policies", __name__, url_prefix=f"{CLUSTERS_API}/aws_inquiries")


@dataclass(frozen=True)
class Operator:
    request: str
    namespace: str
    name: str
    service_accounts: list[str]
    hosted_policy: str = ""
    classic_actions: str = ""


def _control_plane_operator(name: str, policy: str) -> Operator:
    return Operator(f"{name.replace('-', '_')}_credentials", "kube-system", name, [name], policy)


_OPERATORS = (
    Operator(
        "image_registry_installer_cloud_credentials",
        "openshift-image-registry",
        "installer-cloud-credentials",
        ["cluster-image-registry-operator", "registry"],
        "ROSAImageRegistryOperatorPolicy",
        "s3:CreateBucket s3:GetObject s3:PutObject",
    ),
    Operator(
        "ingress_operator_cloud_credentials",
        "openshift-ingress-operator",
        "cloud-credentials",
        ["ingress-operator"],
        "ROSAIngressOperatorPolicy",
        "route53:ListHostedZones route53:ChangeResourceRecordSets",
    ),
    Operator(
        "cluster_csi_drivers_ebs_cloud_credentials",
        "openshift-cluster-csi-drivers",
        "ebs-cloud-credentials",
        ["aws-ebs-csi-driver-operator", "aws-ebs-csi-driver-controller-sa"],
        "ROSAAmazonEBSCSIDriverOperatorPolicy",
        "ec2:CreateVolume ec2:AttachVolume",
    ),
    Operator(
        "cloud_network_config_controller_cloud_credentials",
        "openshift-cloud-network-config-controller",
        "cloud-credentials",
        ["cloud-network-config-controller"],
        "ROSACloudNetworkConfigOperatorPolicy",
        "ec2:DescribeNetworkInterfaces ec2:AssignPrivateIpAddresses",
    ),
    _control_plane_operator("kube-controller-manager", "ROSAKubeControllerPolicy"),
    _control_plane_operator("capa-controller-manager", "ROSANodePoolManagementPolicy"),
    _control_plane_operator("control-plane-operator", "ROSAControlPlaneOperatorPolicy"),
    _control_plane_operator("kms-provider", "ROSAKMSProviderPolicy"),
    Operator(
        "machine_api_aws_cloud_credentials",
        "openshift-machine-api",
        "aws-cloud-credentials",
        ["machine-api-controllers"],
        classic_actions="ec2:RunInstances ec2:TerminateInstances iam:PassRole",
    ),
    Operator(
        "cloud_credential_operator_cloud_credential_operator_iam_ro_creds",
        "openshift-cloud-credential-operator",
        "cloud-credential-operator-iam-ro-creds",
        ["cloud-credential-operator"],
        classic_actions="iam:GetUser iam:ListAccessKeys",
    ),
)

_INSTALLER = {"AWS": [f"arn:%{{partition}}:iam::%{{aws_account_id}}:role/{RED_HAT_INSTALLER}"]}
_SUPPORT = {"AWS": [f"arn:%{{partition}}:iam::%{{aws_account_id}}:role/{RED_HAT_SUPPORT}"]}
_EC2 = {"Service": ["ec2.amazonaws.com"]}
# Role type to its principal, AWS-managed policy for hosted clusters, and Classic actions.
_ACCOUNT_ROLES = {
    "installer": (_INSTALLER, "ROSAInstallerPolicy", "ec2:RunInstances iam:GetRole iam:PassRole"),
    "support": (_SUPPORT, "ROSASRESupportPolicy", "ec2:DescribeInstances cloudtrail:LookupEvents"),
    "instance_worker": (_EC2, "ROSAWorkerInstancePolicy", "ec2:DescribeInstances ec2:DescribeRegions"),
    "instance_controlplane": (_EC2, "", "ec2:AttachVolume elasticloadbalancing:CreateLoadBalancer"),
}


def hosted_account_policy(role_type: str) -> str:
    return _ACCOUNT_ROLES[role_type][1]


def operators(*, hosted: bool) -> list[Operator]:
    return [operator for operator in _OPERATORS if (operator.hosted_policy if hosted else operator.classic_actions)]


def _document(*statements: Doc) -> Doc:
    allowed = [{"Effect": "Allow", **statement} for statement in statements]
    return {"details": json.dumps({"Version": "2012-10-17", "Statement": allowed})}


def _permits(actions: str, *more: Doc) -> Doc:
    return _document({"Action": actions.split(), "Resource": "*"}, *more)


def _trusts(principal: Doc, action: str = "sts:AssumeRole", equals: Doc | None = None) -> Doc:
    condition = {"Condition": {"StringEquals": equals}} if equals else {}
    return _document({"Principal": principal, "Action": [action], **condition})


def _managed(name: str) -> Doc:
    return {"details": "", "arn": f"arn:aws:iam::aws:policy/service-role/{name}"}


def _account_policies() -> Iterator[tuple[str, Doc]]:
    for role, (principal, managed, actions) in _ACCOUNT_ROLES.items():
        yield f"sts_{role}_trust_policy", _trusts(principal)
        yield f"sts_{role}_permission_policy", _permits(actions)
        if managed:
            yield f"sts_hcp_{role}_permission_policy", _managed(managed)
    partition = "aws-us-gov" if world().settings.fedramp else "aws"
    support = f"arn:{partition}:iam::{RED_HAT_ACCOUNTS[partition]}:role/{RED_HAT_SUPPORT}"
    yield "sts_support_rh_sre_role", _trusts({"AWS": [support]})


def _operator_policies() -> Iterator[tuple[str, Doc]]:
    subjects = {"%{issuer_url}:sub": ["%{service_accounts}"]}
    provider = {"Federated": "%{oidc_provider_arn}"}
    yield "operator_iam_role_policy", _trusts(provider, "sts:AssumeRoleWithWebIdentity", subjects)
    for operator in operators(hosted=True):
        yield f"openshift_hcp_{operator.request}_policy", _managed(operator.hosted_policy)
    for operator in operators(hosted=False):
        yield f"openshift_{operator.request}_policy", _permits(operator.classic_actions)
        if operator.namespace == "openshift-ingress-operator":
            shared = {"Action": "sts:AssumeRole", "Resource": "%{shared_vpc_role_arn}"}
            yield f"shared_vpc_openshift_{operator.request}_policy", _permits(operator.classic_actions, shared)


def managed_arn(policy_id: str) -> str:
    return str(dict([*_account_policies(), *_operator_policies()])[policy_id]["arn"])


def _ocm_policies() -> Iterator[tuple[str, Doc]]:
    yield "sts_ocm_trust_policy", _trusts(_INSTALLER, equals={"sts:ExternalId": "%{ocm_organization_id}"})
    yield "sts_ocm_permission_policy", _permits("iam:GetRole iam:ListRoles ec2:DescribeSubnets ec2:DescribeVpcs")
    yield "sts_ocm_admin_permission_policy", _permits("iam:CreateRole iam:AttachRolePolicy iam:TagRole")
    yield "sts_ocm_no_console_permission_policy", _permits("iam:GetRole")
    yield "sts_user_trust_policy", _trusts(_INSTALLER, equals={"sts:ExternalId": "%{ocm_account_id}"})


@routes.get("/sts_policies")
def list_policies() -> Doc:
    by_type = {"AccountRole": _account_policies(), "OperatorRole": _operator_policies(), "OCMRole": _ocm_policies()}
    # The field that reads `type` is searched as `policy_type`.
    items = [
        {"kind": "STSPolicy", "id": policy_id, "type": policy_type, "policy_type": policy_type, **content}
        for policy_type, policies in by_type.items()
        for policy_id, content in policies
    ]
    return listing("STSPolicy", items, ("id", "policy_type"), lambda item: without(item, "policy_type"))


@routes.get("/sts_credential_requests")
def list_credential_requests() -> Doc:
    items = [
        {
            "name": operator.request,
            "operator": {
                "name": operator.name,
                "namespace": operator.namespace,
                "service_accounts": operator.service_accounts,
                "min_version": "4.10" if "network" in operator.namespace else "",
                "max_version": "",
            },
        }
        for operator in operators(hosted=flag("is_hypershift"))
    ]
    return listing("STSCredentialRequest", items)
