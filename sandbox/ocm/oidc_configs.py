"""OIDC configurations, which a cluster uses but which outlive it."""

import hashlib
import re

from flask import Blueprint, Response

from .documents import CLUSTERS_API, Doc, dig, new_id, timestamp, without
from .errors import find, require
from .offerings import account_for_role
from .shapes import HTTPS_URL, ROLE_ARN, Shape
from .state import ORGANIZATION_ID
from .web import Created, body, listing, no_content, world

routes = Blueprint("oidc_configs", __name__, url_prefix=CLUSTERS_API)

MANAGED_ISSUER = "https://oidc.sandbox.example"
_SECRET_ARN = re.compile(r"^arn:aws(-us-gov)?:secretsmanager:[a-z0-9-]+:\d{12}:secret:.+")
_UNMANAGED = {"issuer_url": HTTPS_URL, "secret_arn": _SECRET_ARN, "installer_role_arn": ROLE_ARN}
_CONFIG = Shape({"managed!": bool, "reusable": bool, **_UNMANAGED})
_THUMBPRINT = Shape({"oidc_config_id": str, "cluster_id": str})


def _check_unmanaged(config: Doc) -> None:
    require(config.keys() >= _UNMANAGED.keys(), f"An unmanaged OIDC config needs {', '.join(_UNMANAGED)}")
    issuer, secret = config["issuer_url"], config["secret_arn"]
    taken = any(other["issuer_url"] == issuer for other in world().oidc_configs.values())
    require(not taken, f"Issuer URL '{issuer}' already belongs to an OIDC config")
    account = account_for_role(config["installer_role_arn"], secret.split(":")[3])
    account.check_installer({"role_arn": config["installer_role_arn"]})
    require(account.read("secretsmanager", "get_secret_value", SecretId=secret), f"Failed to read secret '{secret}'")


@routes.post("/oidc_configs")
def create_config() -> Created:
    config, config_id = body(_CONFIG), new_id()
    if config["managed"]:
        require(config.keys().isdisjoint(_UNMANAGED), f"A managed OIDC config takes none of {', '.join(_UNMANAGED)}")
    else:
        _check_unmanaged(config)
    world().oidc_configs[config_id] = registered(config_id, config)
    return world().oidc_configs[config_id], 201


def registered(config_id: str, config: Doc) -> Doc:
    return {
        "id": config_id,
        "href": f"{CLUSTERS_API}/oidc_configs/{config_id}",
        "issuer_url": f"{MANAGED_ISSUER}/{config_id}",
        "reusable": True,
        "organization_id": ORGANIZATION_ID,
        "creation_timestamp": timestamp(),
        **config,
    }


@routes.get("/oidc_configs")
def list_configs() -> Doc:
    # The account of an unmanaged config can be searched but is not shown.
    items = [
        {**config, "aws": {"account_id": "" if config["managed"] else config["installer_role_arn"].split(":")[4]}}
        for config in world().oidc_configs.values()
    ]
    fields = ("id", "issuer_url", "managed", "creation_timestamp", "aws.account_id")
    return listing("OidcConfig", items, fields, lambda item: without(item, "aws"))


@routes.get("/oidc_configs/<config_id>")
def get_config(config_id: str) -> Doc:
    return find(world().oidc_configs, config_id, "OIDC config")


@routes.delete("/oidc_configs/<config_id>")
def delete_config(config_id: str) -> Response:
    get_config(config_id)
    users = [item.name for item in world().clusters.values() if dig(item.doc, "aws.sts.oidc_config.id") == config_id]
    require(not users, f"OIDC config '{config_id}' is in use by {', '.join(users)}")
    del world().oidc_configs[config_id]
    return no_content()


@routes.post("/aws_inquiries/oidc_thumbprint")
def thumbprint() -> Created:
    inquiry = body(_THUMBPRINT)
    require(len(inquiry) == 1, "Give exactly one of 'oidc_config_id' and 'cluster_id'")
    if "cluster_id" in inquiry:
        issuer = dig(find(world().clusters, inquiry["cluster_id"], "Cluster").doc, "aws.sts.oidc_endpoint_url")
    else:
        issuer = get_config(inquiry["oidc_config_id"])["issuer_url"]
    host = issuer.split("/")[2]
    return {**inquiry, "thumbprint": hashlib.sha1(host.encode(), usedforsecurity=False).hexdigest()}, 201
