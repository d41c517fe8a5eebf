"""Every way in which our writes differ from those of the real `rosa` CLI, and why. TF is Red Hat's Terraform provider."""

from unittest.mock import ANY

from tests.contract.commands import PASSWORD
from tests.contract.comparison import NOTHING, Row

_CREATE, _WITH_USERS = "create-cluster-*", "create-cluster-*|create-admin|create-idp-htpasswd"
_PIDS = {"name": "pids", "pod_pids_limit": 8192}
_OWN, _MANAGED = "arn:aws:iam::123456789012:policy", "arn:aws:iam::aws:policy/service-role"
_OCM_POLICY, _ASSUMED = (
    f"{_OWN}/demo-OCM-Role-10000001",
    [f"{_OWN}/route53-assume-role", f"{_OWN}/vpc-endpoint-assume-role"],
)

# Captures, where, what the CLI sends, what we send, why.
OCM = [
    Row(_CREATE, "POST /clusters dry", NOTHING, ANY, "The plan rehearses the create, so that OCM's objections come before any write."),
    Row(_CREATE, "[?]dryRun", "false", NOTHING, "False is the default."),
    Row(_CREATE, "fips|etcd_encryption|disable_user_workload_monitoring", False, NOTHING, "False is the default."),
    Row(_CREATE, "aws.audit_log.role_arn", "", NOTHING, "At creation there is nothing to clear."),
    Row(_CREATE, "flavour.id", "osd-4", NOTHING, "The one flavour, which TF leaves out too."),
    Row(_CREATE, "ccs.enabled", NOTHING, True, "As TF sends it."),
    Row(_CREATE, "cloud_provider.id", NOTHING, "aws", "As TF sends it."),
    Row(_CREATE, "network.host_prefix", NOTHING, 23, "OCM's default, sent so that the plan shows what will be."),
    Row(_CREATE, "aws.sts.auto_mode", True, NOTHING, "Records the CLI's --mode. TF leaves it out."),
    Row(_CREATE, "aws.sts.operator_iam_roles.*", ANY, NOTHING, "OCM derives them from the prefix. test_iam.py holds our roles to the CLI's names."),
    Row(_CREATE, "aws.sts.operator_role_prefix", NOTHING, ANY, "In place of the list of roles, as TF and the web console send it."),
    Row(_CREATE, "properties.rosa_cli_version", ANY, NOTHING, "The CLI's own mark."),
    Row(_CREATE, "properties.rosette_cluster", NOTHING, ANY, "Our mark, by which the playbooks know a cluster as theirs."),
    Row("create-cluster-hcp-full", "control_plane.log_forwarders.*", ANY, NOTHING, "Added once the cluster is ready, as in create-log-forwarder-*. So the install's own logs are not forwarded."),
    Row("create-cluster-classic-multi-az-private-link", "ingresses.items.0.*", ANY, NOTHING, "Set once the cluster is ready, as in edit-ingress-classic and as TF does."),
    Row("create-cluster-classic-single-az", "aws.subnet_ids|nodes.availability_zones", NOTHING, ANY, "We always bring the VPC. Here the CLI has the installer make one."),
    Row(_WITH_USERS, "htpasswd.users.items.?.hashed_password", ANY, NOTHING, "We leave the hashing to OCM."),
    Row(_WITH_USERS, "htpasswd.users.items.?.password", NOTHING, PASSWORD, "OCM hashes it and checks its strength, so the controller needs no bcrypt. A user's hashed_password goes as it is."),
    Row("create-admin|create-idp-htpasswd", "mapping_method", NOTHING, "claim", "The default, which the CLI sends for every other type."),
    Row("delete-admin", "DELETE */htpasswd_users/ID", {}, NOTHING, "The users go with their provider, as in delete-idp."),
    Row("create-kubeletconfig-hcp", "POST /clusters/ID/kubelet_config", _PIDS, NOTHING, "The singular path is Classic's, for its one config."),
    Row("create-kubeletconfig-hcp", "POST /clusters/ID/kubelet_configs", NOTHING, _PIDS, "The same body, at the collection that the OpenAPI document gives and the CLI edits."),
    Row("edit-kubeletconfig-hcp", "name", "pids", NOTHING, "It cannot change, and the CLI leaves it out on Classic."),
    Row("edit-machinepool-*|edit-ingress-*|edit-tuning-config", "id", ANY, NOTHING, "The path holds it. A PATCH sends what changes."),
    Row("create-machinepool-*", "labels|taints|aws", ({}, []), NOTHING, "At creation there is nothing to clear."),
    Row("create-machinepool-hcp-full", "management_upgrade.max_unavailable", "10%", "1", "The recording mixes a count with a percentage, which the real service refuses and so do we."),
    Row("*-autoscaler-classic", "balancing_ignored_labels|scale_down.delay_after_*", ([], ""), NOTHING, "The CLI sends each flag that was not given as empty."),
    Row("edit-autoscaler-hcp", "max_pod_grace_period", 300, 600, "The real service refuses 300 and so do we. 600 is the live value."),
    Row("edit-cluster-delete-protection-*|upgrade-cluster-hcp", "PATCH /clusters/ID", {}, NOTHING, "An empty PATCH changes nothing."),
    Row("upgrade-cluster-*-gate", "channel", NOTHING, "stable-4.21", "The real service offers the next minor only on its channel. The CLI leaves that move to the user."),
    *(
        Row("upgrade-cluster-*-gate", "order", [*steps, "PATCH /clusters/ID"], ["PATCH /clusters/ID", *steps], "Our PATCH moves the channel, so it comes first.")
        for policies in ("POST /clusters/ID/control_plane/upgrade_policies", "POST /clusters/ID/upgrade_policies")
        for steps in [(f"{policies} dry", "POST /clusters/ID/gate_agreements", policies)]
    ),
    Row("upgrade-cluster-classic-gate", "next_run", NOTHING, "2030-01-02T03:04:00Z", "Our dry run has the body of the real request, as the CLI's has on HCP."),
    Row("upgrade-cluster-classic-gate", "upgrade_type", NOTHING, "OSD", "The one type of a Classic upgrade, named as on HCP."),
    Row("upgrade-cluster-classic-gate", "node_drain_grace_period.*", ANY, NOTHING, "Recorded with --node-drain-grace-period. We leave the cluster's as it is."),
    Row("delete-cluster-hcp", "[?]best_effort", "false", NOTHING, "False is the default."),
    Row("delete-cluster-classic-best-effort", "[?]best_effort", "true", NOTHING, "It may leave AWS resources behind, so we never ask for it."),
]  # fmt: skip

