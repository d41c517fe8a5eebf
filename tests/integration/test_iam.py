import base64
import json

from cryptography.hazmat.primitives.serialization import load_pem_private_key

from tests.support.runner import ACCOUNT, SMALL, destroy, quiet, refused, site
from tests.support.world import cluster, foreign_vpc, ocm

ANYTHING = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]})
EVERY_ROLE = {
    "enable_efs": True,
    "enable_cloudwatch_logging": True,
    "enable_audit_logging": True,
    "enable_cert_manager_iam": True,
    "aws_private_ca_arn": f"arn:aws:acm-pca:us-east-1:{ACCOUNT}:certificate-authority/one",
    "enable_secrets_manager_iam": True,
    "enable_control_plane_log_forwarding": True,
    "control_plane_log_cloudwatch_enabled": True,
    "create_ocm_role": True,
}


def test_a_54_character_name_works_with_every_role_a_path_boundaries_and_an_external_id(box):
    iam, name = box.client("iam"), "a" * 53 + "z"
    rosas, ours = (
        iam.create_policy(PolicyName=policy, PolicyDocument=ANYTHING)["Policy"]["Arn"] for policy in ("rosas", "ours")
    )
    before = box.snapshot()
    box.ocm.settings.require_ocm_role = True
    options = {
        **SMALL,
        **EVERY_ROLE,
        "iam_path": "/team/",
        "permissions_boundary": rosas,
        "custom_permissions_boundary": ours,
        "trust_policy_external_id": "x-1",
        "enable_cluster_admin": True,
        "create_kms_keys": True,
    }
    assert "does not exist" in refused(box, {**options, "permissions_boundary": f"{rosas}-not"}, host=name)

    arns = site(options, host=name).outputs["role_arns"]
    roles = {purpose: iam.get_role(RoleName=arn.rsplit("/", 1)[1])["Role"] for purpose, arn in arns.items()}
    assert roles["worker"]["RoleName"].endswith("-ROSA-Worker-Role")
    assert {purpose for purpose, role in roles.items() if role["Path"] != "/team/"} == {"log_distribution"}
    assert [
        roles[purpose]["PermissionsBoundary"]["PermissionsBoundaryArn"] for purpose in ("installer", "efs_csi")
    ] == [rosas, ours]
    assert {purpose for purpose, role in roles.items() if "x-1" in str(role["AssumeRolePolicyDocument"])} == {
        "installer",
        "support",
    }
    # What is no longer written stays.
    quiet(box, {**options, "iam_path": None, "trust_policy_external_id": None, "permissions_boundary": None}, host=name)

    destroy(options, host=name)
    assert box.snapshot() == before


def test_an_unmanaged_oidc_config_publishes_the_key_that_its_secret_holds(box):
    before, options, name = box.snapshot(), {**SMALL, "managed_oidc": False}, "a" * 54
    assert "takes no external id" in refused(box, {**options, "trust_policy_external_id": "x-1"})
    config = ocm(box, "GET", f"/oidc_configs/{site(options, host=name).outputs['oidc_config_id']}")
    quiet(box, options, host=name)
    bucket = config["issuer_url"].removeprefix("https://").split(".")[0]
    [published] = json.loads(box.client("s3").get_object(Bucket=bucket, Key="keys.json")["Body"].read())["keys"]
    key = load_pem_private_key(
        box.client("secretsmanager").get_secret_value(SecretId=config["secret_arn"])["SecretString"].encode(), None
    )
    assert int.from_bytes(base64.urlsafe_b64decode(published["n"] + "=="), "big") == key.public_key().public_numbers().n

    destroy(options, host=name)
    assert box.snapshot() == before


def test_shared_account_roles_are_kept_while_a_cluster_uses_them(box):
    before = box.snapshot()
    shared = {**SMALL, "account_role_prefix": "team", "hosted_control_plane": False}
    first, second = {**shared, "tags": {"owner": "one"}, "create_kms_keys": True}, {**shared, "tags": {"owner": "two"}}
    site(first, host="one")
    assert not [change for change in site(second, host="two").changes if "team-" in change]
    quiet(box, first, host="one")

    assert "IAM role team-Installer-Role, which two also uses" in destroy(first, host="one").report
    assert box.client("iam").list_role_policies(RoleName="team-Installer-Role")["PolicyNames"] == []
    quiet(box, second, host="two")
    destroy(second, host="two")
    assert box.snapshot() == before


