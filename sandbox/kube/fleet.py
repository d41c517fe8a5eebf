"""Gives each cluster of the OCM simulator a Kubernetes API."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..front import Front
from ..ocm import Ocm
from . import binaries
from .cluster import Cluster
from .pki import Authority
from .settings import Settings


class Fleet:
    def __init__(self, ocm: Ocm, front: Front) -> None:
        self.settings = Settings()
        self._ocm, self._front = ocm, front
        self._clusters: dict[str, Cluster] = {}

    def __getitem__(self, name: str) -> Cluster:
        """The latest cluster of that name."""
        return {cluster.name: cluster for cluster in self._all()}[name]

    @contextmanager
    def running(self) -> Iterator[dict[str, str]]:
        """Serve until the block ends, and yield the variables that make a client trust the clusters."""
        binaries.directory()
        authority = Authority()
        with TemporaryDirectory(prefix="rosette-tls-") as folder:
            ca_file, pem = Path(folder) / "ca.crt", Path(folder) / "server.pem"
            ca_file.write_text(authority.pem)
            pem.write_text("".join(authority.issue()))

            def api_url(cluster_id: str, name: str) -> str:
                if cluster_id not in self._clusters:
                    cluster = Cluster(name, cluster_id, self._ocm, self.settings, self._all)
                    cluster.listen(self._front, authority, pem)
                    self._clusters[cluster_id] = cluster
                return self._clusters[cluster_id].url

            self._ocm.api_url_for = api_url
            try:
                yield {"SSL_CERT_FILE": str(ca_file)}
            finally:
                self._ocm.api_url_for = None
                self.reset()

    def reset(self) -> None:
        while self._clusters:
            self._clusters.popitem()[1].close()
        self.settings = Settings()

    def _all(self) -> list[Cluster]:
        return list(self._clusters.values())
