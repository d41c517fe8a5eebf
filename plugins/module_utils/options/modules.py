"""Each module's options, put together from the tables. A description is repeated only where its meaning differs."""

from __future__ import annotations

from collections.abc import Iterable

from ..core.limits import between, matches
from .limits import version
from .option import ITEM_STATE, Option, Table, items, named_items, once_by, strings
from .tables.cluster import ADDRESSES, CLUSTER, DELETION, UPGRADE_AT, VERSIONS, start_time
from .tables.connection import CONNECTION, DESTROY_DATA, KIND, OWNER, PART, PRUNE_SETTINGS, STATE, UPDATE_SECRETS
from .tables.gitops import ACM, GITOPS, KUBE_LOGIN
from .tables.iam import BORROWED_ROLES, IAM, KEYS, WORKLOAD_ROLES
from .tables.identity import ADMIN, FIRST_ADMIN, GROUP, HTPASSWD, LOGINS
from .tables.logs import FORWARDER, LOG_DESTINATIONS
from .tables.network import BASTION, EFS, NETWORK
from .tables.parts import AUTOSCALER, INGRESS, PARTS
from .tables.pools import DEFAULT_POOLS, POOL_CHANGES, POOLS

MODULES: dict[str, Table] = {}


def _module(name: str, /, *parts: dict[str, Option], **options: Option) -> None:
    title = name.removeprefix("rosa_").title().replace("_", "") + "Options"
    MODULES[name] = Table(title, *parts, options, CONNECTION)


def _said(table: Table, **descriptions: str) -> dict[str, Option]:
    """Return some of a table's options, each with another description."""
    return {name: table[name].but(description=text) for name, text in descriptions.items()}


def _one_or_list(name: str, listed: Option, key: str = "name", excludes: Iterable[str] = ()) -> dict[str, Option]:
    """Return a list option, and beside it its items' options, which manage one item."""
    single = {option: spec for option, spec in (listed.options or {}).items() if option != "state"}
    text = f"Several in one call, in place of O({key}). An option beside the list applies to each item in it."
    return {
        **single,
        key: single[key].but(required=False, excludes=tuple(excludes)),
        name: listed.but(description=text),
    }


def _switch(table: Table, name: str, text: str) -> dict[str, Option]:
    """Return the variable that turns a whole feature on. Without the inventory, calling the module does that."""
    return {
        name: table[name].but(
            description=f"{text} Without O(from_inventory), true if not given.", default=None, implied=True
        )
    }


_HOSTED = {
    "hosted_control_plane": KIND["hosted_control_plane"].but(
        description="False is for a Classic cluster.", default=True, fixed=False
    )
}
_ROLE_PLACE = IAM.pick("iam_path", "permissions_boundary")
_ISSUER = Option("str", "The cluster's OIDC issuer, which the roles trust.")
CLUSTER_ROLES = Table(
    "ClusterRoles",
    OWNER,
    _HOSTED,
    _ROLE_PLACE,
    _said(
        VERSIONS,
        openshift_version="The version that the roles must serve, in quotes. The newest if not given. Raise it "
        "before a Classic cluster's minor upgrade.",
    ),
    _said(KEYS, kms_key_arn="The key for volumes, which the roles are allowed to use."),
    _said(CLUSTER, shared_vpc="A shared VPC, whose owner's roles these are allowed to assume."),
)

