"""Settings of the whole AWS account that can break a build which the plan finds good."""

from __future__ import annotations

from collections.abc import Iterator

from ...module_utils.aws.iam_account import ELB_ROLE, SERVICE_ROLES, ServiceLinkedRole
from ...module_utils.aws.managed_policy import ManagedPolicy
from ...module_utils.aws.public_access import blocks_on_public_policies
from ...module_utils.aws.role import Role
from ...module_utils.aws.session import Aws
from ...module_utils.core.plan import Outcome
from .check import Check, failure, not_checked, ok, warning

_NEWER_BOTO3 = "Upgrade boto3 to check it, or look in the EC2 console."


def iam_quotas(aws: Aws, plan: Outcome) -> Iterator[Check]:
    summary = aws.read("iam", "get_account_summary")["SummaryMap"]
    for kind, key in ((Role.kind, "Roles"), (ManagedPolicy.kind, "Policies")):
        if needed := sum((change.action, change.kind) == ("create", kind) for change in plan.changes):
            used, limit = summary[key], summary[f"{key}Quota"]
            text = f"{needed} more IAM {key.lower()}, with {used} of {limit} in use."
            if used + needed > limit:
                yield failure(f"No room for {text}", "Raise it in Service Quotas, or delete unused ones.")
            else:
                yield ok(f"Room for {text}")


def service_roles(aws: Aws, plan: Outcome) -> Iterator[Check]:
    created = {change.name for change in plan.changes if change.action == "create"}
    for name in (name for name in SERVICE_ROLES if name == ELB_ROLE or name in created):
        if name in created:
            yield ok(f"{name} is missing, and the build makes it.")
        elif ServiceLinkedRole(aws, name).read():
            yield ok(f"{name} exists.")
        else:
            yield warning(
                f"{name} is missing, and this plan does not make it.",
                f"Run 'aws iam create-service-linked-role --aws-service-name {SERVICE_ROLES[name]}'.",
            )


def vpc_block(aws: Aws, *, zero_egress: bool, public: bool) -> Iterator[Check]:
    if not aws.has("ec2", "describe_vpc_block_public_access_options"):
        yield not_checked("VPC Block Public Access, which this boto3 does not know.", _NEWER_BOTO3)
        return
    options = aws.read("ec2", "describe_vpc_block_public_access_options")["VpcBlockPublicAccessOptions"]
    mode = options["InternetGatewayBlockMode"]
    # block-ingress still lets NAT gateways out. The VPC may have an exclusion, so this is only a warning.
    if (mode == "block-bidirectional" and not zero_egress) or (mode != "off" and public):
        yield warning(
            f"VPC Block Public Access is {mode}, which cuts off the cluster's traffic through an internet gateway.",
            "Exclude the VPC before the install: build it first with --tags network.",
        )
    else:
        yield ok(f"VPC Block Public Access is {mode}, which does not hinder this cluster.")


def bucket_block(aws: Aws, *, needs_public_bucket: bool) -> Iterator[Check]:
    if not (blocks := " and ".join(blocks_on_public_policies(aws))):
        yield ok("S3 Block Public Access is off for the account.")
    elif needs_public_bucket:  # the plan refuses it, if the run would make the bucket
        yield warning(f"S3 has {blocks} on, so nobody can read an unmanaged OIDC issuer.", "Set `managed_oidc`.")
    else:
        yield ok(f"S3 has {blocks} on, which does not hinder this cluster.")


def allowed_images(aws: Aws) -> Iterator[Check]:
    if not aws.has("ec2", "get_allowed_images_settings"):
        yield not_checked("Allowed AMIs, which this boto3 does not know.", _NEWER_BOTO3)
    elif aws.read("ec2", "get_allowed_images_settings").get("State") == "enabled":
        yield warning(
            "Allowed AMIs is enabled, so nodes start only if its criteria admit Red Hat's images.",
            "See that they do, or set it to audit-mode for the first build.",
        )
    else:
        yield ok("Allowed AMIs blocks no image.")


def default_volume_key(aws: Aws, *, has_key: bool) -> Iterator[Check]:
    """Check the key that encrypts the nodes' volumes. ROSA always encrypts them, so the default applies."""
    if has_key:
        yield ok("Volumes get the cluster's own key, not the account's default.")
        return
    key_id = aws.read("ec2", "get_ebs_default_kms_key_id")["KmsKeyId"]
    if (
        key_id.endswith("alias/aws/ebs")
        or aws.read("kms", "describe_key", KeyId=key_id)["KeyMetadata"]["KeyManager"] == "AWS"
    ):
        yield ok("Volumes get AWS's own key.")
    else:
        yield warning(
            f"The default key for EBS is {key_id}, and nodes start only if ROSA's roles may use it.",
            "Give it as `kms_key_arn`, or set `create_kms_keys`.",
        )


def token_version(aws: Aws) -> Iterator[Check]:
    """Check what an opt-in region needs: it takes no version 1 token from the global STS endpoint."""
    [region] = aws.read("ec2", "describe_regions", RegionNames=[aws.region])["Regions"]
    if region.get("OptInStatus") != "opted-in":
        return
    if aws.read("iam", "get_account_summary")["SummaryMap"].get("GlobalEndpointTokenVersion") == 2:
        yield ok("STS tokens are valid in this opt-in region.")
    else:
        yield warning(
            f"{aws.region} is an opt-in region, and the account's global STS tokens are not valid there.",
            "Run 'aws iam set-security-token-service-preferences --global-endpoint-token-version v2Token'.",
        )
