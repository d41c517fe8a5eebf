"""Network interfaces that belong to a service. Through them, its resources hold subnets and groups in use."""

from typing import Any


def hand_to_service(interface: Any, kind: str, description: str) -> None:
    interface.interface_type = kind
    interface.description = description
    interface.requester_managed = True
    interface.status = "in-use"
