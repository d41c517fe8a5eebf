"""The accounts service: the caller, the organization, its billing accounts and its labels."""

from flask import Blueprint, Response, g

from .documents import ACCOUNTS_API, Doc
from .errors import find, require
from .shapes import ROLE_ARN, TEXT, Shape
from .state import ORGANIZATION_ID, ORGANIZATION_NUMBER
from .tokens import CLIENT_ID, USERNAME
from .web import Created, body, flag, listing, no_content, world

routes = Blueprint("accounts", __name__, url_prefix=ACCOUNTS_API)

OCM_ROLE_LABEL = "sts_ocm_role"
_ACCOUNT_ID = "2sandboxaccount000000000001"
_ORGANIZATION = {"kind": "Organization", "id": ORGANIZATION_ID, "external_id": ORGANIZATION_NUMBER, "name": "Sandbox"}
_LABELS = "/<any(organizations, accounts):owners>/<owner>/labels"
_LABEL = Shape({"key!": TEXT, "value!": TEXT, "internal": bool})


def _check_own(owners: str, owner: str) -> None:
    own = ORGANIZATION_ID if owners == "organizations" else _ACCOUNT_ID
    require(owner == own, f"The caller has no access to '{owner}'", 403)


def _labels(owners: str, owner: str) -> dict[str, str]:
    _check_own(owners, owner)
    return world().labels[owner]


def _label(key: str, value: str) -> Doc:
    return {"kind": "Label", "id": key, "key": key, "value": value, "internal": False}


def _store(labels: dict[str, str], key: str, value: str) -> Doc:
    if key == OCM_ROLE_LABEL:
        arns = value.split(",")
        require(all(map(ROLE_ARN.match, arns)), f"Label '{key}' must hold role ARNs joined by commas")
        require(
            len({arn.split(":")[4] for arn in arns}) == len(arns), "Only one OCM role per AWS account can be linked"
        )
    labels[key] = value
    return _label(key, value)


@routes.get("/current_account")
def current_account() -> Doc:
    return {
        "kind": "Account",
        "id": _ACCOUNT_ID,
        "username": USERNAME,
        "email": f"{USERNAME}@example.com",
        "service_account": g.claims["azp"] == CLIENT_ID,
        "organization": _ORGANIZATION,
    }


@routes.get("/organizations/<owner>")
def get_organization(owner: str) -> Doc:
    _check_own("organizations", owner)
    capabilities = [{"name": name, "value": "true", "inherited": False} for name in world().settings.capabilities]
    return {**_ORGANIZATION, **({"capabilities": capabilities} if flag("fetchCapabilities") else {})}


@routes.get("/organizations/<owner>/quota_cost")
def quota_cost(owner: str) -> Doc:
    _check_own("organizations", owner)
    quota: Doc = {
        "kind": "QuotaCost",
        "organization_id": owner,
        "quota_id": "cluster|byoc|moa|marketplace",
        "allowed": 2020,
        "consumed": len(world().clusters),
    }
    if flag("fetchCloudAccounts"):
        linked = world().settings.billing_accounts
        quota["cloud_accounts"] = [{"cloud_account_id": account, "cloud_provider_id": "aws"} for account in linked]
    return listing("QuotaCost", [quota], ("quota_id",))


def _subscription(subscription: Doc) -> Doc:
    cluster = world().clusters.get(subscription["cluster_id"])
    shown = {**subscription, "status": "Active" if cluster else "Deprovisioned"}
    if cluster and flag("fetchMetrics"):
        shown["metrics"] = [{"nodes": {"compute": sum(pool.nodes for pool in cluster.pools.values())}}]
    return shown


@routes.get("/subscriptions")
def list_subscriptions() -> Doc:
    return listing("Subscription", world().subscriptions.values(), ("id", "cluster_id"), _subscription)


@routes.get("/subscriptions/<subscription_id>")
def get_subscription(subscription_id: str) -> Doc:
    return _subscription(find(world().subscriptions, subscription_id, "Subscription"))


@routes.get(_LABELS)
def list_labels(owners: str, owner: str) -> Doc:
    return listing("Label", (_label(*pair) for pair in _labels(owners, owner).items()), ("id", "key", "value"))


@routes.post(_LABELS)
def set_label(owners: str, owner: str) -> Created:
    label = body(_LABEL)
    return _store(_labels(owners, owner), label["key"], label["value"]), 201


@routes.get(f"{_LABELS}/<key>")
def get_label(owners: str, owner: str, key: str) -> Doc:
    return _label(key, find(_labels(owners, owner), key, "Label"))


@routes.patch(f"{_LABELS}/<key>")
def edit_label(owners: str, owner: str, key: str) -> Doc:
    labels = _labels(owners, owner)
    return _store(labels, key, body(_LABEL).get("value", find(labels, key, "Label")))


@routes.delete(f"{_LABELS}/<key>")
def delete_label(owners: str, owner: str, key: str) -> Response:
    labels = _labels(owners, owner)
    find(labels, key, "Label")
    del labels[key]
    return no_content()
