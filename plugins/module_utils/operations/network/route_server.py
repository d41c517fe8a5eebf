"""The route server for BGP with the cluster's nodes, and the role and secret of the operator that peers with it."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator

from ...aws.ec2 import Ec2Resource, state_of
from ...aws.iam_account import provider_arn
from ...aws.listed import ListedEc2
from ...aws.policy import actions_of, allow, document, trusting_service_accounts
from ...aws.role import INLINE_POLICY, Role
from ...aws.role_policy import RolePolicy
from ...aws.route_server import (
    FIRST_BOTOCORE,
    SERVER,
    SERVER_ENDPOINT,
    Propagation,
    RouteServer,
    ServerAssociation,
    ServerEndpoint,
    associations,
    is_supported,
)
from ...aws.secret import Secret
from ...aws.session import Aws
from ...aws.vpc import summary
from ...context import Context
from ...core.documents import Doc, is_unknown
from ...core.errors import Failure, Refused
from ...core.fields import Deferred
from ...core.problems import Problem, blocked, invalid, required
from ...module_spec import ModuleSpec
from ...options.types import Name, RouteServerOptions
from .. import naming
from . import existing_network, opt_in
from .opt_in import ROUTE_SERVER

READER_POLICY = "rosette-bgp-config"  # on External Secrets' role

_WHOLE = "the route server"
_TOO_OLD = f"needs botocore {FIRST_BOTOCORE} or later. Run: {sys.executable} -m pip install 'boto3>={FIRST_BOTOCORE}'"
_ENDPOINTS_IN_A_SUBNET = 2
_OPERATOR = "openshift-cudn-bgp-routing:openshift-cudn-bgp-routing-controller-manager"
_OPERATOR_ACTIONS = (
    "CreateRouteServerPeer CreateTags DeleteRouteServerPeer DescribeInstances DescribeRouteServerEndpoints "
    "DescribeRouteServerPeers DescribeRouteServers DescribeSubnets ModifyNetworkInterfaceAttribute"
)


def present(context: Context, options: RouteServerOptions) -> Doc:
    return opt_in.converge(
        context,
        ROUTE_SERVER,
        options["enable_route_server"],
        ensure=lambda: _ensure(context, options),
        remove=lambda: absent(context, options),
        leave=lambda: _leave(context),
    )


def absent(context: Context, options: Name) -> None:
    run, role, secret = context.run, role_of(context), _secret(context, {})
    if not (opt_in.has_traces(context, ROUTE_SERVER, role, secret) and _is_readable(context)):
        return
    run.remove(role)  # first, or the operator would make its peers again
    if _is_ours(reader := _reader(context)):
        run.remove(RolePolicy(context.aws, reader.name, READER_POLICY))
    run.remove_all(_endpoints(context))
    server = server_of(context)
    if (live := server.read()) is not None:
        if run.is_kept(str(server), lambda: _other_users(context, live["id"])):
            return
        run.remove(Propagation(server, live["id"]))
        run.remove(ServerAssociation(server, live["id"]))
        run.remove(server)
    run.remove(secret)
    opt_in.forget(context, ROUTE_SERVER)


def pause(context: Context) -> None:
    """Remove the endpoints, which alone are billed. The server keeps its id, so the operator's secret stays right."""
    if _is_readable(context):
        context.run.remove_all(_endpoints(context))


def billed(context: Context) -> list[Ec2Resource]:
    """List what costs money by the hour."""
    is_on = context.record.get(ROUTE_SERVER) and is_supported(context.aws)
    endpoints = _endpoints(context) if is_on else []
    return [item for item in endpoints if (live := item.read()) and state_of(live) != "failed"]


def server_of(context: Context, wanted: Doc | None = None) -> RouteServer:
    return RouteServer(_listed(context), ROUTE_SERVER, wanted)


def role_of(context: Context, wanted: Doc | None = None) -> Role:
    name = naming.workload_role_name("{}-cudn-bgp-operator", context.cluster_name)
    role = Role(context.owner, name, "bgp-operator-role", wanted)
    role.boundary_option = "custom_permissions_boundary"
    return role


def reader_policy(aws: Aws, cluster: str) -> Doc:
    secret = aws.arn("secretsmanager", f"secret:{cluster}-bgp-config-??????")  # AWS adds six characters
    return document(allow(actions_of("secretsmanager", "GetSecretValue DescribeSecret"), secret))


def _ensure(context: Context, options: RouteServerOptions) -> Doc:
    run = context.run
    if problems := list(_obstacles(context, options)):
        raise Refused(problems)
    subnets, tables = _place(context, options)
    role = run.ensure(role_of(context, _role(context.aws, options)))
    server = server_of(context, {"route_server_asn": options["route_server_asn"]})
    if server.read() is None:
        _warn_of_others(context, subnets[0]["vpc_id"])
    live = run.ensure(server)
    run.ensure(ServerAssociation(server, live["id"], {"vpc_id": subnets[0]["vpc_id"]}))
    endpoints = {
        f"{slot}-{number}": ServerEndpoint(
            server.owned,
            f"{ROUTE_SERVER}-{subnet['zone']}-{number}",
            {"route_server_id": live["id"], "subnet_id": subnet["id"]},
        )
        for slot, subnet in enumerate(subnets)
        for number in range(_ENDPOINTS_IN_A_SUBNET)
    }
    addresses = [item.get("EniAddress") for item in run.ensure_all(endpoints.values())]
    wanted = {item.name for item in endpoints.values()}
    run.for_all(lambda item: run.declare(item, None), [item for item in _endpoints(context) if item.name not in wanted])
    run.ensure(Propagation(server, live["id"], {"route_table_ids": tables}))
    secret = _secret(context, _config(context.aws, live["id"], role["Arn"]))
    secret_arn = run.ensure(secret)["ARN"]
    if options["enable_secrets_manager_iam"]:
        _let_read(context)
    return {
        "route_server_id": live["id"],
        "route_server_asn": live["AmazonSideAsn"],
        "endpoint_ips": dict(zip(endpoints, addresses, strict=True)),
        "role_arn": role["Arn"],
        "secret_name": secret.name,
        "secret_arn": secret_arn,
    }