_module(
    "rosa_kms_keys",
    OWNER,
    KEYS,
    _said(CLUSTER, etcd_encryption="Make the key for an HCP cluster's etcd."),
    _HOSTED,
    DESTROY_DATA,
    STATE,
    enable_efs=EFS["enable_efs"].but(description="With O(create_kms_keys), make one for EFS too.", default=None),
)
_module(
    "rosa_account_roles",
    CLUSTER_ROLES,
    IAM.pick("account_role_prefix", "trust_policy_external_id", "create_account_roles"),
    BORROWED_ROLES,
    _said(CLUSTER, zero_egress="Let the workers pull OpenShift's images from ECR."),
    STATE,
)
_module(
    "rosa_oidc",
    OWNER,
    IAM.pick("managed_oidc", "create_oidc", "trust_policy_external_id"),
    _said(IAM, oidc_config_id="A config to borrow. Only its IAM provider is then made or removed."),
    _said(BORROWED_ROLES, installer_role_arn="The role with which OCM reads the key of a config that is not managed."),
    STATE,
)
_module(
    "rosa_operator_roles",
    CLUSTER_ROLES,
    IAM.pick("operator_role_prefix", "create_operator_roles"),
    _said(IAM, account_role_prefix="The prefix of Classic's operator policies. From the cluster's name if not given."),
    STATE,
    oidc_endpoint_url=_ISSUER,
)
_module(
    "rosa_workload_roles",
    OWNER,
    IAM.pick("iam_path"),
    WORKLOAD_ROLES,
    _said(CLUSTER, enable_autonode="A role for AutoNode."),
    _said(
        LOG_DESTINATIONS,
        control_plane_log_cloudwatch_enabled="A role for forwarding control plane logs to CloudWatch.",
        control_plane_log_cloudwatch_log_group_name="The log group that it may write to. CLUSTER-control-plane-logs "
        "at creation if not given.",
    ),
    LOG_DESTINATIONS.pick("control_plane_log_principal_arn"),
    STATE,
    oidc_endpoint_url=_ISSUER,
    enable_efs=EFS["enable_efs"].but(description="A role for the EFS driver.", default=None),
    cloudwatch_logging_service_account=WORKLOAD_ROLES["cloudwatch_logging_service_account"].but(default=None),
)
_module(
    "rosa_ocm_role",
    OWNER,
    _ROLE_PLACE,
    _said(IAM, account_role_prefix="The start of the role's name. From the cluster's name if not given."),
    _switch(IAM, "create_ocm_role", "False only warns if a new cluster would have no such role."),
    STATE,
)

_PROXY = "The cluster's proxy. With one, a VPC that exists needs no default route."
_ENDPOINTS = "With O(zero_egress), add the endpoints that this feature needs."
_module(
    "rosa_network",
    OWNER,
    NETWORK,
    _said(
        NETWORK,
        vpc_endpoints="Services to have endpoints for, such as kms, beside S3 and those that O(zero_egress) needs. "
        "Without O(from_inventory), ours for any other service are removed.",
    ),
    _HOSTED,
    CLUSTER.pick("zero_egress"),
    _said(
        CLUSTER,
        private="False makes a new network public, unless O(network_type) is given.",
        default_ingress_listening_method="So does V(external).",
        machine_cidr="The nodes' range, which must hold the subnets. The VPC's if not given.",
    ),
    # Only whether there is a proxy matters here, so its address has no limits.
    {name: CLUSTER[name].but(description=_PROXY, limits=()) for name in ("http_proxy", "https_proxy")},
    _said(DEFAULT_POOLS, default_instance_type="The type that the chosen zones must offer. m5.xlarge if not given."),
    _said(
        WORKLOAD_ROLES,
        **dict.fromkeys(("enable_cloudwatch_logging", "enable_secrets_manager_iam", "aws_private_ca_arn"), _ENDPOINTS),
    ),
    _said(BASTION, enable_bastion=_ENDPOINTS),
    PRUNE_SETTINGS,
    STATE,
    enable_efs=EFS["enable_efs"].but(description=_ENDPOINTS, default=None),
)
_module(
    "rosa_bastion",
    OWNER,
    BASTION,
    _switch(BASTION, "enable_bastion", "False removes it."),
    _ROLE_PLACE,
    STATE,
    iam_path=IAM["iam_path"].but(limits=()),  # the limit is OCM's, which never sees this role
    subnet_id=Option(
        "str",
        "A private subnet with a NAT route, or with the C(ssm) and C(ssmmessages) endpoints. It applies at creation.",
    ),
)
_module(
    "rosa_efs",
    OWNER,
    EFS,
    _switch(EFS, "enable_efs", "False removes the way in and keeps the data."),
    _said(NETWORK, private_subnet_ids="One subnet for each zone. Required unless it is absent."),
    _said(KEYS, efs_kms_key_arn="Its key. AWS's own if not given."),
    DESTROY_DATA,
    STATE,
)

