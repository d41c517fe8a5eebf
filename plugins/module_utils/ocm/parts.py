"""The base of a cluster's parts. They live in one of its collections, and are found by name in one list."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from ..core.documents import Doc, Options, dig
from ..core.errors import ServiceError
from ..core.parallel import Memo
from ..core.resource import Memory, Resource
from ..core.waiting import retrying
from .client import Ocm, segment
from .cluster_ref import ClusterRef

# OCM's reasons while IAM or S3 has not yet spread something new.
_AWS_LAG = re.compile(r"assume|credentials|not authorized|verif|reach|not accessible", re.IGNORECASE)
_YOUNG = timedelta(hours=2)


def aws_lag(error: ServiceError) -> float:
    """Return the minutes to retry a request that names something just made in AWS."""
    return 2 if error.status == 400 and _AWS_LAG.search(error.reason) else 0


class ClusterApi:
    def __init__(self, ocm: Ocm, cluster: ClusterRef, cache: Memo, memory: Memory | None) -> None:
        self.ocm = ocm
        self.cluster = cluster
        self.memory = memory
        self._cache = cache
        self._path = f"/clusters/{segment(cluster.id)}"

    def items(self, collection: str) -> list[Doc]:
        """List a collection of the cluster. It is read once for all who ask in this pass."""
        return self._cache.get((self._path, collection), lambda: self.fresh_items(collection))

    def fresh_items(self, collection: str) -> list[Doc]:
        return self.ocm.items(f"{self._path}/{collection}") if self.cluster.exists else []

    def find(self, path: str) -> Doc | None:
        return self.ocm.find(self._at(path)) if self.cluster.exists else None

    def post(self, path: str, body: Doc, **query: bool) -> Doc:
        return self._write(lambda: self.ocm.post(self._at(path), body, **query))

    def patch(self, path: str, body: Doc) -> Doc:
        return self._write(lambda: self.ocm.patch(self._at(path), body))

    def delete(self, path: str) -> None:
        self._write(lambda: self.ocm.delete(self._at(path)))

    def _at(self, path: str) -> str:
        return f"{self._path}/{path}" if path else self._path

    def _write(self, send: Callable[[], Doc | None]) -> Doc:
        return retrying(send, self._retry_minutes, self.ocm.progress) or {}

    def _retry_minutes(self, error: ServiceError) -> float:
        if error.status == 403 and self.cluster.created:  # OCM grants rights on a new cluster late
            return 10 if datetime.now(UTC) - datetime.fromisoformat(self.cluster.created) < _YOUNG else 0
        return 2 if error.status == 409 and "modified" in error.reason else aws_lag(error)


class Part(Resource):
    collection = ""
    name_path = "name"
    tracked = True

    def __init__(self, api: ClusterApi, name: str, options: Options | None = None) -> None:
        super().__init__(name, {field.option: dig(options, field.option) for field in self.fields})
        self.api = api
        self.memory = api.memory

    @classmethod
    def names(cls, api: ClusterApi) -> list[str]:
        return [cls.name_of(item) for item in api.items(cls.collection)]

    @classmethod
    def name_of(cls, item: Doc) -> str:
        return str(dig(item, cls.name_path))

    def remedy(self) -> str:
        return "set its state to absent, run, and declare it again"

    def read(self) -> Doc | None:
        return self._among(self.api.items(self.collection))

    def reread(self, live: Doc | None) -> Doc | None:
        return self._among(self.api.fresh_items(self.collection))

    def create(self, values: Doc) -> Doc:
        return self.api.post(self.collection, {self.name_path: self.name, **self.body(values)})

    def update(self, live: Doc, changes: Doc) -> Doc | None:
        return self.api.patch(self.path(live), self.body(changes))

    def delete(self, live: Doc) -> None:
        self.api.delete(self.path(live))

    def path(self, live: Doc) -> str:
        return f"{self.collection}/{segment(live['id'])}"

    def with_live(self, live: Doc, changes: Doc) -> Doc:
        """Add the live values to `changes`, for PATCHes that OCM checks whole. Write-only ones go only if changed."""
        hidden = {field.option for field in self.fields if field.write_only}
        has = {key: value for key, value in self.values(live).items() if value not in (None, "", [], {})}  # 0 counts
        return {**{key: value for key, value in has.items() if key not in hidden}, **changes}

    def _among(self, items: list[Doc]) -> Doc | None:
        return next((item for item in items if self.name_of(item) == self.name), None)
