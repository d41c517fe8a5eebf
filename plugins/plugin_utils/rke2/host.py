"""From what a host says of itself (roles/rke2/files/host_facts.sh) to what the role's tasks do there."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...module_utils.core.documents import Doc
from ...module_utils.core.errors import Failure
from .catalogue import SYSTEMS, System
from .context import RancherOptions, or_postpone
from .members import Member
from .versions import release
from .volume import growth_commands

CONFIG = "/etc/rancher/rke2/config.yaml"

_REPOSITORIES = "https://rpm.rancher.io"
_SYSCTL = "/etc/sysctl.d/99-zz-rke2.conf"  # after the hardened images' own, which turn forwarding off
_FORWARDING = "net.ipv4.ip_forward = 1\nnet.ipv4.conf.all.forwarding = 1\n"
_CNI_DEVICES = ("flannel*", "cali*", "tunl*", "vxlan.calico", "vxlan-v6.calico", "wireguard.cali", "wg-v6.cali")
_EXECUTABLE_FOLDERS = ("/var/lib/rancher/", "/opt/cni/", "/run/k3s/", "/var/lib/kubelet/")
_CONFLICTING_UNITS = ("firewalld.service", "nftables.service", "nm-cloud-setup.timer", "nm-cloud-setup.service")
_PACKAGE_OF = {"apparmor_parser": {"suse": "apparmor-parser", "ubuntu": "apparmor"}}
_UNITS = ("rke2-server.service", "rke2-agent.service")


class HostFacts:
    def __init__(self, text: str) -> None:
        self._pairs = [line.strip().split("=", 1) for line in text.splitlines() if "=" in line]

    def all(self, key: str) -> list[str]:
        return [value for name, value in self._pairs if name == key and value]

    def one(self, key: str) -> str:
        return next(iter(self.all(key)), "")

    def confirm(self, member: Member) -> None:
        """Fail unless the host that answered is the member's instance.

        A connection setting given with -e outranks ours, and an address can pass to a stranger.
        """
        if member.id not in self.all("instance"):
            raise Failure(
                f"The machine that answered for node {member.key} is not instance {member.id}, so it was left alone. "
                "Do not set ansible_connection or ansible_host with -e."
            )


@dataclass
class HostPlan:
    """What the role does on one host, in the order that roles/rke2/tasks/work.yml does it."""

    python: str = ""
    disable: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the text of each path
    commands: list[list[str]] = field(default_factory=list)
    tarball: Doc | None = None
    afterwards: list[list[str]] = field(default_factory=list)
    reboot: bool = False
    start: str = ""
    fetch: dict[str, str] = field(default_factory=dict)  # the local path of each remote one


def prepare_host(plan: HostPlan, member: Member, facts: HostFacts) -> None:
    active = facts.all("active")
    if not member.version:  # later, space that is free may have been left so on purpose
        plan.commands += growth_commands(facts.one("volume"), facts.all("device"))
    plan.disable += [unit for unit in _CONFLICTING_UNITS if unit in (*facts.all("enabled"), *active)]
    # nm-cloud-setup's routing rules cut pods off, and stay until the next boot.
    plan.reboot |= any(unit.startswith("nm-cloud-setup") for unit in plan.disable) or bool(facts.one("stale"))
    plan.files[_SYSCTL] = _FORWARDING
    plan.commands.append(["sysctl", "-p", _SYSCTL])
    if "NetworkManager.service" in active:
        devices = ";".join(f"interface-name:{name}" for name in _CNI_DEVICES)
        plan.files["/etc/NetworkManager/conf.d/rke2.conf"] = f"[keyfile]\nunmanaged-devices={devices}\n"
        plan.commands.append(["systemctl", "reload", "NetworkManager.service"])
    if "fapolicyd.service" in active:
        folders = (*_EXECUTABLE_FOLDERS, f"{_prefix(facts)}/bin/")
        plan.files["/etc/fapolicyd/rules.d/80-rke2.rules"] = "".join(
            f"allow perm=any all : dir={folder}\n" for folder in folders
        )
        plan.commands += [["fagenrules", "--load"], ["systemctl", "restart", "fapolicyd.service"]]
    if facts.one("cgroup") == "tmpfs" and SYSTEMS[member.os].family == "redhat":  # version 1, which kubelet dropped
        plan.commands.append(["grubby", "--update-kernel=ALL", "--args=systemd.unified_cgroup_hierarchy=1"])
        plan.reboot = True


def save_snapshot(plan: HostPlan, member: Member, facts: HostFacts) -> None:
    if member.runs.etcd and f"{member.runs.part}.service" in facts.all("active"):
        plan.commands.append([facts.one("program"), "etcd-snapshot", "save", "--name", "pre-upgrade"])


def install(plan: HostPlan, options: RancherOptions, member: Member, facts: HostFacts) -> None:
    system, version = SYSTEMS[member.os], or_postpone(options["version"])
    packages = [_PACKAGE_OF.get(name, {}).get(system.family, name) for name in facts.all("missing")]
    if options["install_method"] == "tar":
        # Also when the version is there: a run that was stopped may have unpacked it, and no more.
        _unpack(plan, facts)
    elif facts.one("version") != version:
        folder = "/etc/zypp/repos.d" if system.family == "suse" else "/etc/yum.repos.d"
        plan.files[f"{folder}/rancher-rke2.repo"] = _repositories(system, release(version).series)
        packages.append(f"{member.runs.part}-{release(version).rpm}")
    if packages:
        plan.commands += _package_commands(system, packages, facts)
        plan.reboot |= bool(facts.one("transactional"))


def _prefix(facts: HostFacts) -> str:
    if program := facts.one("program"):
        return program.removesuffix("/bin/rke2")
    return "/opt/rke2" if facts.one("usr_local") == "apart" else "/usr/local"


def _unpack(plan: HostPlan, facts: HostFacts) -> None:
    """Plan the unpacking of the tarball, and put its units where systemd finds them.

    systemd does not see units in a /usr/local that is mounted after it has started.
    """
    prefix = _prefix(facts)
    units = [f"{prefix}/lib/systemd/system/{unit}" for unit in _UNITS] if prefix != "/usr/local" else []
    rewrite = [*units, f"{prefix}/bin/rke2-uninstall.sh"] if units else []
    plan.commands.append(["mkdir", "-p", prefix])
    plan.tarball = {"prefix": prefix, "rewrite": rewrite}
    if units:
        plan.afterwards.append(["cp", *units, "/etc/systemd/system/"])
    if facts.one("selinux"):
        plan.afterwards.append(["restorecon", "-R", f"{prefix}/bin", f"{prefix}/lib/systemd", "/etc/systemd/system"])


def _repositories(system: System, series: str) -> str:
    paths = {"common": f"common/{system.rpm_folder}/noarch", series: f"{series}/{system.rpm_folder}/x86_64"}
    return "\n".join(
        f"[rancher-rke2-{name}-stable]\nname=Rancher RKE2 {name}\nbaseurl={_REPOSITORIES}/rke2/stable/{path}\n"
        f"enabled=1\ngpgcheck=1\nrepo_gpgcheck=1\ngpgkey={_REPOSITORIES}/public.key\n"
        for name, path in paths.items()
    )


def _package_commands(system: System, packages: list[str], facts: HostFacts) -> list[list[str]]:
    """Return the commands that install the packages.

    They call the package managers themselves: zypper has no module in ansible-core, and dnf's needs the system's
    Python.
    """
    if system.family == "ubuntu":
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-y", "-o", "DPkg::Lock::Timeout=600"]
        return [[*apt, "update"], [*apt, "install", *packages]]
    if system.family == "redhat":
        return [["dnf", "-y", "--refresh", "install", *packages]]
    transaction = ["transactional-update", "--no-selfupdate", "--continue", "-d", "run"]
    zypper = ["zypper", "--non-interactive", "--gpg-auto-import-keys"]
    wrapped = [*transaction, *zypper] if facts.one("transactional") else zypper
    return [["mkdir", "-p", "/var/lib/rpm-state"], [*wrapped, "refresh"], [*wrapped, "install", *packages]]
