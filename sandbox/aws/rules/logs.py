"""Log groups and flow logs."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from werkzeug import Response

from ..call import Call, Refused
from .registry import check, rule

_RETENTION_DAYS = (
    *(1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545),
    *(731, 1096, 1827, 2192, 2557, 2922, 3288, 3653),
)


@check("logs", "PutRetentionPolicy")
def retention_is_offered(call: Call) -> None:
    if call.params["retentionInDays"] not in _RETENTION_DAYS:
        raise Refused("InvalidParameterException", f"Invalid retention value. Valid values are: {_RETENTION_DAYS}")


@rule("logs", "AssociateKmsKey", "DisassociateKmsKey")
def set_key(call: Call) -> dict[str, Any]:
    group = call.backend("logs").groups.get(call.params.get("logGroupName"))
    if group is None:
        raise Refused("ResourceNotFoundException", "The specified log group does not exist.")
    group.kms_key_id = call.params.get("kmsKeyId")
    return {}


@check("ec2", "CreateFlowLogs")
def s3_delivery_takes_no_role(call: Call) -> None:
    if call.params.get("LogDestinationType") == "s3" and call.params.get("DeliverLogsPermissionArn"):
        raise Refused("InvalidParameter", "DeliverLogsPermissionArn is not applicable for s3 delivery")


@rule("ec2", "CreateFlowLogs")
def destination_may_have_a_folder(call: Call) -> Response | None:
    """EC2's API model allows a subfolder after the bucket's ARN. moto takes all of that for the bucket's name."""
    bucket, slash, _ = (destination := call.params.get("LogDestination", "")).partition("/")
    if not slash or call.params.get("LogDestinationType") != "s3":
        return None
    form = dict(parse_qsl(call.message.http.get_data(as_text=True), keep_blank_values=True))
    call.replace_body(urlencode({**form, "LogDestination": bucket}).encode())
    before = set(call.ec2.flow_logs)
    response = call.proceed()
    for name in call.ec2.flow_logs.keys() - before:
        call.ec2.flow_logs[name].log_destination = destination
    return response
