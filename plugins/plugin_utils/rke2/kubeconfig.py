"""The cluster's kubeconfig: kept in Secrets Manager, with a copy on this machine."""

from __future__ import annotations

import stat
from datetime import date
from pathlib import Path

from ansible.module_utils.common.yaml import yaml_dump, yaml_load

from ...module_utils.core.documents import Doc
from ...module_utils.core.errors import Failure
from ...module_utils.core.files import write_private
from ...module_utils.core.impacts import Impacts
from ...module_utils.core.problems import Problem, invalid
from ...module_utils.core.resource import Resource
from ...module_utils.kube.access import Access
from ...module_utils.kube.client import Kube
from .balancer import API_PORT
from .context import RancherContext, RancherOptions
from .store import ACCESS, Store, Unreadable


def api_url(options: RancherOptions) -> str:
    return f"https://{options['fqdn']}:{API_PORT}"


def with_public_server(text: str, options: RancherOptions) -> str:
    """Return a node's own kubeconfig, pointed at the load balancer."""
    config = _parsed(text)
    for cluster in config["clusters"]:
        cluster["cluster"]["server"] = api_url(options)
    return str(yaml_dump(config, default_flow_style=False))


def current(context: RancherContext) -> str:
    """Return the stored kubeconfig, which is empty until a node serves the API.

    A caller who may not read the secret gets the local copy.
    """

    def find() -> str:
        try:
            return str(Store(context, ACCESS).read().get("kubeconfig", ""))
        except Unreadable:
            copy = LocalCopy(context.options)
            if (live := copy.read()) is None or not copy.owns(live):
                raise
            return str(live["text"])

    return context.cache.get("kubeconfig", find)


def connect(context: RancherContext, text: str) -> Kube:
    return Kube(Access.from_kubeconfig(_parsed(text)), context.client_settings)


def expiry(text: str) -> date:
    from cryptography import x509

    pem = Access.from_kubeconfig(_parsed(text)).certificate_pem
    return x509.load_pem_x509_certificate(pem.encode()).not_valid_after_utc.date() if pem else date.max


class LocalCopy(Resource):
    kind = "file"
    impacts = Impacts()

    def __init__(self, options: RancherOptions) -> None:
        self.path = Path(options["local_file_path"], "kubeconfig")
        self.url = api_url(options)
        super().__init__(str(self.path))

    def read(self) -> Doc | None:
        try:
            return {"text": self.path.read_text("utf-8", "replace"), "mode": stat.S_IMODE(self.path.stat().st_mode)}
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Failure(f"`local_file_path`: cannot read {self.path}: {error.strerror}.") from None

    def owns(self, live: Doc) -> bool:
        try:
            return [item["cluster"]["server"] for item in _parsed(live["text"])["clusters"]] == [self.url]
        except (Failure, KeyError, TypeError):
            return False

    def write_problems(self) -> list[Problem]:
        if (live := self.read()) is not None and not self.owns(live):
            return [invalid("local_file_path", f"{self.path} is another cluster's. Give each cluster its own folder.")]
        return []

    def refresh(self, text: str) -> None:
        if self.read() != {"text": text, "mode": 0o600}:
            write_private(self.path, text)

    def delete(self, live: Doc) -> None:
        self.path.unlink(missing_ok=True)


def _parsed(text: str) -> Doc:
    try:
        return dict(yaml_load(text))
    except Exception:  # PyYAML's messages quote the text, which holds a key
        raise Failure("The kubeconfig is not valid YAML.") from None
