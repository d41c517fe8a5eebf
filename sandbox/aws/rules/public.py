"""What faces the internet: instances' public addresses and keys, and load balancers."""

import ipaddress
from typing import Any

from ..call import Call, Refused
from .registry import check, rule

# Reserved for documentation, and routed nowhere. The addresses that moto invents belong to someone.
PUBLIC_RANGE = ipaddress.ip_network("198.51.100.0/24")


@rule("ec2", "DescribeInstances", "DescribeNetworkInterfaces")
def public_addresses_are_nobodys(call: Call) -> None:
    automatic = [interface for interface in call.ec2.enis.values() if interface.public_ip_auto_assign]
    for interface in automatic:
        if interface.public_ip and ipaddress.ip_address(interface.public_ip) not in PUBLIC_RANGE:
            taken = {other.public_ip for other in automatic}
            interface.public_ip = next(str(host) for host in PUBLIC_RANGE.hosts() if str(host) not in taken)


@rule("ec2", "RunInstances")
def launched_without_a_public_address(call: Call) -> dict[str, Any]:
    """As in AWS, the address is there to be read only once the instance runs."""
    result: dict[str, Any] = call.result()
    for instance in result["Instances"]:
        for holder in (instance, *instance["NetworkInterfaces"]):
            for key in ("PublicIpAddress", "PublicDnsName", "Association", "PrivateIpAddresses"):
                holder.pop(key, None)
    return result


@check("ec2", "RunInstances")
def key_pair_exists(call: Call) -> None:
    if (name := call.params.get("KeyName")) and name not in call.ec2.key_pairs:
        raise Refused("InvalidKeyPair.NotFound", f"The key pair '{name}' does not exist")


@check("ec2", "DeleteSecurityGroup")
def group_guards_no_balancer(call: Call) -> None:
    group = call.params.get("GroupId")
    if any(group in balancer.security_groups for balancer in call.backend("elbv2").load_balancers.values()):
        raise Refused("DependencyViolation", f"resource {group} has a dependent object")


@check("elbv2", "RegisterTargets")
def targets_are_running(call: Call) -> None:
    running = {instance.id for instance in call.ec2.all_instances() if instance.state == "running"}
    for target in call.params["Targets"]:
        if target["Id"].startswith("i-") and target["Id"] not in running:
            raise Refused("InvalidTarget", f"The following targets are not in a running state: '{target['Id']}'")