def test_borrowed_roles_keys_and_oidc_config_are_checked_and_outlive_the_destroy(box):
    lender = site(SMALL, host="lender").outputs
    kms = box.client("kms")
    key = kms.create_key()["KeyMetadata"]["Arn"]
    borrowed = {f"{kind}_role_arn": lender["role_arns"][kind] for kind in ("installer", "support", "worker")}
    options = {
        **SMALL,
        **borrowed,
        "oidc_config_id": lender["oidc_config_id"],
        "kms_key_arn": key,
        "etcd_kms_key_arn": key,
    }
    error = refused(box, {**options, "support_role_arn": f"arn:aws:iam::{ACCOUNT}:role/missing"})
    assert "Tag it red-hat=true" in error
    assert "rosa_support_role_arn: IAM role missing does not exist" in error

    kms.tag_resource(KeyId=key, Tags=[{"TagKey": "red-hat", "TagValue": "true"}])
    before = box.snapshot()
    site(options)
    assert not [request for request in box.log.writes() if "lender" in str(request.body) and request.service == "iam"]
    assert cluster(box)["aws"]["etcd_encryption"]["kms_key_arn"] == key
    quiet(box, options)
    destroy(options)
    assert box.snapshot() == before


def test_govcloud_has_its_partition_in_every_arn_and_forces_fips_and_privacy(box):
    box.ocm.settings.fedramp = True
    options = {**SMALL, "region": "us-gov-west-1", "enable_efs": True, "enable_cloudwatch_logging": True}
    site({**options, "aws_billing_account_id": "210987654321"})
    assert cluster(box)["aws"]["billing_account_id"] == "210987654321"
    assert not [request.action for request in box.log.writes() if "arn:aws:" in str(request.body)]
    assert (cluster(box)["fips"], cluster(box)["api"]["listening"]) == (True, "internal")
    assert "448648337690" in str([request.body for request in box.log.writes() if request.action == "CreateRole"])


def test_a_shared_vpc_gives_the_roles_their_way_into_the_owners_account(box):
    owner = box.client("iam", account="210987654321")
    trust = json.dumps(
        {
            "Version": "2012-10-17",
            "Statement": [{"Effect": "Allow", "Principal": {"AWS": ACCOUNT}, "Action": "sts:AssumeRole"}],
        }
    )
    route53, endpoint = (
        owner.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]["Arn"]
        for name in ("route53", "endpoint")
    )
    dns = box.client("route53", account="210987654321")
    zones = [
        dns.create_hosted_zone(Name=name, CallerReference=name)["HostedZone"]["Id"].rsplit("/", 1)[1]
        for name in ("apps.example", "hypershift.local")
    ]
    shared = {
        "route53_role_arn": route53,
        "vpc_endpoint_role_arn": endpoint,
        "ingress_private_hosted_zone_id": zones[0],
        "internal_communication_private_hosted_zone_id": zones[1],
    }
    domain = ocm(box, "POST", "/dns_domains", {"cluster_arch": "hcp"})["id"]
    options = {**SMALL, **foreign_vpc(box, zones="a"), "shared_vpc": shared, "base_dns_domain": domain}

    assert site(options).outputs["domain"] == f"demo.{domain}"
    quiet(box, options)
    assert cluster(box)["aws"]["additional_allowed_principals"] == [endpoint, route53]
    granted = box.client("iam").get_role_policy(
        RoleName="demo-openshift-ingress-operator-cloud-credentials", PolicyName="rosette-demo-shared-vpc"
    )
    assert granted["PolicyDocument"]["Statement"][0]["Resource"] == [route53]
    destroy(options)
    assert box.snapshot()["dns_domains"] == [domain]
