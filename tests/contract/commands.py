"""Each recorded command of the CLI, as the module call that does the same. Ids are the recording's."""

from tests.support.runner import ACCOUNT

IAM = f"arn:aws:iam::{ACCOUNT}:role"
A, B, C = "subnet-6db604b9790926a58", "subnet-5cdee38b63ce760c3", "subnet-4bb8105636c4b080e"
PUBLIC, GROUP = "subnet-192a859ba261de67b", "sg-ee83baa7a5ba1eb95"
KEYS = [f"arn:aws:kms:us-east-1:{ACCOUNT}:key/00000000-0000-4000-8000-{number:012}" for number in (1, 2)]
OIDC_CONFIG, DOMAIN, PEM, PASSWORD = f"o{1:031}", "d001.example.com", "<certificate>", "Dummy-Password-123"
SHARED_VPC = {
    "route53_role_arn": "arn:aws:iam::210987654321:role/route53",
    "vpc_endpoint_role_arn": "arn:aws:iam::210987654321:role/vpc-endpoint",
    "ingress_private_hosted_zone_id": "Z0000000000000INGRESS",
    "internal_communication_private_hosted_zone_id": "Z000000000000INTERNAL",
}
MIN, FULL, AUTH, ONE, MULTI = "hcp-min", "hcp-full", "hcp-auth", "classic-one", "classic-multi"
ABSENT = {"state": "absent"}

_PROFILE = '[main]\nsummary=Demo\ninclude=openshift-node\n[sysctl]\nvm.dirty_ratio="55"\n'
_SPEC = {"profile": [{"name": "demo", "data": _PROFILE}], "recommend": [{"priority": 20, "profile": "demo"}]}
_CLIENT = {"client_id": "dummy-client-id", "client_secret": "dummy-client-secret"}
_PROXY, _LATER = "http://proxy.example.com:3128", "2030-01-02T03:04:00Z"


def _roles(prefix, *more):
    return {
        f"{kind.lower()}_role_arn": f"{IAM}/{prefix}-{kind}-Role" for kind in ("Installer", "Support", "Worker", *more)
    }


def _edit(cluster, **options):
    kind = "classic" if cluster.startswith("classic") else "hcp"
    return f"rosa_{kind}_cluster", {"cluster_name": cluster, "region": "us-east-1", **options}


def _create(cluster, **options):
    """With the CLI's defaults, where ours are others."""
    roles = _roles("demo", "ControlPlane") if cluster.startswith("classic") else _roles("demo-HCP-ROSA")
    defaults = {
        "oidc_config_id": OIDC_CONFIG,
        "operator_role_prefix": cluster,
        "openshift_version": "4.20.8",
        "private": False,
        "private_subnet_ids": [A],
        "public_subnet_ids": [PUBLIC],
        "ec2_metadata_http_tokens": "optional",
        "default_replicas": 2,
        "wait_for_create_complete": False,
    }
    return _edit(cluster, **{**roles, **defaults, **options})


def _part(kind, cluster, **options):
    return f"rosa_{kind}", {"cluster": cluster, **options}


def _pool(cluster, name, **options):
    return _part("machine_pool", cluster, name=name, **options)


def _new_pool(cluster, name, **options):
    metadata = {"ec2_metadata_http_tokens": "optional"} if cluster.startswith("hcp") else {}
    return _pool(cluster, name, **{"instance_type": "m7i.xlarge", **metadata, **options})


def _provider(name, kind, **options):
    return _part("identity_provider", MIN, name=name, type=kind, **options)


def _taint(value, effect="NoSchedule", key="dedicated"):
    return {"key": key, "value": value, "effect": effect}


def _routes(*names):
    return {name: {"hostname": f"{name}.example.com", "tls_secret_ref": "tls"} for name in names}


