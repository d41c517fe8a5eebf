"""A JSON secret of the cluster's, in Secrets Manager."""

from __future__ import annotations

import json
from collections.abc import Callable

from ...module_utils.aws.secret import Secret
from ...module_utils.core.documents import Doc
from ...module_utils.core.errors import Failure, Postponed, ServiceError
from ...module_utils.core.fields import Deferred
from ...module_utils.core.run import Run
from .context import RancherContext

ACCESS, CERTIFICATE, CREDENTIALS = "access", "certificate", "credentials"

_DESCRIPTIONS = {
    ACCESS: "RKE2's join token and kubeconfig",
    CERTIFICATE: "Rancher's ACME certificate and account key",
    CREDENTIALS: "Rancher's admin password and API token",
}
_SECRET_KEYS = ("token", "kubeconfig", "password", "next_password", "key", "account_key")


class Unreadable(Failure):
    """The caller may not read the secret's value, as with AWS's read-only policies."""


class Store:
    def __init__(self, context: RancherContext, purpose: str) -> None:
        self.context, self.purpose = context, purpose
        self.name = f"{context.owner.cluster}-{purpose}"

    def read(self) -> Doc:
        """Return the secret's content, which is empty if there is no secret."""
        secret = self.secret()
        live = secret.read()
        if live is None:
            return {}
        if not secret.owns(live):
            raise Failure(f"{secret} exists and was not made for this cluster. Set `project_name`, or remove it.")
        if not live["active"]:
            raise Failure(f"{secret} is scheduled for deletion. Restore it, or delete it without recovery.")
        try:
            return self._mask_secrets(dict(json.loads(secret.text(live["version"]))))
        except (ValueError, TypeError):
            raise Failure(f"{secret} does not hold a JSON object. Restore its previous version.") from None
        except ServiceError as error:
            if error.denied:
                raise Unreadable(f"these credentials may not read {secret}") from None
            raise

    def read_or_postpone(self) -> Doc:
        try:
            return self.read()
        except Unreadable as denied:
            raise Postponed(str(denied)) from None

    def write(self, content: Callable[[], Doc], run: Run | None = None) -> None:
        """Create or update the secret. `content` is called only in a real run, and only once."""
        made: list[str] = []

        def text() -> str:
            if not made:
                made.append(json.dumps(self._mask_secrets(content())))
            return made[0]

        wanted = {"description": _DESCRIPTIONS[self.purpose], "content": Deferred("", text), "revision": "new"}
        (run or self.context.run).ensure(self.secret(wanted))

    def save(self, content: Doc) -> None:
        """Write as a part of another change, which the plan already lists."""
        self.write(lambda: content, Run(planning=False, guard=self.context.run.guard))

    def secret(self, wanted: Doc | None = None) -> Secret:
        return Secret(self.context.owner, self.name, self.purpose, wanted)

    def _mask_secrets(self, content: Doc) -> Doc:
        self.context.secrets.update(str(content[key]) for key in _SECRET_KEYS if content.get(key))
        return content
