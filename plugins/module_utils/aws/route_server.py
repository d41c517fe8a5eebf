"""A VPC route server, with its association, endpoints and propagation."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..core.documents import Doc, Options, dig, is_unknown
from ..core.errors import Failure, ServiceError
from ..core.fields import Field, contained, ignored
from ..core.impacts import NO_IMPACT, REMOVES_ACCESS, Impacts
from ..core.resource import Resource
from .ec2 import Ec2Type, state_of
from .listed import ListedResource, list_all, when_free
from .session import Aws
from .tags import TAGS

SERVER = Ec2Type("route-server", "describe_route_servers", "RouteServers", "RouteServerId", "")
SERVER_ENDPOINT = Ec2Type(
    "route-server-endpoint", "describe_route_server_endpoints", "RouteServerEndpoints", "RouteServerEndpointId", ""
)
PEER = Ec2Type("route-server-peer", "describe_route_server_peers", "RouteServerPeers", "RouteServerPeerId", "")

ASN = 64512
FIRST_BOTOCORE = "1.37.24"


def is_supported(aws: Aws) -> bool:
    return aws.has("ec2", "create_route_server")


def associations(aws: Aws, server_id: str) -> list[Doc]:
    found = aws.find("ec2", "get_route_server_associations", RouteServerId=server_id)
    return list(dig(found, "RouteServerAssociations") or ())


def _is_busy(error: ServiceError) -> bool:
    return error.code in ("IncorrectState", "DependencyViolation")


def _delete(resource: ListedResource | _OfServer, live: Doc, send: Callable[[], Doc]) -> None:
    """Send a deletion. IncorrectState answers both a repeat of it and one that a dependant still holds up."""

    def attempt() -> Doc:
        try:
            return send()
        except ServiceError as error:
            if _is_busy(error) and ((now := resource.reread(live)) is None or resource.leaving(now)):
                return {}
            raise

    when_free(resource.aws, attempt, _is_busy)


class RouteServer(ListedResource):
    kind = "route server"
    impacts = Impacts()
    summary_options = ("route_server_asn",)
    type = SERVER
    fields = (Field("route_server_asn", "AmazonSideAsn", fixed=True, default=ASN), TAGS)

    def remedy(self) -> str:
        return f"set {self.variable('enable_route_server')} to false for one run, which ends its BGP sessions"

    def create(self, values: Doc) -> Doc:
        params = {"AmazonSideAsn": values["route_server_asn"], "ClientToken": self.client_token}
        return self.launch("create_route_server", "RouteServer", values, PersistRoutes="disable", **params)

    def delete(self, live: Doc) -> None:
        _delete(self, live, lambda: self.aws.delete("ec2", "delete_route_server", RouteServerId=live["id"]))


class ServerEndpoint(ListedResource):
    """An endpoint. Its peers are the BGP operator's, which makes them again, so they go with it."""

    kind = "route server endpoint"
    impacts = Impacts(delete=REMOVES_ACCESS)
    computed = ("id", "EniAddress")
    coming = ("pending", "failing")
    type = SERVER_ENDPOINT
    stays_when_failed = True
    _is_going = False
    fields = (
        Field("route_server_id", "RouteServerId", same=ignored),
        Field("subnet_id", "SubnetId", same=ignored),
        TAGS,
    )

    def summarise(self, live: Doc | None, values: Doc) -> str:
        return "" if live is None else "with its BGP peers"

    def reread(self, live: Doc | None) -> Doc | None:
        fresh = super().reread(live)
        if live and fresh and state_of(fresh) == "delete-failed" and (self._is_going or self.leaving(live)):
            reason = fresh.get("FailureReason", "no reason given")
            raise Failure(f"AWS could not delete {self}: {reason}. Run the same command again to try anew.")
        return None if fresh and self._is_going and state_of(fresh) == "failed" else fresh

    def pending(self, live: Doc) -> str | None:
        if state_of(live) == "failed":
            raise Failure(f"{self} failed: {live.get('FailureReason')}. Run the same command again to try anew.")
        return super().pending(live)

    def create(self, values: Doc) -> Doc:
        params = {"RouteServerId": values["route_server_id"], "SubnetId": values["subnet_id"]}
        params["ClientToken"] = self.client_token
        return when_free(
            self.aws,
            lambda: self.launch("create_route_server_endpoint", "RouteServerEndpoint", values, **params),
            _is_busy,
        )

    def delete(self, live: Doc) -> None:
        def send() -> Doc:
            for peer in list_all(self.aws, PEER):
                if peer["RouteServerEndpointId"] == live["id"] and state_of(peer) != "deleting":
                    self._delete_peer(peer["id"])
            return self.aws.delete("ec2", "delete_route_server_endpoint", RouteServerEndpointId=live["id"])

        # One that failed is asked for once: `reread` then takes a refusal for its end, as terraform-provider-aws does.
        self._is_going = state_of(live) == "failed"
        _delete(self, live, send)
        self._is_going = True

    def _delete_peer(self, peer_id: str) -> None:
        """Pass over one that cannot be deleted now. If it holds up the endpoint, the next attempt comes back to it."""
        try:
            self.aws.delete("ec2", "delete_route_server_peer", RouteServerPeerId=peer_id)
        except ServiceError as error:
            if not _is_busy(error):
                raise


