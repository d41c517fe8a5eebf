"""The roles, OIDC config and keys of a new cluster."""

from tests.support.rejections.case import CLI_CREATE, CLI_E2E, HCP, NEW_CLASSIC, NEW_HCP, RHCS_CREATE, Case, sent
from tests.support.runner import ACCOUNT

_ROLES = "rosa CLI, cmd/create/accountroles/cmd.go"
_TRUST = "ocm-common, pkg/aws/ststrust/validate.go"
_IAM = f"arn:aws:iam::{ACCOUNT}"
_KEY = "arn:aws:kms:{}:123456789012:key/00000000-0000-4000-8000-000000000001"
_PATHS = {
    "installer": "role_arn",
    "support": "support_role_arn",
    "worker": "instance_iam_roles.worker_role_arn",
    "controlplane": "instance_iam_roles.master_role_arn",
}


def _lent(prefix, kind, **options):
    return lambda stage: stage.once(prefix, lambda: stage.lender.account_roles(prefix, **options))[kind]


def _stripped(stage):
    arn, iam = stage.lender.account_roles("bare")["worker"], stage.box.client("iam")
    name = arn.rpartition("/")[2]
    for policy in iam.list_attached_role_policies(RoleName=name)["AttachedPolicies"]:
        iam.detach_role_policy(RoleName=name, PolicyArn=policy["PolicyArn"])
    return arn


def _disabled_key(stage):
    arn = stage.lender.key()
    stage.box.client("kms").disable_key(KeyId=arn)
    return arn


def _operators_elsewhere(stage):
    issuer = stage.lender.oidc()
    stage.lender.operator_roles("far", issuer, iam_path="/far/")
    return issuer["oidc_config_id"]


def _old_operators(stage):
    issuer = stage.lender.oidc("aged")
    stage.lender.operator_roles("aged", issuer, hosted=False, openshift_version="4.19.0")
    return issuer["oidc_config_id"]


def _role(title, source, kind, arn, reason, on=NEW_HCP, **more):
    return sent(
        title, source, on, f"{kind}_role_arn", arn, f"aws.sts.{_PATHS[kind]}", reason, step="account_roles", **more
    )


def _key(title, variable, arn, reason):
    path = "aws.kms_key_arn" if variable == "kms_key_arn" else "aws.etcd_encryption.kms_key_arn"
    return sent(
        title, RHCS_CREATE, NEW_HCP, variable, arn, path, reason, body={"etcd_encryption": True}, step="kms_keys"
    )


_GUARDED = _lent("guarded", "installer", trust_policy_external_id="right", iam_path="/team/")
_WORKER, _OLD = _lent("plain", "worker"), _lent("old", "worker", hosted=False, openshift_version="4.19.0")