_module(
    "rosa_dns_domain",
    OWNER,
    _HOSTED,
    _said(CLUSTER, base_dns_domain="A domain that is already reserved, to check or release in place of the noted one."),
    _switch(ADDRESSES, "enable_persistent_dns_domain", "False reserves none, and keeps one that is reserved."),
    STATE,
)
_module(
    "rosa_log_destination",
    OWNER,
    LOG_DESTINATIONS,
    _said(
        LOG_DESTINATIONS,
        control_plane_log_s3_enabled="Make the bucket.",
        control_plane_log_cloudwatch_enabled="Make the log group.",
    ),
    DESTROY_DATA,
    STATE,
)

ENCRYPTION = Table("Encryption", CLUSTER.pick("fips"), KEYS.pick("etcd_kms_key_arn"))
NEW_CLUSTER = Table("NewCluster", VERSIONS, CLUSTER.pick("aws_billing_account_id"))

_NEEDED = "Needed to create the cluster."
# Both cluster modules' functions see all of these. Each module takes those of its kind.
ANY_CLUSTER = Table(
    "AnyCluster",
    OWNER,
    CONNECTION.pick("region"),
    _said(
        OWNER, tags="AWS tags for what the cluster makes. OCM cannot change them later, so a difference is a warning."
    ),
    CLUSTER,
    _said(CLUSTER, etcd_encryption="Encrypt etcd. On HCP it needs a key.", base_dns_domain="A reserved domain."),
    {
        name: option.but(description=f"The {name.split('_')[0]} role. {_NEEDED}")
        for name, option in BORROWED_ROLES.items()
    },
    _said(
        IAM,
        operator_role_prefix=f"The prefix of the operator roles. {_NEEDED}",
        oidc_config_id=f"The OIDC config. {_NEEDED}",
    ),
    IAM.pick("trust_policy_external_id"),
    _said(KEYS, kms_key_arn="The key for volumes.", etcd_kms_key_arn="The key for etcd. It brings O(etcd_encryption)."),
    _said(
        NETWORK,
        private_subnet_ids=f"One private subnet for each zone. {_NEEDED}",
        public_subnet_ids="Public subnets, for a public API or ingress. Read at creation only.",
    ),
    _said(
        WORKLOAD_ROLES,
        cloudwatch_audit_logging_role_arn="The role with which the audit log goes to CloudWatch. "
        "Empty switches that off.",
        autonode_role_arn="AutoNode's role.",
    ),
    DEFAULT_POOLS,
    POOL_CHANGES,
    DELETION,
    PRUNE_SETTINGS,
    UPDATE_SECRETS,
    STATE,
    cluster_name=OWNER["cluster_name"].but(
        description="The cluster's name, of up to 54 characters.", aliases=("name",)
    ),
    external_auth_providers_enabled=Option(
        "bool",
        "Use M(rosette.aws.rosa_external_auth) in place of the built-in OAuth server.",
        fixed=True,
        only=LOGINS["external_auth_providers"].only,
    ),
    admin_credentials=Option(
        "dict",
        "A first cluster admin. Read at creation only; M(rosette.aws.rosa_htpasswd_idp) manages users later.",
        options=FIRST_ADMIN,
    ),
)
for _name, _hosted in (("rosa_hcp_cluster", True), ("rosa_classic_cluster", False)):
    _module(
        _name,
        {
            name: item.but(only=None)
            for name, item in ANY_CLUSTER.items()
            if not item.only or item.only.hosted == _hosted
        },
    )

