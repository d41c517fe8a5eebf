"""Whether OCM's real answers have the fields that we read, as we read them."""

from __future__ import annotations

from collections.abc import Iterator

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import ServiceError
from ...module_utils.ocm.client import Ocm, segment
from ..answers.check import deviations, shapes_at
from ..answers.kinds import SHAPES
from ..answers.shape import Deviation
from .check import SEND_REPORT, WARNING, Check, not_checked, ok

_OF_A_CLUSTER = "/clusters/*/"
_OF_ONE_KIND = {
    True: ("node_pools", "tuning_configs", "kubelet_configs", "image_mirrors"),
    False: ("machine_pools", "upgrade_policies", "kubelet_config"),
}
_OF_BOTH = ("ingresses", "identity_providers", "autoscaler", "delete_protection", "gate_agreements")
_PERSONAL = ("name", "username", "first_name", "last_name")


class Answers:
    """Watches all that a client is answered."""

    def __init__(self) -> None:
        self.kinds: set[str] = set()
        self.deviations: set[Deviation] = set()
        self.names: set[str] = set()  # of the organisation's clusters and people

    def watch(self, method: str, path: str, answer: Doc) -> None:
        self.deviations.update(deviations(method, path, answer))
        is_list = "items" in answer or answer.get("total") == 0
        documents = [item for item in (answer.get("items") or [] if is_list else [answer]) if isinstance(item, dict)]
        self.kinds.update(shape.kind for shape in shapes_at(path) for item in documents if item and shape.only(item))
        if "/clusters" in path or path.endswith("/current_account"):
            people = (*documents, answer.get("organization") or {})
            self.names.update(str(item[key]) for item in people for key in _PERSONAL if item.get(key))

    def read_samples(self, ocm: Ocm) -> Iterator[Check]:
        """Read one ready cluster of each kind, whoever built it. The plan of a new cluster reads none."""
        search = "product.id = 'rosa' AND state = 'ready'"
        clusters = ocm.get("/clusters", search=search, size=100).get("items") or ()
        for hosted, cluster in {bool(dig(item, "hypershift.enabled")): item for item in clusters}.items():
            routes = (shape.route.removeprefix(_OF_A_CLUSTER) for shape in SHAPES)
            for route in (route for route in routes if "*" not in route and _has(route, hosted=hosted)):
                try:
                    ocm.find(f"/clusters/{segment(cluster['id'])}/{route}")
                except ServiceError as error:  # not every cluster has every feature
                    yield not_checked(error, "If it matters, run doctor with a login that may read that.")

    def checks(self) -> Iterator[Check]:
        for deviation in sorted(self.deviations):
            yield Check(WARNING, str(deviation), SEND_REPORT, is_anonymous=True)
        if sound := self.kinds - {deviation.kind for deviation in self.deviations}:
            yield ok(f"These have the fields that we read: {', '.join(sorted(sound))}.")
        if not any("cluster" in kind for kind in self.kinds):
            yield not_checked(
                "a cluster and its parts, since this login sees none.", "Run doctor again once one is built."
            )


def _has(route: str, *, hosted: bool) -> bool:
    return route in (*_OF_ONE_KIND[hosted], *_OF_BOTH) or (hosted and route.startswith("control_plane/"))
