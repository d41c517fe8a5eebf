"""An instance's operating system: stand-ins for systemd, sysctl and the package managers."""

import base64
import json
import re
import socketserver
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import yaml

from . import releases
from .disk import LvmDisk
from .jail import STAND_INS, Jail

Answer = tuple[int, str]

_HARMLESS = ("cloud-init", "iptables", "ip", "selinuxenabled")
_RPM = re.compile(r"rke2-(server|agent)-((\d+\.\d+)\.\d+)~(rke2r\d+)")


class CannotStart(Exception):
    """RKE2 would log this and exit, to be started again by systemd for ever."""


class Rke2(Protocol):
    lock: threading.RLock

    def start(self, host: "Host", part: str, version: str) -> None: ...
    def stop(self, host: "Host") -> None: ...
    def command(self, host: "Host", arguments: list[str]) -> Answer: ...


@dataclass
class Unit:
    enabled: bool = False
    state: str = "inactive"
    journal: str = ""
    command: str = ""  # as of the last daemon-reload


class Host:
    def __init__(self, folder: Path, instance: Any, image: str, own_key: str, rke2: Rke2) -> None:
        self.id, self.address, self.rke2 = instance.id, instance.private_ip, rke2
        self.transactional = "micro" in image or "manager" in image
        suse, ubuntu = image.startswith("suse"), image.startswith("ubuntu")
        # The hardened images' sshd admits only their own account (terraform-aws-server, initial.sh).
        user, keys = ("ec2-user", []) if image.startswith("CIS") else _login(instance)
        self.disk = LvmDisk(instance.block_device_mapping["/dev/sda1"].size) if "-LVM-" in image else None
        self.jail = Jail(folder / self.id, self.id, user, [*keys, own_key], usr_local_apart=suse)
        self.boots = 1
        self.forwarding = False
        self._unregistered = image.startswith("suse-sles")
        self.misrouted = not (suse or ubuntu)  # by nm-cloud-setup, until a boot without it
        names = () if ubuntu else ("NetworkManager.service",) if suse else _RED_HAT_UNITS
        self.units = {name: Unit(True, "active") for name in names}
        self._next_snapshot: list[Callable[[], None]] = []
        self._programs: dict[str, Callable[[list[str]], Answer]] = {
            "systemctl": self._systemctl,
            "journalctl": lambda arguments: (0, self.units.get(arguments[-1], Unit()).journal),
            "sysctl": self._sysctl,
            "zypper" if suse else "apt-get" if ubuntu else "dnf": self._packages,
            **({"transactional-update": self._transaction} if self.transactional else {}),
            **(self.disk.programs() if self.disk else {}),
        }
        for name in self._programs:
            self.jail.add_stand_in(name)
        for name in _HARMLESS:
            self.jail.write(f"{STAND_INS}/{name}", "#!/bin/sh\nexit 1\n", 0o755)
        self._server = self._listen()

    def close(self) -> None:
        self.jail.hang_up()
        self._server.shutdown()
        self._server.server_close()

    def run(self, name: str, arguments: list[str], *, root: bool = True) -> Answer:
        if not root:
            return 1, f"{name}: Permission denied"
        with self.rke2.lock:
            return self.rke2.command(self, arguments) if name == "rke2" else self._programs[name](arguments)

    def boot(self) -> None:
        self.boots += 1
        self.misrouted = self.units.get("nm-cloud-setup.service", Unit()).enabled
        while self._next_snapshot:
            self._next_snapshot.pop(0)()
        self._reload()
        for name, unit in self.units.items():
            self._stop(name)
            if unit.enabled:
                self._start(name)

    def _listen(self) -> socketserver.UnixStreamServer:
        host = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self) -> None:
                request = json.loads(self.rfile.readline())
                answer = host.run(request["argv"][0], request["argv"][1:], root=request["root"])
                self.wfile.write(json.dumps(answer).encode() + b"\n")

        server = socketserver.UnixStreamServer(str(self.jail.path("/run/sandbox")), Handler)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        return server

    def _systemctl(self, arguments: list[str]) -> Answer:
        verb, *names = (word for word in arguments if not word.startswith("-"))
        if verb == "daemon-reload":
            self._reload()
        elif verb == "reboot":
            self.boot()
        elif not names:
            return 0, f"UserspaceTimestamp=boot {self.boots}"
        elif (unit := self.units.get(names[0])) is None:
            return (0, "LoadState=not-found\nActiveState=inactive") if verb == "show" else (1, "Unit not found.")
        elif verb == "show":
            return 0, f"LoadState=loaded\nActiveState={unit.state}"
        elif verb == "is-enabled":
            return (0, "enabled") if unit.enabled else (2, "disabled")
        elif verb == "is-active":
            return 0 if unit.state == "active" else 3, "" if "--quiet" in arguments else unit.state
        elif verb in ("enable", "disable"):
            unit.enabled = verb == "enable"
        elif verb == "stop":
            self._stop(names[0])
        elif verb == "start":
            self._start(names[0])
            if unit.state != "active" and "--no-block" not in arguments:
                return 1, "A real systemctl would wait here for ever."
        elif verb != "reload":
            return 1, f"The sandbox has no systemctl {verb}."
        return 0, ""

    def _reload(self) -> None:
        """systemd starts before a separate /usr/local is mounted, and so does not see the units there."""
        folders = ["/etc/systemd/system", *([] if self.jail.usr_local_apart else ["/usr/local/lib/systemd/system"])]
        for folder in reversed(folders):
            for path in self.jail.path(folder).glob("rke2-*.service"):
                command = re.findall(r"^ExecStart=(.*)", path.read_text(), re.MULTILINE)[0]
                self.units.setdefault(path.name, Unit()).command = command

    def _start(self, name: str) -> None:
        unit = self.units[name]
        try:
            if unit.command and unit.state != "active":
                path, part = unit.command.split()
                if not (version := re.search(r"rke2 version (\S+)", self.jail.read(path))):
                    raise CannotStart(f"Failed to locate executable {path}")
                self.rke2.start(self, part, version[1])
            unit.state = "active"
        except CannotStart as reason:
            unit.state, unit.journal = "activating", f'level=fatal msg="{reason}"'

    def _stop(self, name: str) -> None:
        unit = self.units[name]
        if unit.command and unit.state == "active":
            self.rke2.stop(self)
        unit.state = "inactive"

    def _sysctl(self, arguments: list[str]) -> Answer:
        self.forwarding |= "net.ipv4.conf.all.forwarding = 1" in self.jail.read(arguments[-1])
        return 0, ""

    def _transaction(self, arguments: list[str]) -> Answer:
        if "--continue" not in arguments:
            self._next_snapshot.clear()
        return self._packages(arguments, self._next_snapshot.append)

    def _packages(self, arguments: list[str], later: Callable[[Callable[[], None]], None] | None = None) -> Answer:
        if self.transactional and later is None:
            return 1, "This is a transactional system. Use transactional-update."
        repositories = "".join(self.jail.read(f"/etc/{folder}/rancher-rke2.repo") for folder in _REPOSITORY_FOLDERS)
        for package in filter(None, map(_RPM.fullmatch, arguments)):
            part, number, series, revision = package.groups()
            if f"/rke2/stable/{series}/" not in repositories or "/rke2/stable/common/" not in repositories:
                return 1, f"No match for argument: {package[0]}"
            if self._unregistered:  # rke2-selinux.spec
                return 1, "nothing provides 'container-selinux' needed by the to be installed rke2-selinux"

            def unpack(part: str = part, version: str = f"v{number}+{revision}") -> None:
                # /usr/bin is this machine's own.
                self.jail.write(f"{STAND_INS}/rke2", releases.program(version), 0o755)
                self.jail.write(f"/etc/systemd/system/rke2-{part}.service", releases.unit(part, f"{STAND_INS}/rke2"))

            unpack() if later is None else later(unpack)
        return 0, ""


_RED_HAT_UNITS = ("NetworkManager.service", "firewalld.service", "nm-cloud-setup.service", "nm-cloud-setup.timer")
_REPOSITORY_FOLDERS = ("yum.repos.d", "zypp/repos.d")


def _login(instance: Any) -> tuple[str, list[str]]:
    """The account with passwordless sudo that the user data asks cloud-init for, or else the image's own."""
    text = base64.b64decode(str(instance.user_data or "")).decode()
    users = yaml.safe_load(text).get("users", ()) if text.startswith("#cloud-config\n") else ()
    for user in users:
        if isinstance(user, dict) and "NOPASSWD" in user.get("sudo", "") and user.get("ssh_authorized_keys"):
            return user["name"], user["ssh_authorized_keys"]
    return "ec2-user", []
