"""Capacity reservations, which moto lacks."""

from typing import Any

from ..call import Call, Refused
from .registry import rule

_INSTANCES = 100


@rule("ec2", "DescribeCapacityReservations")
def describe(call: Call) -> dict[str, Any]:
    here = {key: value for key, value in call.state.reservations().items() if value[0].startswith(call.region)}
    ids = call.params.get("CapacityReservationIds") or list(here)
    if unknown := set(ids) - here.keys():
        raise Refused("InvalidCapacityReservationId.NotFound", f"The reservation '{min(unknown)}' was not found")
    common = {"State": "active", "TotalInstanceCount": _INSTANCES, "AvailableInstanceCount": _INSTANCES}
    return {
        "CapacityReservations": [
            {"CapacityReservationId": key, "AvailabilityZone": here[key][0], "InstanceType": here[key][1], **common}
            for key in ids
        ]
    }
