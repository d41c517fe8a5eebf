"""A strict, stateful stand-in for Red Hat's OpenShift Cluster Manager (OCM) and its token service."""

from .service import Ocm
from .settings import Settings
from .tokens import CLIENT_ID, CLIENT_SECRET, TOKEN_PATH

__all__ = ["CLIENT_ID", "CLIENT_SECRET", "TOKEN_PATH", "Ocm", "Settings"]
