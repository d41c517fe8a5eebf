"""Terraform's names for our variables."""

from __future__ import annotations

RENAMED = {
    "subnet_ids": ("private_subnet_ids", "public_subnet_ids"),
    "aws_subnet_ids": ("private_subnet_ids", "public_subnet_ids"),
    "existing_vpc_id": ("vpc_id",),
    "existing_private_subnet_ids": ("private_subnet_ids",),
    "existing_public_subnet_ids": ("public_subnet_ids",),
    "additional_machine_pools": ("machine_pools",),
    "compute_machine_type": ("default_instance_type",),
    "aws_availability_zones": ("availability_zones",),
    "ocp_version": ("openshift_version",),
    "path": ("iam_path",),
    "replicas": ("default_replicas", "default_min_replicas"),
    "max_replicas": ("default_max_replicas",),
    "enable_identity_provider": ("enable_cluster_admin",),
    "create_admin_user": ("enable_cluster_admin",),
    "admin_credentials_username": ("admin_username",),
    "admin_credentials_password": ("admin_password",),
}


def hint(name: str) -> str:
    """What to write instead of a Terraform name, or nothing."""
    if name not in RENAMED:
        return ""
    return f" That is Terraform's name: use {' or '.join(f'rosa_{ours}' for ours in RENAMED[name])}."
