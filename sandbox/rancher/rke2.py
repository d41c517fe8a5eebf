"""RKE2, as far as an installer can see it: its configuration, its token, etcd's members and the Nodes."""

import base64
import secrets
import threading
from dataclasses import dataclass, field
from typing import Any

import yaml

from ..kube.admin import Admin, Doc
from ..kube.pki import Authority
from .host import Answer, CannotStart, Host

NODES = "/api/v1/nodes"
CONFIG, KUBECONFIG = "/etc/rancher/rke2/config.yaml", "/etc/rancher/rke2/rke2.yaml"
TOKEN = "/var/lib/rancher/rke2/server/token"

_AGENT_KEYS = {"server", "token", "node-name", "node-ip", "node-external-ip", "node-label", "node-taint", "selinux"}
_SERVER_KEYS = _AGENT_KEYS | {"advertise-address", "tls-san", "cni"}
_SERVER_KEYS |= {f"disable-{part}" for part in ("etcd", "apiserver", "controller-manager", "scheduler")}
_ETCD = "etcd.rke2.cattle.io/"


@dataclass
class Process:
    host: Host
    config: Doc
    server: bool
    version: str
    up: bool = True

    @property
    def name(self) -> str:
        return str(self.config["node-name"])

    @property
    def etcd(self) -> bool:
        return self.server and not self.config.get("disable-etcd")

    @property
    def api(self) -> bool:
        return self.server and not self.config.get("disable-apiserver")

    @property
    def ingress(self) -> bool:
        return not self.config.get("node-taint")


