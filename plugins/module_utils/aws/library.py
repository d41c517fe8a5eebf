"""boto3 itself: whether it is there, and its models of the services."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from ..core.errors import MissingLibrary

try:
    import boto3  # noqa: F401
    import botocore.session
    from botocore.loaders import create_loader
except ImportError:
    HAS_BOTO3 = False
else:
    HAS_BOTO3 = True


def require_boto3() -> None:
    if not HAS_BOTO3:
        raise MissingLibrary("boto3")


def core_session() -> Any:
    session = botocore.session.get_session()
    session.register_component("data_loader", _loader())
    return session


@functools.cache
def _loader() -> Any:
    """Return the model loader that all sessions share. Parsing EC2's model is the slowest part of a no-change run."""
    loader = create_loader(os.environ.get("AWS_DATA_PATH"))
    loader.file_loader._load_file = _read_model
    return loader


def _read_model(path: str, opener: Callable[[str, str], IO[bytes]]) -> Any:
    """Parse a model file, if it exists, into plain dicts. botocore's own OrderedDicts take twice the time."""
    if not Path(path).is_file():
        return None
    with opener(path, "rb") as stream:
        return json.load(stream)


def preload(*services: str) -> None:
    """Parse the services' models now, for every process forked later to share."""
    if HAS_BOTO3:
        _loader().load_data_with_path("endpoints")
        for service in services:
            _loader().load_service_model(service, "service-2", api_version=None)
