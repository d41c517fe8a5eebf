"""The control plane's logs: where they go, and the forwarders that send them."""

from __future__ import annotations

import dataclasses

from ...aws.log_group import RETENTION_DAYS
from ...core.limits import between, matches, must
from ..option import HCP, Option, Repeats, Switch, Table, strings

FORWARDING = Switch("enable_control_plane_log_forwarding")
TO_CLOUDWATCH = Switch("control_plane_log_cloudwatch_enabled")

_GIVEN = dataclasses.replace(FORWARDING, must_be_given=True)
_TO_S3 = Switch("control_plane_log_s3_enabled", (True, None))
_GROUPS = "in any letter case: api, authentication, autoscaling, controller manager, scheduler."
_ANY_CASE = Repeats(lambda group: group.lower().replace("_", " "))
_APPLICATIONS = strings("Applications to add to those groups.")
_BUCKET_PREFIX = Option("str", "A prefix for the keys in S3.", clearable=True)

# The names and the days are those that S3's CreateBucket and CloudWatch's CreateLogGroup and PutRetentionPolicy take.
LOG_DESTINATIONS = Table(
    "LogDestinations",
    control_plane_log_principal_arn=Option(
        "str",
        "The role of Red Hat's log service. That of commercial production if not given.",
        limits=(matches(r"arn:aws[\w-]*:iam::\d{12}:\S+|\d{12}", "an IAM ARN or an account id"),),
        needs=(FORWARDING,),
    ),
    control_plane_log_s3_enabled=Option("bool", "Forward to S3. True if not given.", needs=(_GIVEN,)),
    control_plane_log_s3_bucket_name=Option(
        "str",
        "The bucket, which is borrowed if it exists. Derived if not given.",
        limits=(matches(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]", "an S3 bucket's name"),),
        needs=(_GIVEN, _TO_S3),
    ),
    control_plane_log_s3_retention_days=Option(
        "int",
        "Days to keep logs in a bucket of ours. 0, or null in an inventory, keeps them for ever. "
        "30 at creation if not given.",
        limits=(between(0),),
        needs=(FORWARDING, _TO_S3),
    ),
    control_plane_log_s3_versioning=Option(
        "bool",
        "Keep old versions of the logs in a bucket of ours, each for the retention's days once more. False suspends "
        "that, and deletes nothing.",
        needs=(FORWARDING, _TO_S3),
    ),
    control_plane_log_cloudwatch_enabled=Option("bool", "Forward to CloudWatch.", needs=(_GIVEN,)),
    control_plane_log_cloudwatch_log_group_name=Option(
        "str",
        "The log group, which is borrowed if it exists. CLUSTER-control-plane-logs if not given.",
        limits=(matches(r"[\w./#-]{1,512}", "letters, digits and _./#-"),),
        needs=(FORWARDING, TO_CLOUDWATCH),
    ),
    control_plane_log_cloudwatch_retention_days=Option(
        "int",
        "Days to keep logs in a log group of ours. 0 keeps them for ever. 30 at creation if not given.",
        limits=(must(RETENTION_DAYS.__contains__, f"CloudWatch takes only {', '.join(map(str, RETENTION_DAYS))}."),),
        needs=(FORWARDING, TO_CLOUDWATCH),
    ),
).in_inventory()

LOG_FORWARDING = Table(
    "LogForwarding",
    enable_control_plane_log_forwarding=Option(
        "bool", "Forward the control plane's logs. False removes the forwarders and keeps the logs.", only=HCP
    ),
    control_plane_log_s3_groups=strings(
        f"Log groups for S3, {_GROUPS}", default=["api"], repeats=_ANY_CASE, needs=(FORWARDING, _TO_S3)
    ),
    control_plane_log_s3_applications=_APPLICATIONS.but(default=[], needs=(FORWARDING, _TO_S3)),
    control_plane_log_s3_bucket_prefix=_BUCKET_PREFIX.but(needs=(FORWARDING, _TO_S3)),
    control_plane_log_cloudwatch_groups=strings(
        f"Log groups for CloudWatch, {_GROUPS}", default=["api"], repeats=_ANY_CASE, needs=(FORWARDING, TO_CLOUDWATCH)
    ),
    control_plane_log_cloudwatch_applications=_APPLICATIONS.but(default=[], needs=(FORWARDING, TO_CLOUDWATCH)),
).in_inventory()

FORWARDER = Table(
    "Forwarder",
    destination=Option("str", "Which of the two forwarders.", choices=("s3", "cloudwatch"), required=True),
    groups=strings(f"Log groups, {_GROUPS} A forwarder needs a group or an application.", repeats=_ANY_CASE),
    applications=_APPLICATIONS,
    bucket_name=Option("str", "The bucket. A new forwarder to S3 needs it."),
    bucket_prefix=_BUCKET_PREFIX,
    log_group_name=Option("str", "The log group. A new forwarder to CloudWatch needs it."),
    role_arn=Option("str", "The role that Red Hat's log service assumes. A new forwarder to CloudWatch needs it."),
)