@dataclass
class Cluster:
    """The one cluster that the sandbox can hold. `events` is the history, as (what, node name)."""

    admin: Admin
    lock: threading.RLock
    authority: Authority = field(default_factory=Authority)
    processes: dict[str, Process] = field(default_factory=dict)  # by instance
    members: set[str] = field(default_factory=set)  # of etcd, by node name
    events: list[tuple[str, str]] = field(default_factory=list)
    token: str = ""
    cni: str = ""
    certificate_days: int = 365
    failing: set[str] = field(default_factory=set)  # starts of node names on which RKE2 cannot start
    _reported: dict[str, Any] = field(default_factory=dict)

    def running(self) -> list[Process]:
        return [process for process in self.processes.values() if process.up]

    def has_quorum(self) -> bool:
        return 2 * sum(process.name in self.members for process in self.running()) > len(self.members)

    def start(self, host: Host, part: str, version: str) -> None:
        process = Process(host, yaml.safe_load(host.jail.read(CONFIG)) or {}, part == "server", version)
        self._check(process)
        known = self.processes.get(host.id)
        if known is not None and process.etcd and process.name in self.members:
            event = "restart" if known.version == version else "upgrade"  # `server` no longer matters
        elif "server" in process.config:
            self._admit(process)
            event = "join" if known is None else "restart" if known.version == version else "upgrade"
        else:
            self._found(process)
            event = "found"
        self.processes[host.id] = process
        if process.etcd:
            self.members.add(process.name)
        if process.server:
            host.jail.write(TOKEN, f"{self.token}\n", 0o600)
            host.jail.write(KUBECONFIG, self._kubeconfig(), 0o600)
        self.events.append((event, process.name))
        self.report()

    def stop(self, host: Host) -> None:
        if (process := self.processes.get(host.id)) is None or not process.up:
            return
        process.up = False
        self.events.append(("stop", process.name))
        if len(self.members) > 1 and process.name in self.members and not self.has_quorum():
            self.events.append(("quorum lost", process.name))
        self.report()

    def command(self, host: Host, arguments: list[str]) -> Answer:
        process = self.processes.get(host.id)
        if arguments[:2] != ["etcd-snapshot", "save"] or process is None or not (process.up and process.etcd):
            return 1, "etcd is not running here"
        self.events.append(("snapshot", process.name))
        return 0, ""

    def report(self) -> None:
        """The kubelets' part: nothing registers until a node serves the API."""
        if not any(process.api for process in self.processes.values()):
            return
        for process in self.processes.values():
            state = (process.up, process.version)
            is_new = process.name not in self._reported
            if self._reported.get(process.name) == state or (is_new and not process.up):
                continue
            if is_new:
                self.admin.apply(NODES, _node(process))
            ready = {"type": "Ready", "status": "True" if process.up else "Unknown", "message": "kubelet's status"}
            status = {"conditions": [ready], "nodeInfo": {"kubeletVersion": process.version}}
            self.admin.patch(f"{NODES}/{process.name}/status", {"status": status})
            self._reported[process.name] = state

    def reconcile(self) -> None:
        """etcd's member controller."""
        nodes = {node["metadata"]["name"]: node["metadata"] for node in self.admin.items(NODES)}
        for name in self._reported.keys() - nodes.keys():
            del self._reported[name]
            self.members.discard(name)
            self.events.append(("delete", name))
        for name in self.members & nodes.keys():
            if nodes[name].get("annotations", {}).get(_ETCD + "remove") == "true":
                self.members.remove(name)
                self.events.append(("leave etcd", name))
                self.admin.patch(f"{NODES}/{name}", {"metadata": {"annotations": {_ETCD + "removed-node-name": name}}})

    def _check(self, process: Process) -> None:
        """Stricter than RKE2, which would start, and leave a cluster that does not work."""
        host, config = process.host, process.config
        faults = {
            "the configuration has unknown keys": config.keys() - (_SERVER_KEYS if process.server else _AGENT_KEYS),
            "node-name or node-ip is wrong": "node-name" not in config or config.get("node-ip") != host.address,
            "others can read the token": config and host.jail.path(CONFIG).stat().st_mode & 0o077,
            "IP forwarding is off": not host.forwarding,
            "nm-cloud-setup's routing rules are in place": host.misrouted,
            "firewalld is running": "firewalld.service" in host.units and host.units["firewalld.service"].enabled,
            "the sandbox was told to fail here": str(config.get("node-name")).startswith(tuple(self.failing)),
        }
        if found := [text for text, present in faults.items() if present]:
            raise CannotStart("; ".join(found))

    def _found(self, process: Process) -> None:
        if not process.etcd:
            raise CannotStart("--server is required")
        if self.token:
            raise CannotStart("this would found a second cluster, and the sandbox holds only one")
        self.token = f"K10{secrets.token_hex(32)}::server:{process.config.get('token') or secrets.token_hex(16)}"
        self.cni = process.config.get("cni", "canal")

    def _admit(self, process: Process) -> None:
        config, others = process.config, [other for other in self.running() if other.host is not process.host]
        if not any(other.server and config["server"] == f"https://{other.host.address}:9345" for other in others):
            raise CannotStart(f"failed to get CA certs from {config['server']}")
        if config.get("token") not in (self.token, self.token.rpartition(":")[2]):
            raise CannotStart("not authorized")
        if process.server and config.get("cni", "canal") != self.cni:
            raise CannotStart("this server would deploy a second CNI")
        if not process.api and not any(other.api for other in others):
            raise CannotStart("waiting for an API server")
        if process.etcd and self.members - {other.name for other in others}:
            raise CannotStart("etcdserver: unhealthy cluster")

    def _kubeconfig(self) -> str:
        def encoded(text: str) -> str:
            return base64.b64encode(text.encode()).decode()

        pair = self.authority.issue("system:admin", "system:masters", days=self.certificate_days)
        cluster = {"server": "https://127.0.0.1:6443", "certificate-authority-data": encoded(self.authority.pem)}
        user = {"client-certificate-data": encoded(pair.certificate), "client-key-data": encoded(pair.key)}
        parts = {"cluster": cluster, "user": user, "context": {"cluster": "default", "user": "default"}}
        named = {f"{kind}s": [{"name": "default", kind: content}] for kind, content in parts.items()}
        return yaml.safe_dump({"apiVersion": "v1", "kind": "Config", "current-context": "default", **named})


def _node(process: Process) -> Doc:
    labels = dict(label.split("=") for label in process.config.get("node-label", ()))
    taints = [
        dict(zip(("key", "value", "effect"), taint.replace("=", ":").split(":"), strict=True))
        for taint in process.config.get("node-taint", ())
    ]
    metadata = {"name": process.name, "labels": labels}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": {"taints": taints}}