_LOCKED_DOWN = {
    "openshift_version": "4.20.5",
    "private": True,
    "private_subnet_ids": [A, B, C],
    "public_subnet_ids": None,
    "ec2_metadata_http_tokens": "required",
    "fips": True,
    "kms_key_arn": KEYS[0],
    "aws_additional_compute_security_group_ids": [GROUP],
    "default_replicas": None,
    "default_min_replicas": 1,
    "default_max_replicas": 2,
    "default_disk_size": 200,
    "admin_credentials": {"username": "cluster-admin", "password": PASSWORD},
}
_ADMIN = {"name": "cluster-admin", "users": [{"username": "cluster-admin", "password": PASSWORD}]}
_SCALER = {
    "balance_similar_node_groups": True, "ignore_daemonsets_utilization": False, "skip_nodes_with_local_storage": False,
    "log_verbosity": 1, "max_node_provision_time": "20m", "max_pod_grace_period": 600, "pod_priority_threshold": -10,
    "gpus": [{"type": "nvidia.com/gpu", "min": 0, "max": 4}], "max_nodes_total": 50,
    "min_cores": 0, "max_cores": 200, "min_memory": 0, "max_memory": 800,
    "scale_down_enabled": True, "scale_down_unneeded_time": "10m", "scale_down_utilization_threshold": 0.4,
}  # fmt: skip

