"""A network load balancer and its parts."""

from __future__ import annotations

from collections.abc import Iterable

from ...module_utils.aws.session import Aws
from ...module_utils.aws.tags import TAGS, Tagged, to_list, to_map
from ...module_utils.core.documents import Doc, is_unknown
from ...module_utils.core.errors import Failure
from ...module_utils.core.fields import Field, contained
from ...module_utils.core.impacts import CHANGES_ADDRESSES, NO_IMPACT, WIDENS_ACCESS, Impacts
from ...module_utils.core.problems import OptionPath, Problem, blocked
from ...module_utils.core.resource import Resource

FQDN_TAG, ZONE_TAG = "rosette:fqdn", "rosette:zone"


class _Named(Tagged):
    """A load balancer or target group, found by name, with its tags and attributes in calls of their own."""

    name_option = "project_name"
    lag_minutes = 5  # terraform-provider-aws, elbv2PropagationTimeout
    noun = ""  # as the operations spell it
    model = ""  # as their parameters do

    def read(self) -> Doc | None:
        answer = self.aws.find("elbv2", f"describe_{self.noun}s", Names=[self.name])
        if answer is None:
            return None
        live = answer[f"{self.model}s"][0]
        arn = live[f"{self.model}Arn"]
        tags = self.aws.find("elbv2", "describe_tags", ResourceArns=[arn])
        attributes = self.aws.find("elbv2", f"describe_{self.noun}_attributes", **{f"{self.model}Arn": arn})
        if tags is None or attributes is None:
            return None
        return {
            **live,
            "id": arn,
            "tags": to_map(tags["TagDescriptions"][0].get("Tags")),
            "attributes": to_map(attributes["Attributes"]),
        }

    def values(self, live: Doc) -> Doc:
        ours = {key: live.get("attributes", {}).get(key) for key in self.wanted.get("attributes", ())}
        return super().values({**live, "attributes": ours})

    def launch(self, tags: Doc, **params: object) -> Doc:
        request: Doc = {"Name": self.name, "Tags": to_list(tags), **params}
        live = self.aws.create("elbv2", f"create_{self.noun}", **request)[f"{self.model}s"][0]
        return {**live, "id": live[f"{self.model}Arn"], "tags": tags}

    def update(self, live: Doc, changes: Doc) -> None:
        if "attributes" in changes:
            request: Doc = {f"{self.model}Arn": live["id"], "Attributes": to_list(changes["attributes"])}
            self.aws.change("elbv2", f"modify_{self.noun}_attributes", **request)
        if "tags" in changes:
            self.aws.change("elbv2", "add_tags", ResourceArns=[live["id"]], Tags=to_list(changes["tags"]))

    def delete(self, live: Doc) -> None:
        request: Doc = {f"{self.model}Arn": live["id"]}
        self.aws.delete("elbv2", f"delete_{self.noun}", busy=["ResourceInUse"], **request)


class Balancer(_Named):
    kind = "load balancer"
    impacts = Impacts(delete=CHANGES_ADDRESSES)
    summary_options = ("fqdn",)
    noun, model = "load_balancer", "LoadBalancer"
    computed = ("id", "DNSName", "CanonicalHostedZoneId")
    minutes = 15
    lingers = True
    fields = (
        Field("fqdn", fixed=True),
        Field("zone_id", fixed=True),
        Field("subnet_ids", same=contained, impact=NO_IMPACT),
        Field("security_group_ids", "SecurityGroups", same=contained, impact=WIDENS_ACCESS),
        Field("attributes", later=True, impact=NO_IMPACT),
        TAGS,
    )

    def values(self, live: Doc) -> Doc:
        subnets = [zone["SubnetId"] for zone in live.get("AvailabilityZones", ())]
        names = {"fqdn": live["tags"].get(FQDN_TAG), "zone_id": live["tags"].get(ZONE_TAG)}
        return super().values({**live, **names, "subnet_ids": subnets})

    def option_path(self, option: str) -> OptionPath:
        return ("domain",) if option == "fqdn" else ("zone",)

    def remedy(self) -> str:
        return "build a new cluster with the other one"

    def removal_problems(self, live: Doc) -> Iterable[Problem]:
        if live["attributes"].get("deletion_protection.enabled") == "true":  # botocore, DeleteLoadBalancer
            yield blocked(f"{self} has deletion protection. Turn that off in EC2 first.")

    def pending(self, live: Doc) -> str | None:
        state = live["State"]
        if state["Code"] == "failed":
            raise Failure(f"{self} failed: {state.get('Reason')}. Delete it, and run the same command again.")
        return "provisioning" if state["Code"] == "provisioning" else None

    def create(self, values: Doc) -> Doc:
        return self.launch(
            {**values["tags"], FQDN_TAG: values["fqdn"], ZONE_TAG: values["zone_id"]},
            Type="network",
            Scheme="internet-facing",
            Subnets=values["subnet_ids"],
            SecurityGroups=values["security_group_ids"],
        )

    def update(self, live: Doc, changes: Doc) -> None:
        present = self.values(live)
        for option, operation, key in (
            ("subnet_ids", "set_subnets", "Subnets"),
            ("security_group_ids", "set_security_groups", "SecurityGroups"),
        ):
            if option in changes:
                request: Doc = {"LoadBalancerArn": live["id"], key: sorted({*changes[option], *present[option]})}
                self.aws.change("elbv2", operation, **request)
        super().update(live, changes)


