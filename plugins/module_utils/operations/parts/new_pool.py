"""What a new pool names by id, looked up before it is sent."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...aws.ec2 import describe
from ...aws.routing import is_public
from ...aws.session import Aws
from ...aws.vpc import SUBNET
from ...context import Context
from ...core.documents import Doc, dig, is_unknown
from ...core.errors import ServiceError
from ...core.problems import Problem
from ...core.quoting import shown
from ...ocm.pools import Pool, least_nodes
from ..cluster.instance_types import check_instance_type, machine_types
from ..connect import aws_if_in_reach
from ..network.existing_network import tables_by_subnet
from ..network.security_groups import misplaced

_GROUPS, _RESERVATION = "additional_security_group_ids", "capacity_reservation_id"


def check_new_pool(context: Context, pool: Pool, instance_type: str) -> None:
    run, wanted = context.run, pool.wanted
    if wanted.get("image_type") == "Windows":
        run.refuse(*_windows(context, pool, instance_type))
    if wanted.get("subnet_id") == "" and pool.api.cluster.hosted:  # rhcs provider, tests/e2e/hcp_machine_pool_test.go
        run.refuse(pool.invalid("subnet_id", "cannot be ''. Leave it out for the cluster's first private subnet."))
    subnet_id = wanted.get("subnet_id")
    is_new_subnet = bool(subnet_id) and not is_unknown(subnet_id) and not _is_in_use(context, pool)
    is_named = is_new_subnet or wanted.get(_GROUPS) or wanted.get(_RESERVATION)
    what = f"the subnet, security groups and reservation of {pool}"
    if not (is_named and pool.api.cluster.subnet_ids and (aws := aws_if_in_reach(context, pool.api.cluster, what))):
        return
    zones, vpc_id = pool.zones, None
    with context.unchecked_if_denied(what):
        vpc_id = _vpc_of(context, aws, pool)
        if is_new_subnet:
            found = next(iter(describe(aws, SUBNET, {"subnet-id": [wanted["subnet_id"]]})), None)
            faults = list(_subnet(aws, pool, found, vpc_id))
            run.refuse(*(pool.invalid("subnet_id", f"{shown(subnet_id)} {text}") for text in faults))
            zones = [found["AvailabilityZone"]] if found and not faults else []
            if zones and context.from_inventory:
                check_instance_type(context, pool.option_path("instance_type"), instance_type, zones)
    if vpc_id and wanted.get(_GROUPS):
        run.refuse(*(pool.invalid(_GROUPS, text) for text in misplaced(context, wanted[_GROUPS], vpc_id, aws)))
    if wanted.get(_RESERVATION) and not is_unknown(wanted[_RESERVATION]):
        with context.unchecked_if_denied(f"the capacity reservation of {pool}"):
            faults = list(_reservation(context, aws, pool, instance_type, zones))
            run.refuse(*(pool.invalid(_RESERVATION, f"{shown(wanted[_RESERVATION])} {text}") for text in faults))


def _windows(context: Context, pool: Pool, instance_type: str) -> Iterator[Problem]:
    # rosa CLI, pkg/ocm/machines.go; HyperShift, api/hypershift/v1beta1/nodepool_types.go
    known = machine_types(context.ocm)
    licensed = {name for name, item in known.items() if dig(item, "features.win_li")}
    is_arm = dig(known.get(instance_type), "architecture") == "arm64"
    if is_arm or (licensed and instance_type in known.keys() - licensed):
        yield pool.invalid("instance_type", f"{instance_type} has no Windows licence, which the image type needs.")


def _is_in_use(context: Context, pool: Pool) -> bool:
    """Tell whether the pool's subnet is known to be good. A reservation needs its zone too."""
    subnet_id = pool.wanted["subnet_id"]
    if any(subnet["id"] == subnet_id for subnet in dig(context.known.network, "private_subnets") or ()):
        return True
    others = pool.api.items(pool.collection)
    is_alone = not context.from_inventory and not pool.wanted.get(_RESERVATION)
    return is_alone and any(other.get("subnet") == subnet_id for other in others)


def _vpc_of(context: Context, aws: Aws, pool: Pool) -> str | None:
    if context.known.network and context.known.network.get("vpc_id"):
        return str(context.known.network["vpc_id"])
    subnets = describe(aws, SUBNET, {"subnet-id": pool.api.cluster.subnet_ids})
    return subnets[0]["VpcId"] if subnets else None


def _subnet(aws: Aws, pool: Pool, subnet: Doc | None, vpc_id: str | None) -> Iterator[str]:
    # rosa CLI, tests/e2e/hcp_machine_pool_test.go and pkg/machinepool/machinepool.go
    if subnet is None:
        yield f"does not exist in {aws.region} of account {aws.caller.account}."
        return
    zone = subnet["AvailabilityZone"]
    is_local = not re.fullmatch(rf"{aws.region}[a-z]", zone)
    if vpc_id not in (None, subnet["VpcId"]):
        own = "gets a new VPC" if is_unknown(vpc_id) else f"is in {vpc_id}"
        yield f"is in {subnet['VpcId']}, and the cluster {own}."
    elif is_local and pool.api.cluster.hosted:
        yield f"is in the Local Zone {zone}, where only Classic clusters have pools."
    elif is_local and pool.wanted.get("use_spot_instances"):
        yield f"is in the Local Zone {zone}, which has no spot instances for ROSA."
    elif is_public(tables_by_subnet(aws, [subnet])[subnet["id"]]):  # rosa CLI, pkg/machinepool/helper.go
        yield "has a route to an internet gateway, and nodes need a private subnet."


def _reservation(context: Context, aws: Aws, pool: Pool, instance_type: str, zones: list[str]) -> Iterator[str]:
    # EC2 starts only an instance of the reservation's own type and zone in it.
    try:
        ids = [pool.wanted[_RESERVATION]]
        found = aws.items("ec2", "describe_capacity_reservations", "CapacityReservations", CapacityReservationIds=ids)
    except ServiceError as error:
        if not error.code.startswith("InvalidCapacityReservationId"):
            raise
        found = []
    if not found:
        yield f"does not exist in {aws.region}, or is not shared with account {aws.caller.account}."
        return
    kind, zone, state, free = map(found[0].get, ("InstanceType", "AvailabilityZone", "State", "AvailableInstanceCount"))
    if kind != instance_type or (zones and zone not in zones):
        yield f"is for {kind} in {zone}, and {pool} has {' in '.join([instance_type, *zones])}."
    elif state != "active" or free < least_nodes(pool.wanted):
        context.run.warn(f"{pool.variable(_RESERVATION)}: {ids[0]} is {state} with {free} free, so nodes may not come.")
