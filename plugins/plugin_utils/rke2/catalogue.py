"""What a node's `type`, `size` and `os` stand for."""

from __future__ import annotations

from dataclasses import dataclass

_SUSE, _RED_HAT, _MARKETPLACE = "013907871322", "309956199498", "679593333241"


@dataclass(frozen=True)
class NodeType:
    etcd: bool
    api: bool
    workloads: bool

    @property
    def server(self) -> bool:
        return self.etcd or self.api

    @property
    def part(self) -> str:
        """Return the name that RKE2 gives this type's unit and package."""
        return "rke2-server" if self.server else "rke2-agent"


# In the order of an upgrade: etcd before the API, and servers before agents.
TYPES = {
    "database": NodeType(etcd=True, api=False, workloads=False),
    "control-plane": NodeType(etcd=True, api=True, workloads=False),
    "all-in-one": NodeType(etcd=True, api=True, workloads=True),
    "api": NodeType(etcd=False, api=True, workloads=False),
    "worker": NodeType(etcd=False, api=False, workloads=True),
}


@dataclass(frozen=True)
class Size:
    families: tuple[str, ...]  # the first that the region offers is taken
    scale: str
    vcpus: int
    disk_gb: int


_COMPUTE, _GENERAL = ("c8i", "c7i", "c6i"), ("m7i", "m6i")
SIZES = {
    "small": Size(_COMPUTE, "large", 2, 20),
    "medium": Size(_GENERAL, "large", 2, 200),
    "large": Size(_COMPUTE, "xlarge", 4, 500),
    "xl": Size(_GENERAL, "xlarge", 4, 1000),
    "xxl": Size(_GENERAL, "2xlarge", 8, 2000),
    "xxxl": Size(_GENERAL, "4xlarge", 16, 4000),
}


@dataclass(frozen=True)
class System:
    family: str  # suse, redhat or ubuntu
    owners: tuple[str, ...]
    name_filter: str
    rpm_folder: str = ""  # in Rancher's repositories; empty where there is none
    name_pattern: str = ""  # what the filter's wildcards cannot say
    product_code: str = ""
    not_on: tuple[str, ...] = ()  # instance families that the image does not support
    has_selinux_packages: bool = True  # or a repository with them; RKE2's rpm needs container-selinux
    packages: tuple[str, ...] = ()  # for cloud-init to add
    login: str = ""  # the image's own account, where cloud-init may not add ours or sshd may not admit it


_NOT_ECS = r"-byos-v\d+-hvm-"
# Names, owners, logins and instance families: rancher/terraform-aws-server, modules/image and modules/direct_access.
SYSTEMS = {
    "sle-micro-55": System("suse", (_SUSE,), "suse-sle-micro-5-5-byos-v*-hvm-ssd-x86_64", "slemicro", login="ec2-user"),
    "sle-micro-60": System("suse", (_SUSE,), "suse-sle-micro-6-0-byos-v*-hvm-ssd-x86_64", "slemicro"),
    "sle-micro-61": System("suse", (_SUSE,), "suse-sle-micro-6-1-byos-v*-hvm-ssd-x86_64", "slemicro"),
    "sles-15": System(
        "suse",
        (_SUSE, _MARKETPLACE),
        "suse-sles-15-sp*-byos-v*-hvm-ssd-x86_64-prod-*",
        "slemicro",
        _NOT_ECS,
        has_selinux_packages=False,
    ),
    "sles-16": System(
        "suse",
        (_SUSE, _MARKETPLACE),
        "suse-sles-16-*-byos-v*-hvm-ssd-x86_64-prod-*",
        "slemicro",
        _NOT_ECS,
        has_selinux_packages=False,
    ),
    "suse-multi-linux-manager-server-5": System(
        "suse",
        (_MARKETPLACE,),
        "suse-multi-linux-manager-server-5-*-byos-*-x86_64-*",
        "slemicro",
        not_on=("c7i",),
        has_selinux_packages=False,
    ),
    "rhel-9": System("redhat", (_RED_HAT,), "RHEL-9.*.*_HVM-*-x86_64-*-Hourly2-GP3", "centos/9"),
    "rocky-9": System(
        "redhat",
        (_MARKETPLACE,),
        "Rocky-9-EC2-LVM-9.*-*.*.x86_64-prod-*",
        "centos/9",
        product_code="c0tjzp9xnxvr0ah4f0yletr6b",
        not_on=("c8i",),
    ),
    "cis-rhel-8": System(
        "redhat",
        (_MARKETPLACE,),
        "CIS Red Hat Enterprise Linux 8 Benchmark - STIG*ca1fe94d-9237-41c7-8fc8-78b6b0658c9f",
        "centos/8",
        not_on=("c8i",),
        packages=("python3.12",),  # its own 3.6 is too old for Ansible's modules
        login="ec2-user",
    ),
    "cis-rhel-9": System(
        "redhat",
        (_MARKETPLACE,),
        "CIS Red Hat Enterprise Linux 9 Benchmark - STIG - v* -prod-*",
        "centos/9",
        not_on=("c8i",),
        login="ec2-user",
    ),
    "ubuntu-22": System("ubuntu", (_MARKETPLACE,), "ubuntu-minimal/images/hvm-ssd/ubuntu-jammy-22.04-amd64-minimal-*"),
    "ubuntu-24": System(
        "ubuntu", (_MARKETPLACE,), "ubuntu-minimal/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-minimal-*-prod-*"
    ),
}


def instance_types(size: str, system: str) -> list[str]:
    """Return the instance types that would do, the best first."""
    families = (family for family in SIZES[size].families if family not in SYSTEMS[system].not_on)
    return [f"{family}.{SIZES[size].scale}" for family in families]
