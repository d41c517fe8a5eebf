"""KMS: key policies, and keys that are on their way out."""

from ..call import Call, Refused
from .policies import check_policy
from .registry import check, rule


@check("kms", "CreateKey", "PutKeyPolicy")
def policy_is_valid(call: Call) -> None:
    if "Policy" in call.params:
        check_policy(call, call.params["Policy"], "MalformedPolicyDocumentException")


@check(
    "kms",
    *("ScheduleKeyDeletion", "EnableKey", "DisableKey", "EnableKeyRotation", "DisableKeyRotation"),
    *("Encrypt", "GenerateDataKey", "CreateGrant", "CreateAlias", "UpdateAlias", "TagResource"),
)
def key_is_not_pending_deletion(call: Call) -> None:
    name = call.params.get("KeyId") or call.params.get("TargetKeyId")
    for key in call.backend("kms").keys.values():
        if key.key_state == "PendingDeletion" and name in (key.id, key.arn, *key.aliases):
            raise Refused("KMSInvalidStateException", f"{key.arn} is pending deletion.")


@rule("kms", "GetKeyPolicy")
def policy_name_is_optional(call: Call) -> dict[str, str] | None:
    if "PolicyName" in call.params:
        return None
    for key in call.backend("kms").keys.values():
        if call.params["KeyId"] in (key.id, key.arn):
            return {"Policy": key.policy, "PolicyName": "default"}
    return None