def _obstacles(context: Context, options: RouteServerOptions) -> Iterator[Problem]:
    if not is_supported(context.aws):
        yield invalid("enable_route_server", _TOO_OLD)
    if context.known.shares_vpc:  # the VPC User Guide: a participant can change none of the owner's route tables
        yield invalid(
            "enable_route_server", "only the owner of a shared VPC can route to it. Ask them for a route server."
        )
    if options["private_subnet_ids"] and not options["oidc_endpoint_url"]:
        yield required("oidc_endpoint_url", "is required, for the operator's role to trust.")


def _place(context: Context, options: RouteServerOptions) -> tuple[list[Doc], list[str]]:
    """Return the subnets for the endpoints, and the route tables that take the routes."""
    private_ids, public_ids = options["private_subnet_ids"], options["public_subnet_ids"] or []
    if not private_ids:
        raise Failure(existing_network.no_subnet(context, "enable_route_server", "private_subnet_ids"))
    network = existing_network.planned(context, private_ids)
    if network and network["public_subnet_ids"] == public_ids:
        return network["private_subnets"], [*network["private_route_table_ids"], *network["public_route_table_ids"]]
    private, public = existing_network.look_up(context.aws, private_ids, public_ids)
    if len({subnet["AvailabilityZone"] for subnet in private}) < len(private):
        raise Failure(f"`private_subnet_ids`: {', '.join(private_ids)} must each be in another zone.")
    tables = existing_network.tables_by_subnet(context.aws, private + public).values()
    return list(map(summary, private)), list(dict.fromkeys(table["id"] for table in tables))


def _warn_of_others(context: Context, vpc_id: str) -> None:
    """Warn of another route server in the VPC. AWS's quota is five, and can be raised."""
    for other in [] if is_unknown(vpc_id) else _listed(context).every(SERVER):
        with context.unchecked_if_denied(f"which VPC route server {other['id']} serves"):
            if any(item["VpcId"] == vpc_id for item in associations(context.aws, other["id"])):
                context.run.warn(
                    f"`enable_route_server`: {vpc_id} already has route server {other['id']}, which is not ours. "
                    "This makes another, with endpoints that are billed by the hour."
                )


def _role(aws: Aws, options: RouteServerOptions) -> Doc:
    return {
        "iam_path": options["iam_path"],
        "trust": trusting_service_accounts(provider_arn(aws, options["oidc_endpoint_url"] or ""), [_OPERATOR]),
        "permissions_boundary": options["custom_permissions_boundary"],
        "inline_policies": {INLINE_POLICY: document(allow(actions_of("ec2", _OPERATOR_ACTIONS)))},
    }


def _config(aws: Aws, server_id: str, role_arn: str) -> Doc:
    """Return the secret's values. Its keys are those that the operator's chart reads."""
    content = {
        "role_arn": role_arn,
        "region": aws.region,
        "route_server_id": server_id,
        "route_server_ids": json.dumps([server_id]),
    }
    return {
        "description": f"BGP operator's settings: route server {server_id} and role {role_arn}",
        "content": Deferred("", lambda: json.dumps(content)),
        "active": True,
    }


def _let_read(context: Context) -> None:
    reader = _reader(context)
    if not ((context.run.planning and context.known.work_pending) or _is_ours(reader)):
        text = f"there is no {reader} of ours. Make it first, with rosa_workload_roles."
        context.run.refuse(invalid("enable_secrets_manager_iam", text))
    policy = reader_policy(context.aws, context.cluster_name)
    context.run.ensure(RolePolicy(context.aws, reader.name, READER_POLICY, {"document": policy}))


def _leave(context: Context) -> None:
    for resource in (role_of(context), _secret(context, {}), *([server_of(context)] * is_supported(context.aws))):
        context.run.declare(resource, None)


def _is_readable(context: Context) -> bool:
    if not is_supported(context.aws):
        raise Refused([blocked(f"Removing {_WHOLE} {_TOO_OLD}")])
    return opt_in.is_readable(context, _WHOLE, lambda: _listed(context).prefetch(SERVER, SERVER_ENDPOINT))


def _other_users(context: Context, server_id: str) -> str:
    others = [
        item["id"]
        for item in _listed(context).every(SERVER_ENDPOINT)
        if item["RouteServerId"] == server_id
        and state_of(item) not in ("failed", "deleting")
        and not context.owner.marked(item["tags"])
    ]
    return f"which endpoint {', '.join(sorted(others))} also uses" if others else ""


def _listed(context: Context) -> ListedEc2:
    return ListedEc2(context.owner, context.cache)


def _endpoints(context: Context) -> list[Ec2Resource]:
    return ServerEndpoint.all_of(_listed(context))


def _secret(context: Context, wanted: Doc) -> Secret:
    return Secret(context.owner, f"{context.cluster_name}-bgp-config", "bgp-config", wanted)


def _reader(context: Context) -> Role:
    return Role(context.owner, naming.workload_role_name("{}-external-secrets", context.cluster_name), "")


def _is_ours(role: Role) -> bool:
    return (live := role.read()) is not None and role.owns(live)


ROSA_ROUTE_SERVER = ModuleSpec("rosa_route_server", present, absent)
