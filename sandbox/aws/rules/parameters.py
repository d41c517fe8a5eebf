"""Parameter Store and Secrets Manager."""

from typing import Any

from werkzeug import Response

from ..backends import AMAZON_LINUX_IMAGE
from ..call import Call, Refused
from .registry import check, rule

_AMAZON_LINUX_PARAMETER = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
_STANDARD_BYTES = 4096
_ADVANCED_BYTES = 8192


@check("ssm", "PutParameter")
def parameter_is_valid(call: Call) -> None:
    tier = call.params.get("Tier", "Standard")
    limit = _STANDARD_BYTES if tier == "Standard" else _ADVANCED_BYTES
    if len(call.params.get("Value", "").encode()) > limit:
        raise Refused("ValidationException", f"{tier} tier parameters support a value of at most {limit} characters.")
    if call.params.get("Tags") and call.params.get("Overwrite"):
        raise Refused("ValidationException", "Invalid request: tags and overwrite can't be used together.")


@rule("ssm", "GetParameter", "GetParameters")
def amazon_linux_image(call: Call) -> dict[str, Any] | None:
    if call.params.get("Names", [call.params.get("Name")]) != [_AMAZON_LINUX_PARAMETER]:
        return None
    parameter = {"Name": _AMAZON_LINUX_PARAMETER, "Type": "String", "Value": AMAZON_LINUX_IMAGE, "Version": 1}
    if call.action == "GetParameter":
        return {"Parameter": parameter}
    return {"Parameters": [parameter], "InvalidParameters": []}


@rule("secretsmanager", "UpdateSecretVersionStage")
def default_version_follows_its_label(call: Call) -> Response:
    """A read that names no version gets AWSCURRENT. moto goes on giving the one that had the label before."""
    answer = call.proceed()
    if call.params["VersionStage"] == "AWSCURRENT":
        secret = call.backend("secretsmanager").secrets[call.params["SecretId"]]
        secret.default_version_id = call.params["MoveToVersionId"]
    return answer


@check("secretsmanager", "CreateSecret")
def name_is_not_awaiting_deletion(call: Call) -> None:
    secret = call.backend("secretsmanager").secrets.get(call.params["Name"])
    if secret is not None and secret.is_deleted():
        reason = "You can't create this secret because a secret with this name is already scheduled for deletion."
        raise Refused("InvalidRequestException", reason)
