"""The kubelet's part in a Job whose container always fails. Kubernetes's own controller does the rest."""

from collections import Counter

from ..kube.admin import Admin, ApiError, Doc
from ..kube.crds import Kind

POD = Kind("v1", "Pod", "pods")

_STEPS_BETWEEN_RESTARTS = 4


class FailingJobs:
    def __init__(self, admin: Admin, namespace: str) -> None:
        self._admin, self._namespace = admin, namespace
        self._steps: Counter[str] = Counter()

    def step(self, job: Doc) -> bool:
        """Whether the Job is still trying."""
        if any(item["type"] == "Failed" for item in job["status"].get("conditions", ())):
            return False
        selector = f"labelSelector=batch.kubernetes.io/controller-uid={job['metadata']['uid']}"
        for pod in self._admin.items(f"{POD.path(self._namespace)}?{selector}"):
            self._steps[name := pod["metadata"]["name"]] += 1
            restarts, rest = divmod(self._steps[name], _STEPS_BETWEEN_RESTARTS)
            if not rest:
                self._crash(name, restarts)
        return True

    def log(self, path: str) -> str | None:
        """None once the pod is gone."""
        return (
            "Error: the sandbox was told to fail this chart\n" if self._admin.get(path.removesuffix("/log")) else None
        )

    def _crash(self, name: str, restarts: int) -> None:
        container = {
            "name": "main",
            "image": "stand-in",
            "imageID": "",
            "ready": False,
            "restartCount": restarts,
            "state": {"waiting": {"reason": "CrashLoopBackOff"}},
            "lastState": {"terminated": {"exitCode": 1}},
        }
        path = POD.path(self._namespace, name)
        try:
            self._admin.patch(f"{path}/status", {"status": {"phase": "Running", "containerStatuses": [container]}})
        except ApiError:
            if self._admin.get(path):  # or else the controller has just deleted it
                raise
