"""Reserved base domains."""

from flask import Blueprint, Response

from .documents import CLUSTERS_API, Doc, new_id, timestamp
from .errors import find, require
from .shapes import Shape
from .state import ORGANIZATION_ID
from .web import Created, body, listing, no_content, world

routes = Blueprint("dns_domains", __name__, url_prefix=f"{CLUSTERS_API}/dns_domains")

_DOMAIN = Shape({"cluster_arch": ("hcp", "classic")})
_FIELDS = ("id", "user_defined", "cluster_arch", "cluster.id", "organization.id", "reserved_at_timestamp")


def new_domain(*, hosted: bool) -> str:
    return f"{new_id(4)}.{'p3' if hosted else 'p1'}.openshiftapps.example"


@routes.post("")
def reserve_domain() -> Created:
    architecture = body(_DOMAIN).get("cluster_arch", "classic")
    name = new_domain(hosted=architecture == "hcp")
    world().dns_domains[name] = reserved(name, architecture)
    return world().dns_domains[name], 201


def reserved(name: str, architecture: str) -> Doc:
    return {
        "kind": "DNSDomain",
        "id": name,
        "href": f"{CLUSTERS_API}/dns_domains/{name}",
        "cluster_arch": architecture,
        "user_defined": True,
        "organization": {"id": ORGANIZATION_ID},
        "reserved_at_timestamp": timestamp(),
    }


@routes.get("")
def list_domains() -> Doc:
    return listing("DNSDomain", world().dns_domains.values(), _FIELDS)


@routes.get("/<name>")
def get_domain(name: str) -> Doc:
    return find(world().dns_domains, name, "DNS domain")


@routes.delete("/<name>")
def release_domain(name: str) -> Response:
    require("cluster" not in get_domain(name), f"DNS domain '{name}' is in use by a cluster")
    del world().dns_domains[name]
    return no_content()
