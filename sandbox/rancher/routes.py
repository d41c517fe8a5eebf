"""Where a name or an address leads, by what the playbook has made in AWS."""

from collections.abc import Iterator
from typing import Any

from ..aws.backends import backends_in_use


def instances() -> dict[str, Any]:
    return {item.id: item for ec2 in backends_in_use("ec2") for item in ec2.all_instances()}


def image_name(instance: Any) -> str:
    return str(instance.ec2_backend.amis[instance.image_id].name)


def instance_at(address: str, caller: str | None) -> Any:
    """The one that an SSH connection would reach."""
    for instance in instances().values():
        if instance.state == "running" and instance.public_ip == address:
            groups = [group.id for group in instance.nics[0]._group_set]
            return instance if _admits(groups, 22, caller) and _has_way_out(instance) else None
    return None


def texts_of(name: str) -> list[str]:
    return [text for record in _records(name, "TXT") for text in record.records]


def targets(name: str, port: int, caller: str | None) -> list[str] | None:
    """The instances behind a name and port. None if the name is not in Route 53."""
    aliases = {_plain((record.alias_target or {}).get("DNSName", "")) for record in _records(name, "A")}
    if not aliases:
        return None
    return [
        instance
        for elb in backends_in_use("elbv2")
        for balancer in list(elb.load_balancers.values())
        if _plain(balancer.dns_name) in aliases and _admits(balancer.security_groups, port, caller)
        for listener in list(balancer.listeners.values())
        if int(listener.port) == port
        for action in listener.default_actions
        if int((group := elb.target_groups[action.data["TargetGroupArn"]]).port) == port
        for instance in list(group.targets)
    ]


def _plain(name: str) -> str:
    return name.lower().removesuffix(".")


def _records(name: str, kind: str) -> Iterator[Any]:
    zones = [zone for store in backends_in_use("route53") for zone in list(store.zones.values())]
    for zone in (zone for zone in zones if not zone.private_zone):
        yield from (item for item in list(zone.rrsets) if _plain(item.name) == _plain(name) and item.type == kind)


def _admits(group_ids: list[str], port: int, caller: str | None) -> bool:
    """With no `caller`, the playbook is taken to be wherever it says that it is."""
    groups = [ec2.get_security_group_from_id(group) for ec2 in backends_in_use("ec2") for group in group_ids]
    return any(
        rule.ip_protocol == "tcp"
        and int(rule.from_port) <= port <= int(rule.to_port)
        and (caller is None or rule.ip_range.get("CidrIp") == f"{caller}/32")
        for group in filter(None, groups)
        for rule in list(group.ingress_rules)
    )


def _has_way_out(instance: Any) -> bool:
    tables = list(instance.ec2_backend.route_tables.values())
    return any(
        route.destination_cidr_block == "0.0.0.0/0" and route.gateway
        for table in tables
        if instance.subnet_id in table._associations.values()
        for route in table.routes
    )
