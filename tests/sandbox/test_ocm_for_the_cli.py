"""What only the rosa CLI asks of the OCM simulator."""

INSTALLER_POLICY = "arn:aws:iam::aws:policy/service-role/ROSAInstallerPolicy"
_ALLOW = '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}'


def test_a_classic_cluster_says_that_its_ingress_is_not_the_old_kind(api):
    [label] = api.items(f"{api.create(hosted=False)}/external_configuration/labels")
    assert (label["key"], label["value"]) == ("ext-managed.openshift.io/legacy-ingress-support", "false")


def test_the_roles_policies_are_listed_as_they_should_be_and_as_they_are(api):
    cluster = api.create({"aws": {"sts": api.fake_account.account_roles("own")}})
    path, iam = f"{cluster}/aws/role_policy_bindings", api.fake_account.iam
    iam.put_role_policy(RoleName="own-Installer-Role", PolicyName="own", PolicyDocument=_ALLOW)
    iam.delete_role(RoleName="own-Support-Role")
    installer, support, *others = api.get(path, fetchCurrent="true", size=-1)["items"]
    assert installer["policies"] == [{"name": "own", "type": "inline"}]
    assert (installer["status"]["value"], support["status"]["value"]) == ("available", "failed")
    assert [role["type"] for role in others].count("operator") == 8
    assert [item["arn"] for item in api.items(path)[0]["policies"]] == [INSTALLER_POLICY]


def test_roles_may_trust_the_account_that_the_cli_names_at_a_local_address_and_no_other(api):
    def trusting(account):
        principal = {"AWS": f"arn:aws:iam::{account}:role/RH-Managed-OpenShift-Installer"}
        return {"aws": {"sts": {"role_arn": api.fake_account.role(f"{account}-Installer-Role", principal)}}}

    assert "does not trust" in api.refusal("POST", "/clusters", api.body(trusting("765374464688")))
    assert api.get(api.create(trusting("765374464689")))["state"] == "ready"
