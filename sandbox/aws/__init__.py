"""AWS as moto plays it, behind rules that add the refusals and delays which moto leaves out."""

from .cloud import Aws
from .settings import Settings
from .wire import DEFAULT_ACCOUNT, DEFAULT_REGION

__all__ = ["DEFAULT_ACCOUNT", "DEFAULT_REGION", "Aws", "Settings"]
