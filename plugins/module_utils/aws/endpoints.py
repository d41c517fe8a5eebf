"""VPC endpoints and flow logs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..core.documents import Doc
from ..core.errors import Failure
from ..core.fields import Field, contained, ignored
from ..core.impacts import NO_IMPACT, REMOVES_ACCESS, WIDENS_ACCESS, Impacts
from ..core.problems import Problem, invalid
from .bucket import is_absent
from .ec2 import LAG_MINUTES, Ec2Type, state_of
from .gone import gone_codes
from .routing import WithToken
from .session import Aws
from .tags import TAGS, to_list

ENDPOINT = Ec2Type("vpc-endpoint", "describe_vpc_endpoints", "VpcEndpoints", "VpcEndpointId", "vpc-endpoint-id")
FLOW_LOG = Ec2Type("vpc-flow-log", "describe_flow_logs", "FlowLogs", "FlowLogId", "flow-log-id", "Filter")

GATEWAY_SERVICES = ("s3", "dynamodb")
_MEMBERS = {"route_table_ids": "RouteTableIds", "subnet_ids": "SubnetIds", "security_group_ids": "SecurityGroupIds"}


def service_name(aws: Aws, suffix: str) -> str:
    return f"com.amazonaws.{aws.region}.{suffix}"


def service_zones(aws: Aws, suffixes: Iterable[str]) -> dict[str, list[str]]:
    """Return the zones of each of these endpoint services that the region has."""
    names = {service_name(aws, suffix): suffix for suffix in suffixes}
    if not names:
        return {}
    by_name = [{"Name": "service-name", "Values": list(names)}]
    found = aws.items("ec2", "describe_vpc_endpoint_services", "ServiceDetails", Filters=by_name)
    return {names[item["ServiceName"]]: item["AvailabilityZones"] for item in found if item["ServiceName"] in names}


def delete_listed(aws: Aws, operation: str, what: str, **ids: Any) -> None:
    """Send a deletion that takes a list, and reports each item's failure in the body of a successful answer."""
    for error in (item["Error"] for item in aws.delete("ec2", operation, **ids).get("Unsuccessful", ())):
        if error["Code"].lower() not in gone_codes("ec2", operation):
            raise Failure(f"AWS refused to delete {what}: {error['Code']}: {error['Message']}")


def group_ids(endpoint: Doc) -> list[str]:
    return [group["GroupId"] for group in endpoint.get("Groups", ())]


class Endpoint(WithToken):
    kind = "VPC endpoint"
    impacts = Impacts(delete=REMOVES_ACCESS)
    type = ENDPOINT
    stays_when_failed = True
    lingers = True
    lag_minutes = LAG_MINUTES
    fields = (
        Field("vpc_id", "VpcId", fixed=True),
        Field("service", "ServiceName", same=ignored),
        Field("private_dns", "PrivateDnsEnabled", impact=NO_IMPACT),
        *(
            Field(option, key, same=contained, impact=WIDENS_ACCESS if option == "security_group_ids" else NO_IMPACT)
            for option, key in _MEMBERS.items()
        ),
        TAGS,
    )

    def values(self, live: Doc) -> Doc:
        return super().values({**live, "SecurityGroupIds": group_ids(live)})

    def pending(self, live: Doc) -> str | None:
        if state_of(live) in ("failed", "rejected", "expired"):
            raise Failure(f"{self} is {state_of(live)}: {live.get('LastError')}. Delete it and run again.")
        return None if state_of(live) == "available" else state_of(live)

    def leaving(self, live: Doc) -> str | None:
        return "deleting" if state_of(live) == "deleting" else None

    def create(self, values: Doc) -> Doc:
        params = self.body({**values, "tags": None})
        params |= {
            "VpcEndpointType": "Interface" if "subnet_ids" in values else "Gateway",
            "ClientToken": self.client_token,
        }
        return self.launch("create_vpc_endpoint", "VpcEndpoint", values, **params)

    def update(self, live: Doc, changes: Doc) -> None:
        present = self.values(live)
        params: Doc = {"PrivateDnsEnabled": True} if changes.get("private_dns") else {}
        for option, key in _MEMBERS.items():
            if missing := [item for item in changes.get(option, ()) if item not in (present[option] or ())]:
                params[f"Add{key}"] = missing
        if params:
            self.aws.change("ec2", "modify_vpc_endpoint", VpcEndpointId=live["id"], **params)
        super().update(live, changes)

    def delete(self, live: Doc) -> None:
        delete_listed(self.aws, "delete_vpc_endpoints", str(self), VpcEndpointIds=[live["id"]])


class FlowLog(WithToken):
    kind = "flow log"
    impacts = Impacts()
    summary_options = ("destination",)
    type = FLOW_LOG
    fields = (Field("vpc_id", "ResourceId", fixed=True), Field("destination", "LogDestination", same=ignored), TAGS)

    def problems(self, live: Doc | None, changes: Doc) -> Iterable[Problem]:
        bucket = changes.get("destination", "").split(":::")[-1].split("/")[0]
        if bucket and is_absent(self.aws, bucket):
            yield invalid("flow_log_s3_bucket", f"bucket {bucket} does not exist.")

    def create(self, values: Doc) -> Doc:
        answer = self.aws.create(
            "ec2",
            "create_flow_logs",
            ResourceType="VPC",
            ResourceIds=[values["vpc_id"]],
            TrafficType="ALL",
            LogDestinationType="s3",  # which takes no role
            LogDestination=values["destination"],
            ClientToken=self.client_token,
            TagSpecifications=[{"ResourceType": FLOW_LOG.tag_type, "Tags": to_list(values["tags"])}],
        )
        if not answer.get("FlowLogIds"):
            errors = (f"{item['Error']['Code']}: {item['Error']['Message']}" for item in answer.get("Unsuccessful", ()))
            raise Failure(f"AWS refused to create {self}: {'; '.join(errors) or 'no reason given'}")
        return {**self.body(values), "id": answer["FlowLogIds"][0]}

    def delete(self, live: Doc) -> None:
        delete_listed(self.aws, "delete_flow_logs", str(self), FlowLogIds=[live["id"]])
