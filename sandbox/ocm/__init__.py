"""A strict, stateful stand-in for Red Hat's OpenShift Cluster Manager (OCM) and its token service."""

from sandbox.ocm.service import Ocm
from sandbox.ocm.settings import Settings
from sandbox.ocm.tokens import CLIENT_ID, CLIENT_SECRET, TOKEN_PATH

__all__ = ["CLIENT_ID", "CLIENT_SECRET", "TOKEN_PATH", "Ocm", "Settings"]