_module(
    "rosa_autonode",
    PART,
    ANY_CLUSTER.pick("autonode_role_arn"),
    _switch(CLUSTER, "enable_autonode", "It cannot be switched off again."),
)
_module("rosa_api_access", OWNER, ADDRESSES.pick("api_endpoint_allowed_cidrs"), PRUNE_SETTINGS, STATE)
_module(
    "rosa_upgrade",
    PART,
    VERSIONS.pick("upgrade_acknowledgements_for"),
    POOL_CHANGES.pick("upgrade_timeout"),
    version=VERSIONS["openshift_version"].but(
        description='The version, in quotes. A minor such as "4.21" is met by any of its patches.', required=True
    ),
    control_plane=Option("bool", "False upgrades only pools.", default=True),
    machine_pools=strings("The pools to upgrade, or * for all. HCP only."),
    upgrade_at=UPGRADE_AT.but(limits=(start_time,)),
    wait=Option("bool", "False starts the next hop and returns. Run again for the rest.", default=True),
)
_module(
    "rosa_machine_pool",
    PART,
    _one_or_list("machine_pools", POOLS["machine_pools"], excludes=DEFAULT_POOLS),
    DEFAULT_POOLS,
    POOL_CHANGES,
    _said(POOL_CHANGES, create_timeout="Minutes to wait for the nodes."),
    PRUNE_SETTINGS,
    STATE,
    wait=CLUSTER["wait_for_std_compute_nodes_complete"].but(
        description="Wait for an HCP pool's nodes, and for its upgrade."
    ),
)
_ONLY = Option(
    "str",
    "Act only on those of the list in this state, so that other tasks can come between the making and the removing.",
    choices=("present", "absent"),
)
_module("rosa_kubelet_config", PART, _one_or_list("kubelet_configs", POOLS["kubelet_configs"]), STATE, only=_ONLY)
_module("rosa_tuning_config", PART, _one_or_list("tuning_configs", POOLS["tuning_configs"]), STATE, only=_ONLY)
_module("rosa_image_mirror", PART, _one_or_list("image_mirrors", PARTS["image_mirrors"]), STATE)
_module(
    "rosa_ingress",
    PART,
    INGRESS.in_inventory("ingress."),
    listening_method=CLUSTER["default_ingress_listening_method"].but(description="Whether applications are public."),
)
_module(
    "rosa_autoscaler",
    PART,
    AUTOSCALER,
    _switch(PARTS, "cluster_autoscaler_enabled", "False is as state absent."),
    PRUNE_SETTINGS,
    STATE,
)
_FORWARDERS = items("", Table("ForwarderItem", FORWARDER, state=ITEM_STATE), repeats=once_by("destination"))
_module("rosa_log_forwarder", PART, _one_or_list("log_forwarders", _FORWARDERS, "destination"), PRUNE_SETTINGS, STATE)

ADMIN_LOGIN = Table(
    "AdminLogin",
    ADMIN.pick("admin_username", "admin_group"),
    _said(
        ADMIN,
        enable_cluster_admin="Look after the break-glass admin too, or if false remove it. It needs O(from_inventory).",
    ),
)
_module(
    "rosa_credentials",
    OWNER,
    ADMIN.pick("admin_password"),
    _switch(ADMIN, "enable_cluster_admin", "False makes no secret, and keeps one that exists."),
    DESTROY_DATA,
    STATE,
    admin_username=ADMIN["admin_username"].but(
        description="The admin's name. admin at creation if not given.", default=None
    ),
    url=Option("str", "The cluster's API address.", limits=(matches(r"https://\S+", "an https:// address"),)),
)
_module(
    "rosa_htpasswd_idp",
    PART,
    _one_or_list(
        "identity_providers",
        named_items("", HTPASSWD, variable="identity_providers"),
        excludes=["enable_cluster_admin"],
    ),
    ADMIN_LOGIN,
    UPDATE_SECRETS,
    STATE,
)
_module(
    "rosa_identity_provider",
    PART,
    _one_or_list("identity_providers", LOGINS["identity_providers"]),
    UPDATE_SECRETS,
    PRUNE_SETTINGS,
    STATE,
    only=_ONLY,
    exclusive=Option(
        "bool",
        "Remove every provider that is not in the list, but for the break-glass admin's. It needs O(from_inventory).",
        default=False,
    ),
)
_module("rosa_group_members", PART, GROUP, LOGINS.pick("group_members"), ADMIN_LOGIN, STATE)
_module(
    "rosa_external_auth",
    PART,
    _one_or_list("external_auth_providers", LOGINS["external_auth_providers"]),
    UPDATE_SECRETS,
    STATE,
)
_module(
    "rosa_break_glass_credential",
    PART,
    STATE,
    # The limits of these two: rhcs provider, provider/breakglasscredential/breakglasscredential_resource.go
    username=Option(
        "str",
        "The name in the credential, of up to 35 letters, digits, dots and dashes.",
        required=True,
        limits=(matches(r"[A-Za-z0-9.-]{1,35}", "up to 35 letters, digits, dots and dashes"),),
    ),
    # OCM wants 10 minutes to be left when the request arrives.
    expiration_minutes=Option(
        "int", "How long a new credential lasts, from 11 to 1440. 60 if not given.", limits=(between(11, 24 * 60),)
    ),
    kubeconfig_path=Option(
        "path",
        "A file to write the kubeconfig to, with mode 0600, and to delete with O(state=absent). A file with other "
        "content that this module did not write is never touched.",
    ),
    revoke_all=Option(
        "bool",
        "OCM can only revoke all of a cluster's credentials at once. With O(state=absent), allow that when others are "
        "valid too.",
        default=False,
    ),
)

