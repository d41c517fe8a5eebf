"""Holds requests to Red Hat's OpenAPI documents. Unlike the documents, it allows no field that they do not name."""

import functools
import json
import os
import re
from collections import deque
from datetime import datetime
from pathlib import Path

import jsonschema
import pytest

# Where Red Hat's own clients depart from the documents: ocm/wire/README.md, and reference/ocm-api.md section 2.5.
WRAPPED_IN_ITEMS = {
    "AddOn": ("parameters",),
    "AddOnInstallation": ("parameters",),
    "AddOnVersion": ("parameters",),
    "Cluster": (
        "addons",
        "aws_infrastructure_access_role_grants",
        "groups",
        "identity_providers",
        "inflight_checks",
        "ingresses",
        "machine_pools",
        "node_pools",
    ),
    "ControlPlane": ("log_forwarders",),
    "ExternalAuthConfig": ("external_auths",),
    "ExternalConfiguration": ("labels", "manifests", "syncsets"),
    "Group": ("users",),
    "HTPasswdIdentityProvider": ("users",),
}
_TEXT = {"type": "string"}
# The spot fields, which came with model 0.0.464.
NEWER_FIELDS = {
    "AWS": {"termination_handler_queue_url": _TEXT},
    "AWSNodePool": {"spot_market_options": {"properties": {"kind": _TEXT, "max_price": _TEXT}}},
}
UNDOCUMENTED_QUERY = {
    "POST /clusters": {"dryRun": "boolean"},
    "POST /clusters/{}/upgrade_policies": {"dryRun": "boolean"},
    "POST /clusters/{}/control_plane/upgrade_policies": {"dryRun": "boolean"},
    "GET /clusters/{}": {"fetch_service_inquiries": "boolean"},
    "GET /clusters/{}/limited_support_reasons": {"search": "string"},
    "GET /clusters/{}/node_pools": {"fetchUserTagsOnly": "boolean"},
    "POST /clusters/{}/node_pools": {"fetchUserTagsOnly": "boolean"},
    "GET /clusters/{}/node_pools/{}": {"fetchUserTagsOnly": "boolean"},
    "PATCH /clusters/{}/node_pools/{}": {"fetchUserTagsOnly": "boolean"},
    "GET /versions": {"product": "string"},
    "GET /aws_inquiries/sts_credential_requests": {"is_hypershift": "boolean"},
    "POST /aws_inquiries/machine_types": {"order": "string"},
    "GET /dns_domains": {"order": "string"},
    "GET /oidc_configs": {"search": "string"},
    "GET /api/accounts_mgmt/v1/subscriptions": {"fetchMetrics": "boolean"},
    "GET /api/accounts_mgmt/v1/organizations/{}": {"fetchCapabilities": "boolean"},
    "GET /api/accounts_mgmt/v1/organizations/{}/quota_cost": {
        "fetchCloudAccounts": "boolean",
        "fetchRelatedResources": "boolean",
    },
}

CLUSTERS_API = "/api/clusters_mgmt/v1"
_DOCUMENTED = (CLUSTERS_API, "/api/accounts_mgmt/")  # there is no document of the authorizations service
_QUERY_SHAPES = {"boolean": "true|false", "integer": r"-?\d+"}
_FORMATS = jsonschema.FormatChecker(())


@_FORMATS.checks("date-time", raises=ValueError)
def _is_time(value):
    return not isinstance(value, str) or datetime.fromisoformat(value).tzinfo is not None


def _closed(schema):
    closed = dict(schema)
    if "properties" in schema:
        properties = {name: _closed(field) for name, field in schema["properties"].items()}
        closed |= {"type": "object", "properties": properties, "additionalProperties": False}
    return closed


def _components(document):
    schemas = document["components"]["schemas"]
    for name in schemas.keys() & {*WRAPPED_IN_ITEMS, *NEWER_FIELDS}:
        fields = schemas[name]["properties"]
        fields |= {key: {"properties": {"items": fields[key]}} for key in WRAPPED_IN_ITEMS.get(name, ())}
        fields |= NEWER_FIELDS.get(name, {})
    return {"schemas": {name: _closed(schema) for name, schema in schemas.items()}}


class Contract:
    def __init__(self, shared):
        self._paths = {}
        for file in sorted((shared / "ocm").glob("*.openapi.json")):
            document = json.loads(file.read_bytes())
            components = _components(document)
            for template, operations in document["paths"].items():
                self._paths[re.sub(r"\{\w+\}", "{}", template)] = operations, components
        assert self._paths, f"{shared}/ocm holds no OpenAPI document"
        # A fixed word outranks an id, as in .../htpasswd_users/import.
        self._templates = sorted(self._paths, key=lambda template: template.count("{}"))
        self._router = re.compile("|".join(f"({template.replace('{}', '[^/]+')})" for template in self._templates))

    def violations(self, method, path, query=None, body=None):
        if not (route := self._router.fullmatch(path)):
            return [f"{method} {path}: no such path"]
        template = self._templates[route.lastindex - 1]
        operations, components = self._paths[template]
        action = f"{method} {template.removeprefix(CLUSTERS_API)}"
        if (operation := operations.get(method.lower())) is None:
            return [f"{action}: no such method"]
        found = [*_in_query(action, operation, query or {}), *_in_body(operation, components, body)]
        return [f"{action}: {violation}" for violation in found]


def _in_query(action, operation, query):
    types = {item["name"]: item["schema"]["type"] for item in operation.get("parameters", ()) if item["in"] == "query"}
    types |= UNDOCUMENTED_QUERY.get(action, {})
    for name, value in query.items():
        if name not in types:
            yield f"no query parameter {name}"
        elif not re.fullmatch(_QUERY_SHAPES.get(types[name], "(?s).*"), value):
            yield f"query parameter {name} is {value!r}, not of type {types[name]}"


def _in_body(operation, components, body):
    if "requestBody" not in operation:
        yield from ["takes no body"] if body else []
        return
    schema = {**_closed(operation["requestBody"]["content"]["application/json"]["schema"]), "components": components}
    for error in jsonschema.Draft4Validator(schema, format_checker=_FORMATS).iter_errors(body):
        yield f"{error.json_path}: {error.message}"


@functools.cache
def contract(shared):
    return Contract(shared)


class OpenApiCheck:
    """Keeps a sandbox's OCM requests apart from its log, which tests clear, and checks them afterwards."""

    def __init__(self, log):
        self._requests, begin = deque(), log.begin

        def note(request):
            if request.service == "ocm" and request.path.startswith(_DOCUMENTED):
                self._requests.append(request)
            begin(request)

        log.begin = note

    def forget(self):
        self._requests.clear()

    def check(self):
        """Fail for what was sent since the last check. Without the documents there is nothing to hold it to."""
        requests = [self._requests.popleft() for _ in range(len(self._requests))]
        if not (requests and (shared := os.environ.get("ROSETTE_SHARED"))):
            return
        distinct = {repr(parts): parts for parts in ((r.method, r.path, r.query, r.body) for r in requests)}
        if found := {line for parts in distinct.values() for line in contract(Path(shared)).violations(*parts)}:
            hint = "If the test sends these on purpose, mark it off_contract."
            pytest.fail("\n".join(["Not in OCM's OpenAPI documents:", *sorted(found), hint]), pytrace=False)
