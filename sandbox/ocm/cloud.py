"""What OCM looks up in the customer's AWS account before it accepts a request."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fnmatch import fnmatch
from typing import Any

from botocore.exceptions import ClientError, ParamValidationError

from .documents import Doc, dig
from .errors import ApiError, require
from .settings import Settings

# (service, region, account id) to a boto3 client.
AwsClient = Callable[[str, str, str], Any]

RED_HAT_ACCOUNTS = {"aws": "710019948333", "aws-us-gov": "448648337690"}
# What the rosa CLI writes into trust policies when OCM is at a local address: JumpAccounts in its pkg/aws.
_LOCAL_RED_HAT_ACCOUNT = "765374464689"
RED_HAT_INSTALLER = "RH-Managed-OpenShift-Installer"
RED_HAT_SUPPORT = "RH-Technical-Support-10000001"
LOG_DISTRIBUTOR = "arn:aws:iam::859037107838:role/ROSA-CentralLogDistributionRole-241c1a86"


@dataclass(frozen=True)
class Subnet:
    id: str
    vpc: str
    zone: str
    cidr: str
    public: bool
    tags: dict[str, str]


def account_of(arn: str) -> str:
    return arn.split(":")[4]


def tags_of(resource: Doc) -> dict[str, str]:
    return {tag["Key"]: tag["Value"] for tag in resource.get("Tags", [])}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _grants(policy: Doc, action: str, kind: str, principal: str) -> list[Doc]:
    """The statements that allow the action to a principal, which may be a pattern."""
    return [
        statement
        for statement in _listed(policy.get("Statement", []))
        if statement.get("Effect") == "Allow"
        and any(fnmatch(action, pattern) for pattern in _listed(statement.get("Action", [])))
        and any(fnmatch(name, principal) for name in _listed(dig(statement, f"Principal.{kind}", [])))
    ]


def _condition(statement: Doc, key: str) -> list[str]:
    tests = statement.get("Condition", {}).values()
    return [value for test in tests for value in _listed(test.get(key, []))]


@dataclass(frozen=True)
class Account:
    """One AWS account, seen from one region."""

    aws_client: AwsClient
    settings: Settings
    id: str
    region: str

    @property
    def partition(self) -> str:
        return "aws-us-gov" if self.region.startswith("us-gov-") else "aws"

    def client(self, service: str) -> Any:
        return self.aws_client(service, self.region, self.id)

    def owner_of(self, arn: str) -> "Account":
        return replace(self, id=account_of(arn))

    def read(self, service: str, operation: str, **arguments: Any) -> Doc:
        """The reply, or nothing if AWS refuses: to OCM an unreadable resource is a missing one."""
        try:
            reply: Doc = getattr(self.client(service), operation)(**arguments)
        except (ClientError, ParamValidationError):
            return {}
        return reply

    def role(self, arn: str) -> Doc:
        role: Doc = self.owner_of(arn).read("iam", "get_role", RoleName=arn.rpartition("/")[2]).get("Role", {})
        delay = self.settings.role_visible_seconds
        too_new = role and delay and (datetime.now(UTC) - role["CreateDate"]).total_seconds() < delay
        require(role.get("Arn") == arn and not too_new, f"Failed to assume role '{arn}': the role was not found")
        return role

    def _trust(self, arn: str, kind: str, principal: str, *others: str, action: str = "sts:AssumeRole") -> list[Doc]:
        policy = self.role(arn)["AssumeRolePolicyDocument"]
        whole = f"{principal.partition(':role/')[0]}:root"  # IAM lets a role in if its whole account is trusted
        statements = [item for name in (principal, whole, *others) for item in _grants(policy, action, kind, name)]
        require(statements, f"Failed to assume role '{arn}': it does not trust '{principal}'")
        return statements

    def _external_ids(self, arn: str, red_hat_role: str) -> list[str]:
        principal = f"arn:{self.partition}:iam::{RED_HAT_ACCOUNTS[self.partition]}:role/{red_hat_role}"
        local = principal.replace(RED_HAT_ACCOUNTS[self.partition], _LOCAL_RED_HAT_ACCOUNT)
        return [
            value for item in self._trust(arn, "AWS", principal, local) for value in _condition(item, "sts:ExternalId")
        ]

    def check_installer(self, sts: Doc) -> None:
        arn = sts["role_arn"]
        accepted = self._external_ids(arn, RED_HAT_INSTALLER) or [""]
        require(sts.get("external_id", "") in accepted, f"Failed to assume role '{arn}': wrong external id")

    def check_support(self, sts: Doc) -> None:
        arn = sts["support_role_arn"]
        accepted = self._external_ids(arn, RED_HAT_SUPPORT) or [""]  # ocm-common, pkg/aws/ststrust/validate.go
        require(sts.get("external_id", "") in accepted, f"Failed to assume role '{arn}': wrong external id")

    def check_instance_role(self, arn: str) -> None:
        self._trust(arn, "Service", "ec2.amazonaws.com")

    def _provider_arn(self, issuer_url: str) -> str:
        return f"arn:{self.partition}:iam::{self.id}:oidc-provider/{issuer_url.removeprefix('https://')}"

    def check_oidc_provider(self, issuer_url: str) -> None:
        arn = self._provider_arn(issuer_url)
        found = self.read("iam", "get_open_id_connect_provider", OpenIDConnectProviderArn=arn)
        require(found, f"OIDC provider '{arn}' was not found")

    def check_workload_role(self, arn: str, issuer_url: str, namespace: str, service_accounts: list[str]) -> None:
        statements = self._trust(
            arn, "Federated", self._provider_arn(issuer_url), action="sts:AssumeRoleWithWebIdentity"
        )
        key = f"{issuer_url.removeprefix('https://')}:sub"
        patterns = [pattern for statement in statements for pattern in _condition(statement, key) or ["*"]]
        for name in service_accounts:
            subject = f"system:serviceaccount:{namespace}:{name}"
            trusted = any(fnmatch(subject, pattern) for pattern in patterns)
            require(trusted, f"Failed to assume role '{arn}': it does not trust '{subject}'")

    @property
    def _log_distributors(self) -> list[str]:
        # Red Hat publishes no GovCloud principal.
        return [LOG_DISTRIBUTOR if self.partition == "aws" else "*", *self.settings.further_log_principals]

    def check_log_role(self, arn: str) -> None:
        require(":role/CustomerLogDistribution" in arn, f"The name of '{arn}' must start with CustomerLogDistribution")
        self._trust(arn, "AWS", *self._log_distributors)

    def check_log_bucket(self, name: str) -> None:
        failure = f"Failed to reach bucket '{name}'"
        location = self.read("s3", "get_bucket_location", Bucket=name)
        require(location, f"{failure}: it does not exist")
        require((location["LocationConstraint"] or "us-east-1") == self.region, f"{failure}: it is in another region")
        policy = json.loads(self.read("s3", "get_bucket_policy", Bucket=name).get("Policy", "{}"))
        writable = any(_grants(policy, "s3:PutObject", "AWS", name) for name in self._log_distributors)
        require(writable, f"{failure}: its policy does not let Red Hat write")

    def check_key(self, arn: str) -> None:
        require(arn.split(":")[3] == self.region, f"KMS key '{arn}' is not in region '{self.region}'")
        state = dig(self.owner_of(arn).read("kms", "describe_key", KeyId=arn), "KeyMetadata.KeyState")
        require(state == "Enabled", f"KMS key '{arn}' was not found or is not enabled")

    def check_security_groups(self, group_ids: list[str], vpc: str) -> None:
        for group_id in group_ids:
            groups = self.read("ec2", "describe_security_groups", GroupIds=[group_id]).get("SecurityGroups", [])
            require(groups and groups[0]["VpcId"] == vpc, f"Security group '{group_id}' was not found in VPC '{vpc}'")
            is_red_hats = tags_of(groups[0]).get("red-hat-managed") == "true"
            require(not is_red_hats, f"Security group '{group_id}' is managed by Red Hat")

    def subnets(self, subnet_ids: list[str]) -> list[Subnet]:
        reply = self.read("ec2", "describe_subnets", SubnetIds=subnet_ids)
        found = {subnet["SubnetId"]: subnet for subnet in reply.get("Subnets", [])}
        if set(found) != set(subnet_ids):
            raise ApiError(f"Failed to find all of the subnets {', '.join(subnet_ids)} in region '{self.region}'")
        vpcs = {subnet["VpcId"] for subnet in found.values()}
        require(len(vpcs) == 1, "All subnets must be in one VPC")
        vpc = vpcs.pop()
        public = self._reaches_internet_gateway(vpc)
        return [
            Subnet(
                key, vpc, item["AvailabilityZone"], item["CidrBlock"], public.get(key, public["main"]), tags_of(item)
            )
            for key, item in found.items()
        ]

    def _reaches_internet_gateway(self, vpc: str) -> dict[str, bool]:
        """By subnet id, with `main` for the subnets that have no route table of their own."""
        reply = self.read("ec2", "describe_route_tables", Filters=[{"Name": "vpc-id", "Values": [vpc]}])
        return {"main": False} | {
            link.get("SubnetId") or "main": any(
                route.get("GatewayId", "").startswith("igw-") for route in table["Routes"]
            )
            for table in reply.get("RouteTables", [])
            for link in table["Associations"]
            if link.get("SubnetId") or link.get("Main")
        }

    def zones(self) -> list[str]:
        zones = self.read("ec2", "describe_availability_zones").get("AvailabilityZones", [])
        return sorted(zone["ZoneName"] for zone in zones)