# In the order in which they run. A capture has one call or several. A name that starts with - only sets the stage.
COMMANDS = {
    "create-oidc-config-managed": [("rosa_oidc", {"cluster_name": "managed", "region": "us-east-1"})],
    "create-oidc-config-unmanaged": [("rosa_oidc", {"cluster_name": "demo", "region": "us-east-1", "managed_oidc": False, "installer_role_arn": f"{IAM}/demo-Installer-Role"})],
    "create-dns-domain-hcp": [("rosa_dns_domain", {"cluster_name": "hcp-shared", "region": "us-east-1"})],
    "create-dns-domain-classic": [("rosa_dns_domain", {"cluster_name": "spare", "region": "us-east-1", "hosted_control_plane": False})],
    "create-ocm-role": [("rosa_ocm_role", {"cluster_name": "demo", "region": "us-east-1"})],
    "create-cluster-hcp-dry-run": [_create("hcp-dry", check=True)],
    "create-cluster-hcp-minimal": [_create(MIN)],
    "create-cluster-hcp-external-auth": [_create(AUTH, external_auth_providers_enabled=True)],
    "create-cluster-hcp-external-id": [_create("hcp-path", **_roles("team/rosa/pathed-HCP-ROSA"), trust_policy_external_id="dummy-external-id")],
    "create-cluster-hcp-shared-vpc": [_create("hcp-shared", **_roles("shared-HCP-ROSA"), shared_vpc=SHARED_VPC, base_dns_domain=DOMAIN)],
    "create-cluster-hcp-private-api-public-ingress": [_create(
        "hcp-mixed", private=True, default_ingress_listening_method="external", default_replicas=4, no_cni=True, channel_group="candidate",
        registry_config={
            "registry_sources": {"allowed_registries": ["quay.io", "registry.example.com"], "insecure_registries": ["insecure.example.com"]},
            "allowed_registries_for_import": [{"domain_name": "registry.example.com", "insecure": False}],
        },
    )],
    "create-cluster-hcp-full": [_create(
        FULL, **_LOCKED_DOWN, etcd_kms_key_arn=KEYS[1], channel="stable-4.20", domain_prefix="full", zero_egress=True,
        aws_additional_allowed_principals=[f"{IAM}/bastion"], cloudwatch_audit_logging_role_arn=f"{IAM}/audit",
        tags={"env": "test", "team": "platform"}, default_instance_type="m5.2xlarge", enable_termination_protection=True,
        host_prefix=24, pod_cidr="10.132.0.0/14", service_cidr="172.31.0.0/16", additional_trust_bundle=PEM,
        http_proxy=_PROXY, https_proxy="https://proxy.example.com:3129", no_proxy=["example.com", "10.1.0.0/16"],
    )],
    "create-cluster-classic-single-az": [_create(ONE, openshift_version="4.20.5")],
    "create-cluster-classic-multi-az-private-link": [_create(
        MULTI, **_LOCKED_DOWN, tags={"env": "test"}, disable_workload_monitoring=True, default_labels={"tier": "default"},
        aws_additional_infra_security_group_ids=[GROUP], aws_additional_control_plane_security_group_ids=[GROUP],
    )],

    "create-admin": [_part("group_members", MIN, group="cluster-admins", users=["cluster-admin"]), _part("htpasswd_idp", MIN, **_ADMIN)],
    "create-idp-htpasswd": [_part("htpasswd_idp", MIN, name="local", users=[{"username": name, "password": PASSWORD} for name in ("bob", "alice")])],
    "create-idp-github": [_provider("github", "github", **_CLIENT, organizations=["example-org"])],
    "create-idp-github-enterprise": [_provider("ghe", "github", **_CLIENT, teams=["example-org/admins"], hostname="github.example.com", ca=PEM, mapping_method="lookup")],
    "create-idp-gitlab": [_provider("gitlab", "gitlab", **_CLIENT, url="https://gitlab.example.com")],
    "create-idp-google": [_provider("google", "google", **_CLIENT, hosted_domain="example.com")],
    "create-idp-ldap": [_provider("ldap", "ldap", url="ldaps://ldap.example.com/ou=users,dc=example,dc=com?uid", ca=PEM, bind_dn="cn=reader,dc=example,dc=com", bind_password="dummy-bind-password", insecure=False)],
    "create-idp-openid": [_provider("sso", "openid", **_CLIENT, issuer="https://sso.example.com", ca=PEM, claims={"groups": ["groups"]}, extra_scopes=["email", "profile"])],
    "grant-user-cluster-admin": [_part("group_members", MIN, group="cluster-admins", users=["alice"])],
    "grant-user-dedicated-admin": [_part("group_members", MIN, group="dedicated-admins", users=["bob"])],
    "revoke-user": [_part("group_members", MIN, group="dedicated-admins", users=["bob"], **ABSENT)],
    "delete-idp": [_provider("github", "github", **ABSENT)],
    "delete-admin": [_part("group_members", MIN, group="cluster-admins", users=["cluster-admin"], **ABSENT), _part("htpasswd_idp", MIN, name="cluster-admin", **ABSENT)],
    "create-external-auth-provider": [_part(
        "external_auth", AUTH, name="sso", issuer_url="https://sso.example.com", issuer_audiences=["console", "cli"], groups_claim="groups",
        validation_rules=[{"claim": "hd", "required_value": "example.com"}], console_client_id="console", console_client_secret="dummy-client-secret",
    )],
    "create-break-glass-credential": [_part("break_glass_credential", AUTH, username="rescue")],
    "delete-external-auth-provider": [_part("external_auth", AUTH, name="sso", **ABSENT)],

    "create-kubeletconfig-hcp": [_part("kubelet_config", FULL, name="pids", pod_pids_limit=8192)],
    "edit-kubeletconfig-hcp": [_part("kubelet_config", FULL, name="pids", pod_pids_limit=16384)],
    "create-kubeletconfig-classic": [_part("kubelet_config", ONE, name="pids", pod_pids_limit=8192)],
    "edit-kubeletconfig-classic": [_part("kubelet_config", ONE, name="pids", pod_pids_limit=16384)],
    "delete-kubeletconfig-classic": [_part("kubelet_config", ONE, name="pids", **ABSENT)],
    "create-tuning-config": [_part("tuning_config", FULL, name="tuned", spec=_SPEC)],
    "-another spec": [_part("tuning_config", FULL, name="tuned", spec={**_SPEC, "recommend": []})],
    "edit-tuning-config": [_part("tuning_config", FULL, name="tuned", spec=_SPEC)],
    "create-image-mirror": [_part("image_mirror", MIN, name="registry.example.com/team", mirrors=[f"mirror{number}.example.com/team" for number in (1, 2)])],
    "edit-image-mirror": [_part("image_mirror", MIN, name="registry.example.com/team", mirrors=["mirror3.example.com/team"])],
    "delete-image-mirror": [_part("image_mirror", MIN, name="registry.example.com/team", **ABSENT)],
    "create-log-forwarder-cloudwatch": [_part("log_forwarder", MIN, destination="cloudwatch", log_group_name="demo-logs", role_arn=f"{IAM}/CustomerLogDistribution-demo", groups=["api"], applications=["etcd"])],
    "create-log-forwarder-s3": [_part("log_forwarder", MIN, destination="s3", bucket_name="demo-logs", bucket_prefix="hcp", groups=["authentication", "scheduler"], applications=["kube-apiserver"])],
    "edit-log-forwarder": [_part("log_forwarder", MIN, destination="s3", bucket_name="other-logs", bucket_prefix="new", groups=["api"], applications=[])],
    "delete-log-forwarder": [_part("log_forwarder", MIN, destination="cloudwatch", **ABSENT)],

    "create-machinepool-hcp-minimal": [_new_pool(MIN, "small", replicas=2)],
    "create-machinepool-hcp-spot": [_new_pool(MIN, "spot", replicas=1, use_spot_instances=True, max_spot_price=0.5)],
    "create-machinepool-hcp-capacity-reservation": [_new_pool(MIN, "reserved", replicas=1, capacity_reservation_id="cr-00000000000000000", capacity_reservation_preference="capacity-reservations-only")],
    "create-machinepool-hcp-availability-zone": [_new_pool(FULL, "zoned", replicas=0, availability_zone="us-east-1c")],
    "create-machinepool-hcp-full": [_new_pool(
        FULL, "full", instance_type="r5.xlarge", subnet_id=B, min_replicas=1, max_replicas=4, auto_repair=False, version="4.19.10",
        additional_security_group_ids=[GROUP], ec2_metadata_http_tokens="required", disk_size=150, tags={"cost": "42"},
        labels={"team": "a", "tier": "app"}, taints=[_taint("app"), _taint("", "NoExecute", "empty")],
        kubelet_configs=["pids"], tuning_configs=["tuned"], max_surge="2", max_unavailable="1", node_drain_grace_period=30,
    )],
    "edit-machinepool-hcp-replicas": [_pool(MIN, "small", replicas=3)],
    "edit-machinepool-hcp-autoscaling-on": [_pool(MIN, "small", min_replicas=2, max_replicas=5)],
    "edit-machinepool-hcp-autoscaling-max": [_pool(FULL, "full", max_replicas=8)],
    "edit-machinepool-hcp-autoscaling-off": [_pool(FULL, "full", replicas=3)],
    "edit-machinepool-hcp-labels-taints": [_pool(FULL, "full", labels={"tier": "db"}, taints=[_taint("db", "PreferNoSchedule")])],
    "edit-machinepool-hcp-clear-labels-taints": [_pool(FULL, "full", labels={}, taints=[])],
    "edit-machinepool-hcp-clear-configs": [_pool(FULL, "full", kubelet_configs=[], tuning_configs=[])],
    "edit-machinepool-hcp-settings": [_pool(FULL, "full", auto_repair=True, max_surge="1", max_unavailable="0", node_drain_grace_period=60)],
    "upgrade-machinepool": [_part("upgrade", FULL, version="4.20.5", control_plane=False, machine_pools=["full"], upgrade_at=_LATER)],
    "delete-machinepool-hcp": [_pool(FULL, "full", **ABSENT)],
    "delete-kubeletconfig-hcp": [_part("kubelet_config", FULL, name="pids", **ABSENT)],
    "delete-tuning-config": [_part("tuning_config", FULL, name="tuned", **ABSENT)],
    "create-machinepool-classic": [_new_pool(ONE, "app", instance_type="r5.xlarge", replicas=2, disk_size=150, tags={"cost": "42"}, labels={"tier": "app"}, taints=[_taint("app")])],
    "create-machinepool-classic-spot-on-demand-price": [_new_pool(ONE, "spot", replicas=1, use_spot_instances=True)],
    "create-machinepool-classic-spot": [_new_pool(MULTI, "spot", multi_availability_zone=True, min_replicas=3, max_replicas=6, use_spot_instances=True, max_spot_price=0.5)],
    "create-machinepool-classic-availability-zone": [_new_pool(MULTI, "zoned", replicas=1, availability_zone="us-east-1b")],
    "create-machinepool-classic-subnet": [_new_pool(MULTI, "subnet", replicas=1, subnet_id=B, additional_security_group_ids=[GROUP])],
    "edit-machinepool-classic": [_pool(ONE, "app", replicas=3, labels={"tier": "db"}, taints=[_taint("db")])],
    "edit-machinepool-classic-autoscaling-on": [_pool(ONE, "app", min_replicas=1, max_replicas=3)],
    "edit-machinepool-classic-clear-labels-taints": [_pool(ONE, "app", labels={}, taints=[])],
    "delete-machinepool-classic": [_pool(ONE, "app", **ABSENT)],

    "create-autoscaler-classic": [_part("autoscaler", ONE, **_SCALER)],
    "edit-autoscaler-classic": [_part("autoscaler", ONE, max_nodes_total=60, gpus=[])],
    "delete-autoscaler-classic": [_part("autoscaler", ONE, **ABSENT)],
    "edit-autoscaler-hcp": [_part("autoscaler", FULL, max_node_provision_time="20m", pod_priority_threshold=-5, max_nodes_total=60)],
    "edit-ingress-hcp": [_part("ingress", MIN, listening_method="internal")],
    "-the old load balancer": [_part("ingress", ONE, load_balancer_type="classic")],
    "edit-ingress-classic": [_part(
        "ingress", ONE, listening_method="internal", load_balancer_type="nlb", excluded_namespaces=["stage", "dev"], route_selectors={"route": "internal"},
        route_namespace_ownership_policy="InterNamespaceAllowed", route_wildcard_policy="WildcardsAllowed",
    )],
    "edit-ingress-classic-clear": [_part("ingress", ONE, excluded_namespaces=[], route_selectors={})],
    "edit-ingress-classic-component-routes": [_part("ingress", ONE, component_routes=_routes("console", "downloads", "oauth"))],

    "edit-cluster-private": [_edit(MIN, private=True)],
    "edit-cluster-public": [_edit(MIN, private=False, default_ingress_listening_method="internal")],
    "edit-cluster-allowed-principals": [_edit(FULL, aws_additional_allowed_principals=[f"{IAM}/bastion", f"{IAM}/ci"])],
    "edit-cluster-audit-log": [_edit(MIN, cloudwatch_audit_logging_role_arn=f"{IAM}/audit")],
    "edit-cluster-audit-log-clear": [_edit(MIN, cloudwatch_audit_logging_role_arn="")],
    "edit-cluster-autonode": [_edit(MIN, enable_autonode=True, autonode_role_arn=f"{IAM}/karpenter")],
    "edit-cluster-autonode-role": [_edit(MIN, autonode_role_arn=f"{IAM}/karpenter-2")],
    "edit-cluster-billing-account": [_edit(MIN, aws_billing_account_id="210987654321")],
    "edit-cluster-channel-group": [_edit(MIN, channel_group="candidate")],
    "edit-cluster-channel": [_edit(MIN, channel="fast-4.21")],
    "edit-cluster-proxy": [_edit(MIN, http_proxy=_PROXY, https_proxy=_PROXY, no_proxy=["example.com", "example.org"], additional_trust_bundle=PEM)],
    "edit-cluster-proxy-clear": [_edit(MIN, http_proxy="", https_proxy="", additional_trust_bundle="")],
    "edit-cluster-registry-config": [_edit(MIN, registry_config={"registry_sources": {"blocked_registries": ["blocked.example.com"]}})],
    "edit-cluster-delete-protection-on": [_edit(MIN, enable_termination_protection=True)],
    "edit-cluster-delete-protection-off": [_edit(MIN, enable_termination_protection=False)],
    "edit-cluster-classic-workload-monitoring": [_edit(ONE, disable_workload_monitoring=True)],
    "upgrade-cluster-hcp": [_part("upgrade", FULL, version="4.20.8")],
    "upgrade-cluster-hcp-gate": [_part("upgrade", FULL, version="4.21.2", upgrade_acknowledgements_for=["4.21"], upgrade_at=_LATER)],
    "upgrade-cluster-classic-gate": [_part("upgrade", ONE, version="4.21.2", upgrade_acknowledgements_for=["4.21"], upgrade_at=_LATER)],

    "delete-cluster-hcp": [_edit(MIN, **ABSENT)],
    "delete-cluster-classic-best-effort": [_edit(ONE, **ABSENT)],
    "delete-dns-domain": [("rosa_dns_domain", {"cluster_name": "spare", "region": "us-east-1", **ABSENT})],
    "-an unused config": [("rosa_oidc", {"cluster_name": "spare", "region": "us-east-1"})],
    "delete-oidc-config-managed": [("rosa_oidc", {"cluster_name": "spare", "region": "us-east-1", **ABSENT})],
    "delete-oidc-config-unmanaged": [("rosa_oidc", {"cluster_name": "demo", "region": "us-east-1", **ABSENT})],
}  # fmt: skip
