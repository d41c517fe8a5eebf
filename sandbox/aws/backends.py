"""moto's stores, started the way a new account is rather than with moto's slow sample data."""

import json
from functools import cache
from types import SimpleNamespace
from typing import Any

from moto.backends import get_backend
from moto.core.base_backend import BackendDict
from moto.core.model_instances import reset_model_data
from moto.ec2.models import EC2Backend, ec2_backends
from moto.ec2.models.amis import Ami
from moto.ec2.models.instance_types import INSTANCE_TYPE_OFFERINGS
from moto.iam.aws_managed_policies import aws_managed_policies_data
from moto.iam.models import AWSManagedPolicy, IAMBackend, ManagedPolicy, iam_backends
from moto.s3.models import s3_backends
from moto.utilities.utils import get_partition

AMAZON_LINUX_IMAGE = "ami-0a1b2c3d4e5f62023"
_GLOBAL_SERVICES = {"iam", "s3", "s3control", "sts", "route53"}
_COMMON_POLICIES = {
    "AdministratorAccess",
    "AmazonEC2ContainerRegistryReadOnly",
    "AmazonEFSCSIDriverPolicy",
    "AmazonS3FullAccess",
    "AmazonS3ReadOnlyAccess",
    "AmazonSSMManagedInstanceCore",
    "CloudWatchAgentServerPolicy",
    "PowerUserAccess",
    "ReadOnlyAccess",
    "SecretsManagerReadWrite",
}


class _Ec2(EC2Backend):
    """A region with no default VPC and one image."""

    def create_default_vpc(self) -> Any:
        # moto looks in the default VPC for a security group that it finds nowhere else.
        return SimpleNamespace(id=None)

    def describe_instance_type_offerings(
        self, location_type: str | None = None, filters: dict[str, Any] | None = None
    ) -> list[Any]:
        # moto's own filter is slow over a region's thousands of offerings, so the other types go first.
        kind, filters = location_type or "region", filters or {}
        offerings = INSTANCE_TYPE_OFFERINGS[kind].get(self.region_name, [])
        if "instance-type" in filters:
            offerings = [item for item in offerings if item.get("InstanceType") in filters["instance-type"]]
        return [item for item in offerings if self.matches_filters(item, filters, kind)]

    def _load_amis(self) -> None:
        self.amis[AMAZON_LINUX_IMAGE] = Ami(
            self,
            AMAZON_LINUX_IMAGE,
            name="al2023-ami-2023-kernel-6.1-x86_64",
            owner_id="137112412989",
            owner_alias="amazon",
            public=True,
            architecture="x86_64",
            virtualization_type="hvm",
            root_device_type="ebs",
            root_device_name="/dev/xvda",
        )


class _Iam(IAMBackend):
    """An account with ROSA's managed policies and a few common ones."""

    def _init_aws_policies(self) -> list[ManagedPolicy]:
        policies = _managed_policies().items()
        return [AWSManagedPolicy.from_data(name, self.account_id, self.region_name, data) for name, data in policies]


@cache
def _managed_policies() -> dict[str, Any]:
    policies = json.loads(aws_managed_policies_data).items()
    return {name: data for name, data in policies if name.startswith("ROSA") or name in _COMMON_POLICIES}


def is_region(region: str) -> bool:
    return region in EC2Backend.zones


def open_account(account: str, region: str) -> None:
    """Put our stores in place before moto would make its own."""
    partition = get_partition(region)
    if not isinstance(iam_backends[account].get(partition), _Iam):
        iam_backends[account][partition] = _Iam(partition, account)
    if not isinstance(ec2_backends[account].get(region), _Ec2):
        ec2_backends[account][region] = _Ec2(region, account)


def add_aws_policy(account: str, region: str, name: str) -> bool:
    """Give an account one more of AWS's own policies. False if there is none of that name."""
    if (data := json.loads(aws_managed_policies_data).get(name)) is None:
        return False
    open_account(account, region)
    policy = AWSManagedPolicy.from_data(name, account, get_partition(region), data)
    backend("iam", account, region).managed_policies.setdefault(policy.arn, policy)
    return True


def backend(service: str, account: str, region: str) -> Any:
    return _stores(service)[account][get_partition(region) if service in _GLOBAL_SERVICES else region]


def backends_in_use(service: str) -> list[Any]:
    return [store for _, _, store in _stores(service).iter_backends()]


def forget_everything() -> None:
    """Drop the stores. moto's own reset would first rebuild each of them."""
    for store in backends_in_use("s3"):
        store.reset()  # Closes the objects' temporary files.
    s3_backends.bucket_accounts.clear()
    for accounts in BackendDict._instances:  # type: ignore[misc]
        for regions in accounts.values():
            regions.clear()
    reset_model_data()


@cache
def _stores(service: Any) -> Any:
    return get_backend(service)
