"""The sandbox's OCM, answering as the real service did. What was not recorded is empty, or comes from the simulator."""

import json
import re

from werkzeug import Request, Response

from sandbox.ocm import search
from tests.support.answers import real_answers

_API = "/api/clusters_mgmt/v1"
_CATALOGUES = {"/versions": "versions", "/version_gates": "version-gates", "/machine_types": "machine-types"}
_SINGLE = ("autoscaler", "kubelet_config", "logs/install")


class RealOcm:
    def __init__(self, box, shared, monkeypatch):
        self.answers = {name: answer for name, (_path, answer) in real_answers(shared).items()}
        self.cluster, self.parts = None, {}
        simulator = box.ocm.app.wsgi_app

        def application(environ, start_response):
            found = self._answer(Request(environ))
            return (simulator if found is None else found)(environ, start_response)

        monkeypatch.setattr(box.ocm.app, "wsgi_app", application)

    def serve(self, cluster, ids=None, **parts):
        """Serve one cluster, with these files as its collections. `ids` replaces those that AWS would choose."""

        def translated(name):
            text = json.dumps(self.answers[name])
            return json.loads(re.sub(r"subnet-\w+", lambda found: ids[found[0]], text))

        self.cluster, self.parts = translated(cluster), {path: translated(name) for path, name in parts.items()}
        for group in self.parts.get("groups", {}).get("items", ()):
            self.parts[f"groups/{group['id']}/users"] = _page(group.get("users", {}).get("items", []))
        return self.cluster

    def _answer(self, request):
        path = request.path.removeprefix(_API)
        if request.method != "GET":
            return _error(405) if path.startswith("/clusters/") else None
        if path.endswith("/quota_cost"):
            return _json(self.answers["quota-cost"])
        if path == "/clusters":
            return _json(_searched(filter(None, [self.cluster]), request))
        if path.startswith("/clusters/"):
            return self._part(path.partition(f"/{self.cluster['id']}")[2].lstrip("/"))
        collection, _, member = path[1:].partition("/")
        if name := {**_CATALOGUES, "/oidc_configs": "oidc-configs"}.get(f"/{collection}"):
            items = self.answers[name]["items"]
            if collection == "oidc_configs" and self.cluster:
                items = [*items, *filter(None, [self.cluster["aws"]["sts"].get("oidc_config")])]
            if not member:
                return _json(_searched(items, request))
            return next((_json(item) for item in items if item["id"] == member), _error(404))
        return None

    def _part(self, path):
        if path in _SINGLE:
            return _error(404)
        own = {"": self.cluster, "delete_protection": self.cluster.get("delete_protection", {"enabled": False})}
        return _json({**own, **self.parts}.get(path, self.answers["hcp-gate-agreements"]))  # an empty list


def _searched(items, request):
    text = request.args.get("search", "")
    return _page(search.matching(list(items), text, re.findall(r"[a-z_.]+", text)))


def _page(items):
    return {"page": 1, "size": len(items), "total": len(items), **({"items": items} if items else {})}


def _json(document, status=200):
    return Response(json.dumps(document), status, mimetype="application/json")


def _error(status):
    return _json({"kind": "Error", "code": f"CLUSTERS-MGMT-{status}", "reason": "Not recorded"}, status)
