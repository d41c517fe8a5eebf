"""The one account in which all rows of the rejection tables are tried."""

import copy
import functools

from sandbox.ocm.documents import merged
from tests.support.lender import Lender
from tests.support.runner import module, plan_steps, site

_NEW_NAME = "fresh"


class Stage:
    def __init__(self, box):
        self.box, self.lender = box, Lender(box)
        self._made = {}

    def once(self, key, make):
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def filled(self, value):
        """`value`, with each function in it replaced by its result. A function is called only once."""
        if callable(value):
            return self.once(value, lambda: self.filled(value(self)))
        if isinstance(value, dict):
            return {key: self.filled(item) for key, item in value.items()}
        return [self.filled(item) for item in value] if isinstance(value, list | tuple) else value

    def subnets(self, zones=1):
        """The variables that borrow the lender's VPC."""
        return {name: self.lender.network[name][:zones] for name in ("private_subnet_ids", "public_subnet_ids")}

    def plan(self, cluster, variables, steps=("cluster",)):
        own = self.filled(cluster.variables)
        if cluster.is_new:
            name, own = _NEW_NAME, {**own, "multi_az": cluster.zones > 1}
        else:
            name, own = cluster.name, self._built(cluster)["variables"]
        self._serve(own)
        return plan_steps({**own, **self.filled(variables)}, steps, host=name)

    def refusals(self, case, cases):
        """Each refusal that must have the row's line."""
        if case.module:
            self._built(case.on)
            self.box.log.clear()
            return [module(case.module, cluster=case.on.name, **self.filled(case.variables)).get("msg", "")]
        if not case.batch:  # what the variables alone show needs no step, which is far quicker
            return [
                self.plan(case.on, case.variables, []).error or self.plan(case.on, case.variables, [case.step]).error
            ]

        def together():
            rows = [other for other in cases if (other.on, other.batch) == (case.on, case.batch)]
            variables = functools.reduce(merged, (row.variables for row in rows))
            steps = sorted({row.step for row in rows})
            borrowed = {**self.subnets(case.on.zones), "multi_az": None, **variables}
            return [self.plan(case.on, variables, steps).error, self.plan(case.on.new, borrowed, steps).error]

        return self.once((case.on.name, case.batch), together)

    def send(self, cluster, request):
        """The simulator's answer. The request is kept out of the log."""
        method, _, path = self.filled(request.line).partition(" ")
        built, body, query = self._built(cluster), self.filled(request.body), {}
        if method == "CREATE":
            body = _edited({**built["request"], "name": _NEW_NAME}, body)
            method, url, query = "POST", "/api/clusters_mgmt/v1/clusters", {"dryRun": "true"}
        else:
            body = body and _edited({}, body)
            url = f"/api/clusters_mgmt/v1{path}" if path.startswith("/") else f"{built['href']}/{path}".rstrip("/")
        headers = {"Authorization": f"Bearer {self.box.ocm.access_token()}"}
        return self.box.ocm.app.test_client().open(url, method=method, json=body, query_string=query, headers=headers)

    def _serve(self, variables):
        self.box.ocm.settings.fedramp = variables["region"].startswith("us-gov-")
        self.box.log.clear()

    def _built(self, cluster):
        def build():
            variables = {**self.subnets(cluster.zones), **self.filled(cluster.variables)}
            if variables.get("private"):
                del variables["public_subnet_ids"]
            self._serve(variables)
            cluster_id = site(variables, host=cluster.name).outputs["cluster_id"]
            *_, request = (item.body for item in self.box.log.writes() if item.path.endswith("/v1/clusters"))
            return {"variables": variables, "request": request, "href": f"/api/clusters_mgmt/v1/clusters/{cluster_id}"}

        return self.once(("cluster", cluster.name), build)


def _edited(document, change):
    document = copy.deepcopy(document)
    for path, value in change.items():
        *parents, last = path.split(".")
        holder = document
        for key in parents:
            holder = holder.setdefault(key, {})
        if value is None:
            holder.pop(last, None)
        else:
            holder[last] = value
    return document
