import pytest
import yaml

from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2 import host
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.catalogue import instance_types
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.config import node_config
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.images import user_data
from ansible_collections.rosette.aws.plugins.plugin_utils.rke2.members import Member

RPM = {"version": "v1.34.7+rke2r1", "install_method": "rpm"}


def plan_for(options, system, facts="", kind="all-in-one"):
    plan, member, found = host.HostPlan(), Member("a", kind, os=system), host.HostFacts(facts)
    host.prepare_host(plan, member, found)
    host.install(plan, options, member, found)
    return plan


def test_another_machine_is_left_alone():
    member = Member("a", "worker", id="i-1")
    host.HostFacts("instance=\r\ninstance=i-1\r\n").confirm(member)
    with pytest.raises(Failure, match="is not instance i-1"):
        host.HostFacts("instance=i-2").confirm(member)


def test_rpm_checks_signatures_and_names_the_exact_package():
    plan = plan_for(RPM, "cis-rhel-8", "missing=iptables\ncgroup=tmpfs", "worker")
    repositories = plan.files["/etc/yum.repos.d/rancher-rke2.repo"]
    assert "https://rpm.rancher.io/rke2/stable/1.34/centos/8/x86_64\n" in repositories
    assert repositories.count("\ngpgcheck=1\nrepo_gpgcheck=1\n") == 2
    assert plan.commands[-1][-2:] == ["iptables", "rke2-agent-1.34.7~rke2r1"]
    assert plan.reboot


def test_a_transactional_host_reboots_only_for_packages():
    assert plan_for(RPM, "sle-micro-61", "transactional=yes").reboot
    assert not plan_for(RPM, "sle-micro-61", "transactional=yes\nversion=v1.34.7+rke2r1").reboot
    assert not plan_for({**RPM, "install_method": "tar"}, "sle-micro-61", "transactional=yes").reboot


def test_an_upgrade_unpacks_where_the_program_is():
    plan = plan_for({**RPM, "install_method": "tar"}, "rhel-9", "program=/opt/rke2/bin/rke2")
    assert plan.tarball["prefix"] == "/opt/rke2"


@pytest.mark.parametrize(
    ("kind", "disabled", "tainted"),
    [
        ("all-in-one", set(), False),
        ("control-plane", set(), True),
        ("api", {"etcd"}, True),
        ("database", {"apiserver", "controller-manager", "scheduler"}, True),
        ("worker", set(), False),
    ],
)
def test_each_type_runs_its_parts(kind, disabled, tainted):
    config = node_config({"fqdn": "r.example.com", "cni": "cilium"}, Member("a", kind), "10.0.0.4", "secret")
    assert {key.removeprefix("disable-") for key in config if key.startswith("disable-")} == disabled
    assert ("node-taint" in config) == tainted
    assert config.get("cni") == (None if kind == "worker" else "cilium")
    assert config["server"] == "https://10.0.0.4:9345"


def lvm(disk, partition, *volumes, last=4):
    """The facts of a host whose /var/lib is on the first of the volumes. Sizes are GiB."""
    rows = [f"/dev/xvda disk {disk << 30} ", f"/dev/xvda{7 - last} part {1 << 30} /dev/xvda"]
    rows += [f"/dev/xvda{last} part {partition << 30} /dev/xvda"]
    rows += [f"/dev/mapper/vg-{number} lvm {size << 30} /dev/xvda{last}" for number, size in enumerate(volumes)]
    return "\n".join(["volume=/dev/mapper/vg-0", *(f"device={row}" for row in rows)])


@pytest.mark.parametrize(
    ("facts", "version", "programs"),
    [
        (lvm(200, 9, 5, 4), "", ["growpart", "pvresize", "lvextend"]),
        (lvm(200, 199, 5, 4), "", ["pvresize", "lvextend"]),  # a run that stopped half-way
        (lvm(200, 199, 195, 4), "", []),
        (lvm(200, 9, 9, last=2), "", []),
        (lvm(200, 9, 9), "v1.34.7+rke2r1", []),
        ("volume=/dev/mapper/vg-0", "", []),
    ],
)
def test_a_new_nodes_logical_volume_is_grown_as_far_as_is_left_to_do(facts, version, programs):
    host.prepare_host(
        plan := host.HostPlan(), Member("a", "worker", os="rocky-9", version=version), host.HostFacts(facts)
    )
    assert [command[0] for command in plan.commands] == [*programs, "sysctl"]


def test_an_image_with_its_own_login_gets_the_given_key_there():
    assert yaml.safe_load(user_data("cis-rhel-9", "me", "ssh-ed25519 AAAA\n")) == {
        "users": ["default"],
        "ssh_authorized_keys": ["ssh-ed25519 AAAA"],
    }


def test_no_instance_family_is_taken_that_the_image_does_not_support():
    assert instance_types("small", "rocky-9") == ["c7i.large", "c6i.large"]
    assert instance_types("small", "suse-multi-linux-manager-server-5") == ["c8i.large", "c6i.large"]
