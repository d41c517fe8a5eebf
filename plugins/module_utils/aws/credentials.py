"""Where the AWS credentials come from."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import Any

from ..core.client_settings import ClientSettings
from ..core.documents import Doc, Options
from ..core.errors import Failure
from .hooks import trace_requests
from .library import core_session, require_boto3

with contextlib.suppress(ImportError):  # `open_session` reports it
    import boto3
    from botocore import exceptions
    from botocore.credentials import AssumeRoleCredentialFetcher, DeferredRefreshableCredentials


def endpoint(options: Options) -> Doc:
    """Return the arguments that say where a client connects, and whom it trusts."""
    url = options.get("endpoint_url") or os.environ.get("AWS_URL")
    return {"endpoint_url": url, "verify": options.get("aws_ca_bundle")}


def open_session(options: Options, region: str | None) -> Any:
    require_boto3()
    try:
        return _open(options, region)
    except exceptions.BotoCoreError as error:
        raise Failure(f"`aws_profile`: {error}.") from None


def _open(options: Options, region: str | None) -> Any:
    core, settings = core_session(), ClientSettings.of(options)
    trace_requests(core, settings)
    session = boto3.Session(
        botocore_session=core,
        region_name=region,
        profile_name=options.get("aws_profile"),
        aws_access_key_id=options.get("access_key"),
        aws_secret_access_key=options.get("secret_key"),
        aws_session_token=options.get("session_token"),
    )
    core.get_scoped_config()  # raises for an unknown profile, which the first call would take for an outage
    if not options.get("aws_assume_role_arn") or (source := session.get_credentials()) is None:
        return session
    fetcher = AssumeRoleCredentialFetcher(
        functools.partial(core.create_client, region_name=session.region_name, **endpoint(options)),
        source,
        options["aws_assume_role_arn"],
        extra_args={"RoleSessionName": "rosette"},
    )
    assumed = core_session()
    trace_requests(assumed, settings)
    # botocore has no public way to hand a session credentials that renew, and an install can outlast the hour.
    assumed._credentials = DeferredRefreshableCredentials(fetcher.fetch_credentials, "assume-role")
    return boto3.Session(
        botocore_session=assumed, region_name=session.region_name, profile_name=options.get("aws_profile")
    )
