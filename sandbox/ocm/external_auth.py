"""External authentication providers, and the break-glass credentials that go with them."""

import json
import re
from datetime import UTC, datetime, timedelta

from flask import Blueprint, Response

from .children import CLUSTER_URL, Children
from .cluster_view import api_url
from .documents import Doc, dig, new_id, timestamp
from .errors import find, require
from .shapes import HTTPS_URL, TEXT, Shape, check_certificates, dns_label, minutes_until
from .state import Cluster
from .web import Created, body, cluster_for, listing, no_content

routes = Blueprint("external_auth", __name__)

_BREAK_GLASS = "break_glass_credentials"
_CREDENTIALS_URL = f"{CLUSTER_URL}/{_BREAK_GLASS}"
_CREDENTIAL = Shape({"username": re.compile(r"^[a-zA-Z0-9.-]{0,35}$"), "expiration_timestamp": str})


def _external_auth_cluster(cluster_id: str) -> Cluster:
    cluster = cluster_for(cluster_id, "hosted")
    require(dig(cluster.doc, "external_auth_config.enabled"), "External authentication is not enabled on this cluster")
    return cluster


class ExternalAuths(Children):
    path = "external_auth_config/external_auths"
    kind = "ExternalAuth"
    shape = Shape(
        {
            "id!": dns_label(63),
            "issuer!": {"url!": HTTPS_URL, "audiences!": [TEXT], "ca": str},
            "claim": {
                "mappings": {
                    "username": {"claim": str, "prefix": str, "prefix_policy": str},
                    "groups": {"claim": str, "prefix": str},
                },
                "validation_rules": [{"claim!": str, "required_value!": str}],
            },
            "clients": [
                {"id!": TEXT, "secret": str, "component": {"name": str, "namespace": str}, "extra_scopes": [str]}
            ],
        }
    )
    mutable = ("issuer", "claim", "clients")
    write_only = ("secret",)

    def cluster(self, cluster_id: str) -> Cluster:
        return _external_auth_cluster(cluster_id)

    def admit(self, cluster: Cluster, item: Doc, others: list[Doc]) -> Doc:
        require(all(other["id"] != item["id"] for other in others), f"External auth '{item['id']}' already exists")
        require(not others, "A cluster can have only one external auth")
        require(item["issuer"]["audiences"], "Attribute 'issuer.audiences' must not be empty")
        require(len(item["issuer"]["audiences"]) <= 10, "Attribute 'issuer.audiences' can have at most 10 items")
        require("@" not in item["issuer"]["url"], "Attribute 'issuer.url' must not have user info")
        username = dig(item, "claim.mappings.username", {})
        if policy := username.get("prefix_policy"):
            require((policy == "Prefix") == bool(username.get("prefix")), "A prefix goes with the policy 'Prefix' only")
        if pem := item["issuer"].get("ca"):
            check_certificates(pem, "issuer.ca")
        return item


ExternalAuths().serve(routes)


def _current(credential: Doc) -> Doc:
    if credential["status"] == "revoked":
        return credential
    return {**credential, "status": "issued" if minutes_until(credential["expiration_timestamp"]) > 0 else "expired"}


def _kubeconfig(cluster: Cluster, credential: Doc) -> str:
    user = credential["username"]
    return json.dumps(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": cluster.name, "cluster": {"server": api_url(cluster)}}],
            "users": [{"name": user, "user": {"token": f"break-glass-{credential['id']}"}}],
            "contexts": [{"name": user, "context": {"cluster": cluster.name, "user": user}}],
            "current-context": user,
        }
    )


@routes.post(_CREDENTIALS_URL)
def create_credential(cluster_id: str) -> Created:
    cluster, wanted = _external_auth_cluster(cluster_id), body(_CREDENTIAL)
    expiry = wanted.get("expiration_timestamp") or timestamp(datetime.now(UTC) + timedelta(days=1))
    require(10 <= minutes_until(expiry) <= 24 * 60, "The expiration must be between 10 minutes and 24 hours away")
    credential = {
        "kind": "BreakGlassCredential",
        "id": new_id(),
        "username": wanted.get("username") or new_id(12),
        "expiration_timestamp": expiry,
        "status": "created",
    }
    cluster.children[_BREAK_GLASS][credential["id"]] = credential
    return credential, 201


@routes.get(_CREDENTIALS_URL)
def list_credentials(cluster_id: str) -> Doc:
    credentials = _external_auth_cluster(cluster_id).children[_BREAK_GLASS].values()
    return listing("BreakGlassCredential", map(_current, credentials), ("id", "username", "status"))


@routes.get(f"{_CREDENTIALS_URL}/<credential_id>")
def get_credential(cluster_id: str, credential_id: str) -> Doc:
    cluster = _external_auth_cluster(cluster_id)
    credential = _current(find(cluster.children[_BREAK_GLASS], credential_id, "Break-glass credential"))
    return credential | ({"kubeconfig": _kubeconfig(cluster, credential)} if credential["status"] == "issued" else {})


@routes.delete(_CREDENTIALS_URL)
def revoke_credentials(cluster_id: str) -> Response:
    for credential in _external_auth_cluster(cluster_id).children[_BREAK_GLASS].values():
        credential.update(status="revoked", revocation_timestamp=timestamp())
    return no_content()