CASES = [
    _role("a role that is no ARN", CLI_E2E, "installer", "invalid", "role_arn"),
    _role("a role that does not exist", CLI_CREATE, "support", f"{_IAM}:role/none", "not found", says="none"),
    _role("a role that does not trust Red Hat", CLI_CREATE, "installer", _WORKER, "does not trust", says="must allow"),
    _role("a role without its managed policy", CLI_E2E, "worker", _stripped, "managed policy", says="bare-HCP-ROSA-Worker-Role"),
    _role("a Classic role of an older version", CLI_E2E, "worker", _OLD, "not compatible", NEW_CLASSIC),
    _role("an HCP role on Classic", "rosa CLI, pkg/aws/policies.go", "worker", _WORKER, "for hosted", NEW_CLASSIC),
    _role("one role twice", CLI_E2E, "controlplane", _OLD, "unique", NEW_CLASSIC, says=(_OLD, "is also"),
          beside={"worker_role_arn": _OLD}, body={f"aws.sts.{_PATHS['worker']}": _OLD}),
    _role("a role's external id left out", _TRUST, "installer", _GUARDED, "external id", says="demands an external id"),
    sent("an external id that the role does not demand", _TRUST, NEW_HCP, "trust_policy_external_id", "unasked", "aws.sts.external_id", "external id",
         says="demands none", beside={"installer_role_arn": _lent("plain", "installer")}, step="account_roles"),
    sent("an external id of one character", _TRUST, NEW_HCP, "trust_policy_external_id", "x", "aws.sts.external_id", "external_id"),
    sent("an operator prefix of 33 characters", CLI_E2E, NEW_HCP, "operator_role_prefix", "x" * 33, "aws.sts.operator_role_prefix", "prefix"),
    sent("an operator prefix with a symbol", CLI_E2E, NEW_HCP, "operator_role_prefix", "a^b", "aws.sts.operator_role_prefix", "prefix"),
    sent("an unknown OIDC config", CLI_CREATE, NEW_HCP, "oidc_config_id", "none", "aws.sts.oidc_config.id", "OIDC config", step="oidc"),
    sent("an audit role that is no ARN", CLI_E2E, NEW_HCP, "cloudwatch_audit_logging_role_arn", "invalid", "aws.audit_log.role_arn", "role_arn"),
    sent("an audit role that does not exist", "rosa CLI, tests/e2e/hcp_cluster_test.go", HCP, "cloudwatch_audit_logging_role_arn", f"{_IAM}:role/none",
         "aws.audit_log.role_arn", "not found", says="none", step="workload_roles"),
    _key("a key that is no ARN", "kms_key_arn", "anything", "kms_key_arn"),
    _key("an etcd key that is no ARN", "etcd_kms_key_arn", "anything", "kms_key_arn"),
    _key("a key of another region", "kms_key_arn", _KEY.format("us-west-2"), "not in region"),
    _key("an etcd key of another region", "etcd_kms_key_arn", _KEY.format("us-west-2"), "not in region"),
    _key("a key that does not exist", "kms_key_arn", _KEY.format("us-east-1"), "not found"),
    _key("a disabled key", "etcd_kms_key_arn", _disabled_key, "not enabled"),
    sent("an etcd key on Classic", CLI_CREATE, NEW_CLASSIC, "etcd_kms_key_arn", lambda stage: stage.lender.key(), "aws.etcd_encryption.kms_key_arn",
         "not supported", says="only", step="eligibility"),
    # OCM takes the first four, and the install never ends. The others never reach it.
    Case("operator roles off the installer's path", "rosa CLI, pkg/ocm/helpers.go", NEW_HCP,
         {"operator_role_prefix": "far", "oidc_config_id": _operators_elsewhere}, "operator_role_prefix", "role/far/far-", None, step="operator_roles"),
    Case("Classic operator policies of an older version", "rosa CLI, pkg/ocm/helpers.go", NEW_CLASSIC,
         {"operator_role_prefix": "aged", "oidc_config_id": _old_operators}, "operator_role_prefix", "is for 4.19", None, step="operator_roles"),
    Case("a path that is not the installer's", "rosa CLI, pkg/ocm/helpers.go", NEW_HCP,
         {"iam_path": "/other/", "installer_role_arn": _GUARDED, "trust_policy_external_id": "right"}, "iam_path", "/other/", None, step="account_roles"),
    Case("operator roles that trust another issuer", CLI_E2E, NEW_HCP,
         {"operator_role_prefix": lambda stage: stage.filled(_operators_elsewhere) and "far"}, "operator_role_prefix", "must allow", None, step="operator_roles"),
    Case("a path without slashes", _ROLES, NEW_HCP, {"iam_path": "team"}, "iam_path", "team", None),
    Case("an account prefix of 33 characters", _ROLES, NEW_HCP, {"account_role_prefix": "x" * 33}, "account_role_prefix", "x" * 33, None),
    Case("a Classic prefix that ends in -HCP", _ROLES, NEW_CLASSIC, {"account_role_prefix": "a-HCP"}, "account_role_prefix", "a-HCP", None),
    Case("a boundary that is no ARN", _ROLES, NEW_HCP, {"permissions_boundary": "invalid"}, "permissions_boundary", "invalid", None),
    Case("a boundary that does not exist", "rosa CLI, tests/e2e/test_rosacli_ocm_role.go", NEW_HCP, {"permissions_boundary": f"{_IAM}:policy/none"},
         "permissions_boundary", "policy/none", None, step="account_roles"),
]  # fmt: skip
