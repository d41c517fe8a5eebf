"""What a region offers: zones, instance types and endpoint services."""

from fnmatch import fnmatchcase
from typing import Any

from moto.ec2.models.instance_types import INSTANCE_TYPE_OFFERINGS

from ..call import Call, Refused
from .registry import rule

# Stands in for the regions of which moto knows no offerings, GovCloud among them.
_MODEL_REGION = "us-east-2"


def endpoint_service_names(call: Call) -> list[str]:
    return [f"com.amazonaws.{call.region}.{suffix}" for suffix in sorted(call.state.settings.endpoint_services)]


def _matches(call: Call, values: dict[str, str]) -> bool:
    filters = call.filters()
    if unknown := filters.keys() - values.keys():
        raise Refused("InvalidParameterValue", f"The filter '{min(unknown)}' is invalid")
    return all(any(fnmatchcase(values[name], pattern) for pattern in filters[name]) for name in filters)


@rule("ec2", "DescribeAvailabilityZones")
def zones_need_no_opt_in(call: Call) -> None:
    for zone in call.ec2.describe_availability_zones():
        zone.opt_in_status = "opt-in-not-required"


@rule("ec2", "DescribeInstanceTypeOfferings")
def offerings(call: Call) -> dict[str, Any] | None:
    kind = call.params.get("LocationType", "region")
    is_known, everywhere = INSTANCE_TYPE_OFFERINGS[kind].get(call.region), call.state.settings.instance_types_everywhere
    if is_known and not everywhere:
        return None
    listed = call.result()["InstanceTypeOfferings"] if is_known else []
    modelled = [] if is_known else [item["InstanceType"] for item in INSTANCE_TYPE_OFFERINGS["region"][_MODEL_REGION]]
    zones = call.ec2.describe_availability_zones()
    locations = {
        "region": [call.region],
        "availability-zone": [zone.name for zone in zones],
        "availability-zone-id": [zone.zone_id for zone in zones],
    }
    found = [
        {"InstanceType": name, "LocationType": kind, "Location": location}
        for name in dict.fromkeys([*modelled, *sorted(everywhere)])
        for location in locations[kind]
        if _matches(call, {"instance-type": name, "location": location})
    ]
    return {"InstanceTypeOfferings": [*(item for item in listed if item["InstanceType"] not in everywhere), *found]}


@rule("ec2", "DescribeVpcEndpointServices")
def endpoint_services(call: Call) -> dict[str, Any]:
    offered = endpoint_service_names(call)
    names = call.params.get("ServiceNames") or offered
    if unknown := set(names) - set(offered):
        raise Refused("InvalidServiceName", f"The Vpc Endpoint Service '{min(unknown)}' does not exist")
    zones = [zone.name for zone in call.ec2.describe_availability_zones()]
    details = [
        {"ServiceName": name, "ServiceType": [{"ServiceType": kind}], "AvailabilityZones": zones, "Owner": "amazon"}
        for name in names
        for kind in (("Gateway", "Interface") if name.endswith((".s3", ".dynamodb")) else ("Interface",))
        if _matches(call, {"service-name": name, "service-type": kind, "owner": "amazon"})
    ]
    return {"ServiceDetails": details, "ServiceNames": sorted({str(detail["ServiceName"]) for detail in details})}