class _OfServer(Resource):
    """Something that takes no tag, and is ours because its route server is."""

    computed = ()
    lingers = True
    minutes = 30

    def __init__(self, server: RouteServer, server_id: str, wanted: Options | None = None) -> None:
        super().__init__(server.name, wanted)
        self.aws, self.server_id = server.aws, server_id


class ServerAssociation(_OfServer):
    kind = "route server association"
    impacts = Impacts()
    fields = (Field("vpc_id", "VpcId", fixed=True),)

    def read(self) -> Doc | None:
        return None if is_unknown(self.server_id) else next(iter(associations(self.aws, self.server_id)), None)

    def remedy(self) -> str:
        return "remove the route server and make it again"

    def pending(self, live: Doc) -> str | None:
        return "associating" if state_of(live) == "associating" else None

    def leaving(self, live: Doc) -> str | None:
        return "disassociating" if state_of(live) == "disassociating" else None

    def create(self, values: Doc) -> Doc:
        ids = {"RouteServerId": self.server_id, "VpcId": values["vpc_id"]}
        answer = when_free(self.aws, lambda: self.aws.create("ec2", "associate_route_server", **ids), _is_busy)
        return dict(answer["RouteServerAssociation"])

    def delete(self, live: Doc) -> None:
        ids: Doc = {"RouteServerId": self.server_id, "VpcId": live["VpcId"]}
        _delete(self, live, lambda: self.aws.delete("ec2", "disassociate_route_server", **ids))


class Propagation(_OfServer):
    """The route tables that take the server's routes. Those that others added stay until the server goes."""

    kind = "route server propagation"
    impacts = Impacts(delete=REMOVES_ACCESS)
    fields = (Field("route_table_ids", same=contained, later=True, impact=NO_IMPACT),)

    def read(self) -> Doc | None:
        if is_unknown(self.server_id):
            return None
        found = self.aws.find("ec2", "get_route_server_propagations", RouteServerId=self.server_id)
        return _tables({item["RouteTableId"]: state_of(item) for item in dig(found, "RouteServerPropagations") or ()})

    def pending(self, live: Doc) -> str | None:
        return "pending" if "pending" in live["states"].values() else None

    def leaving(self, live: Doc) -> str | None:
        return None if live["route_table_ids"] else "deleting"

    def create(self, values: Doc) -> Doc:
        return self._enable({}, self.wanted["route_table_ids"][:1])

    def update(self, live: Doc, changes: Doc) -> Doc:
        missing = [table for table in changes["route_table_ids"] if table not in live["route_table_ids"]]
        return self._enable(live["states"], dict.fromkeys(missing))

    def delete(self, live: Doc) -> None:
        def send() -> Doc:
            for table in dig(self.read(), "route_table_ids") or ():
                ids: Doc = {"RouteServerId": self.server_id, "RouteTableId": table}
                self.aws.delete("ec2", "disable_route_server_propagation", **ids)
            return {}

        _delete(self, live, send)

    def _enable(self, states: Doc, tables: Iterable[str]) -> Doc:
        def enable(table: str) -> str:
            ids = {"RouteServerId": self.server_id, "RouteTableId": table}
            answer = when_free(
                self.aws, lambda: self.aws.create("ec2", "enable_route_server_propagation", **ids), _is_busy
            )
            return state_of(answer["RouteServerPropagation"])

        return _tables(states | {table: enable(table) for table in tables}) or {}


def _tables(states: dict[str, str]) -> Doc | None:
    staying = sorted(table for table, state in states.items() if state != "deleting")
    return {"route_table_ids": staying, "states": states} if states else None
