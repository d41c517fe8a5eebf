"""AWS as moto plays it, behind rules that add the refusals and delays which moto leaves out."""

from sandbox.aws.cloud import Aws
from sandbox.aws.settings import Settings
from sandbox.aws.wire import DEFAULT_ACCOUNT, DEFAULT_REGION

__all__ = ["DEFAULT_ACCOUNT", "DEFAULT_REGION", "Aws", "Settings"]
