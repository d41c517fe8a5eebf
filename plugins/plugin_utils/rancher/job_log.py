"""The log of a chart's Job, kept while it runs.

Its pod restarts in place, so Kubernetes deletes it, and its log, when the Job runs out of tries.
"""

from __future__ import annotations

import contextlib

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import ServiceError
from ...module_utils.kube.client import Kube

_LINES = 20


class JobLog:
    def __init__(self, kube: Kube, name: str, namespace: str) -> None:
        self._kube, self._name, self._namespace = kube, name, namespace
        self._job: Doc | None = None
        self._text, self._restarts = "", 0

    def follow(self, job: Doc) -> None:
        """Keep the log of the Job's last failed try, if there is a new one."""
        if dig(job, "metadata.uid") != dig(self._job, "metadata.uid"):
            self._job, self._text, self._restarts = job, "", 0
        with contextlib.suppress(ServiceError):  # the pod may go at any moment
            pod = self._pod()
            restarts = sum(item["restartCount"] for item in dig(pod, "status.containerStatuses") or ())
            if pod is not None and restarts not in (0, self._restarts):
                self._text, self._restarts = self._read(pod, previous=True) or self._text, restarts

    def for_message(self) -> str:
        """Return what to add to a failure: the log of the last failed try, or else of the one that is running."""
        with contextlib.suppress(ServiceError):
            if not self._text and (pod := self._pod()) is not None:
                self._text = self._read(pod, previous=False)
        return f"\nThe end of the log of Job {self._namespace}/{self._name}:\n{self._text}" if self._text else ""

    def _pod(self) -> Doc | None:
        if self._job is None:
            return None
        selector = f"batch.kubernetes.io/controller-uid={self._job['metadata']['uid']}"
        pods = self._kube.items("v1", "Pod", self._namespace, selector)
        return max(pods, key=lambda pod: pod["metadata"]["creationTimestamp"], default=None)

    def _read(self, pod: Doc, *, previous: bool) -> str:
        return self._kube.log(pod["metadata"]["name"], self._namespace, _LINES, previous=previous)