IAM = [
    Row("*", "*tags.rosette:*", NOTHING, ANY, "The marks by which we know what is ours."),
    Row("issuer", "*.claims_supported", ["aud", "exp", "sub", "iat", "iss", "sub"], ["aud", "exp", "sub", "iat", "iss"], "The CLI names one twice."),
    Row("issuer", "secret.description", ANY, ANY, "Text for people."),
    Row("*-OCM-Role-*", "tags.rosa_environment", "local", "production", "The CLI knows its stub's port. Any address but Red Hat's staging ones is production to us."),
    Row("roles/*-OCM-Role-*", "trust_condition_added.*.sts:ExternalId", NOTHING, ANY, "It is part of OCM's template, which the recording leaves out."),
    Row("roles/*-OCM-Role-*", "tags.rosa_admin_role", "true", NOTHING, "Recorded with --admin, which lets OCM make roles. We make them ourselves."),
    Row("roles/*-OCM-Role-*", "attached_policy_arns", [f"{_OCM_POLICY}-Admin-Policy", f"{_OCM_POLICY}-Policy"], [f"{_OCM_POLICY}-Policy"], "Recorded with --admin."),
    Row("policies/*-Admin-Policy", "*", ANY, NOTHING, "Recorded with --admin."),
    Row("policies/*-assume-role", "*", ANY, NOTHING, "A shared VPC's rights are inline, so that two clusters cannot clash on the policy's name. They are compared as grants."),
    *(
        Row(f"roles/shared-{role}", "attached_policy_arns", [*assumed, f"{_MANAGED}/{policy}"], [f"{_MANAGED}/{policy}"], "A shared VPC's rights are inline.")
        for role, assumed, policy in (
            ("HCP-ROSA-Installer-Role", _ASSUMED, "ROSAInstallerPolicy"),
            ("kube-system-control-plane-operator", _ASSUMED, "ROSAControlPlaneOperatorPolicy"),
            ("openshift-ingress-operator-cloud-credentials", _ASSUMED[:1], "ROSAIngressOperatorPolicy"),
        )
    ),
]  # fmt: skip

# The CLI's commands that write and that we do not have. `rosa_api` can make each of their OCM calls.
NOT_OURS = {
    "create-cluster-classic-no-oidc-config": "We always make the OIDC config first, so that no cluster waits for roles.",
    "create-user-role": "It links a person's login for the web console. The API does not need it.",
    "delete-upgrade-classic": "We join or refuse a scheduled upgrade, and never cancel one.",
    "delete-upgrade-hcp": "As delete-upgrade-classic.",
    "delete-upgrade-machinepool": "As delete-upgrade-classic.",
    "hibernate-cluster": "Hibernation needs a capability that Red Hat must grant. We scale down or delete.",
    "resume-cluster": "As hibernate-cluster.",
    "upgrade-cluster-hcp-automatic": "We schedule upgrades to a named version, and no recurring ones.",
    "upgrade-machinepool-automatic": "As upgrade-cluster-hcp-automatic.",
    "upgrade-cluster-hcp-dry-run": "A plan reads /version_gates, since a dry run fails until the channel has moved.",
}