_module(
    "rosa_gitops_bootstrap",
    OWNER,
    GITOPS,
    _switch(GITOPS, "enable_gitops_bootstrap", "Install OpenShift GitOps and the root Application."),
    _said(ACM, acm_mode="V(hub) also installs Advanced Cluster Management."),
    KUBE_LOGIN,
    _said(CLUSTER, zero_egress="Warn of what is likely to fail without a route to the internet."),
    _said(CLUSTER, https_proxy="The cluster's proxy, through which Argo CD can reach a public host even then."),
    _said(KEYS, kms_key_arn="The key for volumes, which the default storage class then uses."),
    efs_file_system_id=Option("str", "The file system for the class C(efs-sc). Without one no driver is installed."),
    role_arns=Option("dict", "Roles as M(rosette.aws.rosa_workload_roles) returns them. The driver needs C(efs_csi)."),
    oidc_endpoint_url=Option("str", "The cluster's OIDC issuer, for the platform metadata."),
    vpc_id=Option("str", "The cluster's VPC, for the platform metadata."),
)
_module("rosa_acm_import", OWNER, ACM, KUBE_LOGIN)

_module(
    "rosa_api",
    path=Option(
        "str",
        "A path on OCM's host. One that does not start with /api/ is taken to be under /api/clusters_mgmt/v1.",
        required=True,
    ),
    method=Option("str", "The HTTP method.", choices=("GET", "POST", "PATCH", "PUT", "DELETE"), default="GET"),
    query=Option("dict", "The query's parameters."),
    body=Option("dict", "The JSON body."),
    secret_body=Option(
        "dict",
        "Laid over O(body), map by map. Put secrets here, where every value is kept out of output "
        "and of the system log.",
        secret=True,
    ),
    all_pages=Option("bool", "Read every page of a list into RV(objects).", default=False),
)
_module(
    "rosa_cluster_info",
    cluster=PART["cluster"].but(
        description="A cluster's name or id. If there is none such, the list is empty.",
        required=False,
        aliases=("name",),
        excludes=("search",),
    ),
    search=Option("str", "A search in OCM's syntax."),
    include_machine_pools=Option("bool", "Add each cluster's pools, as OCM describes them.", default=False),
)
_module(
    "rosa_version_info",
    _HOSTED,
    version=Option("str", "Only this minor or exact version, in quotes.", limits=(version,)),
    channel_group=VERSIONS["channel_group"].but(description="Where versions come from.", default="stable"),
)
_module(
    "rosa_machine_type_info",
    instance_types=strings("Only these. Wildcards such as m7i.* are allowed."),
    category=Option("str", "Only this category, such as general_purpose or accelerated_computing."),
    architecture=Option("str", "Only this architecture.", choices=("amd64", "arm64")),
    availability_zones=strings("Only those that are offered in all of these zones of O(region)."),
)