class TargetGroup(_Named):
    kind = "target group"
    impacts = Impacts()
    noun, model = "target_group", "TargetGroup"
    fields = (
        Field("vpc_id", "VpcId", fixed=True),
        Field("port", "Port", fixed=True),
        Field("attributes", later=True, impact=NO_IMPACT),
        TAGS,
    )

    def create(self, values: Doc) -> Doc:
        return self.launch(
            values["tags"],
            Protocol="TCP",
            Port=values["port"],
            VpcId=values["vpc_id"],
            TargetType="instance",
            HealthCheckProtocol="TCP",
            HealthCheckIntervalSeconds=10,
            HealthyThresholdCount=2,
            UnhealthyThresholdCount=2,
        )


class Listener(Resource):
    """A listener, which belongs to the balancer and is deleted with it."""

    kind = "listener"
    impacts = Impacts()
    fields = (Field("target_group", impact=NO_IMPACT),)

    def __init__(self, balancer: Balancer, balancer_arn: str, port: int, group_arn: str) -> None:
        super().__init__(f"{balancer.name}:{port}", {"target_group": group_arn})
        self.aws, self.balancer_arn, self.port = balancer.aws, balancer_arn, port
        self.tags = balancer.owner.tags(f"listener-{port}")
        self.actions = [{"Type": "forward", "TargetGroupArn": group_arn}]

    def read(self) -> Doc | None:
        if is_unknown(self.balancer_arn):
            return None
        answer = self.aws.find("elbv2", "describe_listeners", LoadBalancerArn=self.balancer_arn) or {}
        return next((item for item in answer.get("Listeners", ()) if item["Port"] == self.port), None)

    def values(self, live: Doc) -> Doc:
        return {"target_group": live["DefaultActions"][0].get("TargetGroupArn")}

    def create(self, values: Doc) -> Doc:
        request: Doc = {"LoadBalancerArn": self.balancer_arn, "Protocol": "TCP", "Port": self.port}
        answer = self.aws.create(
            "elbv2", "create_listener", DefaultActions=self.actions, Tags=to_list(self.tags), **request
        )
        return dict(answer["Listeners"][0])

    def update(self, live: Doc, changes: Doc) -> None:
        self.aws.change("elbv2", "modify_listener", ListenerArn=live["ListenerArn"], DefaultActions=self.actions)


def registered(aws: Aws, group_arn: str) -> set[str]:
    """Return the instances in a target group, without those that are draining out of it."""
    answer = None if is_unknown(group_arn) else aws.find("elbv2", "describe_target_health", TargetGroupArn=group_arn)
    targets = (answer or {}).get("TargetHealthDescriptions", ())
    return {item["Target"]["Id"] for item in targets if item["TargetHealth"]["State"] != "draining"}


class Target(Resource):
    kind = "target"
    impacts = Impacts()

    def __init__(self, aws: Aws, name: str, group_arn: str, instance_id: str, present: set[str]) -> None:
        super().__init__(name)
        self.aws, self.exists = aws, instance_id in present
        self.request: Doc = {"TargetGroupArn": group_arn, "Targets": [{"Id": instance_id}]}

    def read(self) -> Doc | None:
        return self.request if self.exists else None

    def create(self, values: Doc) -> Doc:
        self.aws.change("elbv2", "register_targets", **self.request)
        return self.request

    def delete(self, live: Doc) -> None:
        self.aws.delete("elbv2", "deregister_targets", **self.request)
