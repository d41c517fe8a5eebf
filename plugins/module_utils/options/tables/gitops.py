"""The work inside a cluster: GitOps, storage and ACM, and how its API is reached."""

from __future__ import annotations

from urllib.parse import urlsplit

from ...core.limits import must
from ..limits import url_login
from ..option import Option, Repeats, Switch, Table, named_items
from .identity import ADMIN

_ON = (Switch("enable_gitops_bootstrap"),)
_SPOKE = (Switch("acm_mode", ("spoke",)),)


def _is_proxy(url: str) -> bool:
    """Tell whether urllib3, which our client uses, takes this as a proxy."""
    try:
        address = urlsplit(url)
        return address.scheme in ("http", "https", "socks5", "socks5h") and bool(address.hostname) and address.port != 0
    except ValueError:
        return False


_REPOSITORY = Table(
    "Repository",
    name=Option("str", "Names its Secret, C(repository-NAME).", required=True),
    url=Option("str", "The address, as the Applications spell it."),
    is_prefix=Option("bool", "The login serves every repository whose address starts with this one.", default=False),
    type=Option("str", "What the repository holds.", choices=("git", "helm", "oci"), default="git"),
    username=Option("str", "The user for HTTPS."),
    password=Option("str", "The password or token for HTTPS.", secret=True),
    ssh_private_key=Option("str", "The text of the key for SSH.", secret=True),
    ssh_known_hosts=Option("str", "Lines from C(ssh-keyscan), for a host that Argo CD does not know."),
    github_app_id=Option("str", "The id of a GitHub App."),
    github_app_installation_id=Option("str", "The id of its installation. Argo CD 3.3 and later can find it."),
    github_app_private_key=Option("str", "The text of its key.", secret=True),
    github_app_enterprise_base_url=Option("str", "The API address of GitHub Enterprise."),
    ca=Option("str", "The PEM certificates of a private authority for the host."),
    enable_oci=Option("bool", "A Helm repository is an OCI registry, and its address has no scheme."),
    proxy=Option("str", "A proxy through which Argo CD reaches it.", limits=(url_login,)),
)

GITOPS = Table(
    "Gitops",
    enable_gitops_bootstrap=Option(
        "bool", "Install OpenShift GitOps and the root Application. Switching it off uninstalls nothing."
    ),
    gitops_git_repo_url=Option(
        "str", "The repository of the root Application. Without it or sources, Argo CD is installed empty.", needs=_ON
    ),
    gitops_git_path=Option("str", "The folder in that repository. Its root unless set.", needs=_ON),
    gitops_git_target_revision=Option("str", "The branch, tag or commit.", default="HEAD", needs=_ON),
    gitops_sources=Option(
        "list",
        "The root Application's sources, spelt as Argo CD spells them, in place of that repository.",
        elements="dict",
        repeats=Repeats(kept=True),
        needs=_ON,
    ),
    gitops_application_name=Option("str", "The name of the root Application.", default="cluster-config", needs=_ON),
    gitops_auto_prune=Option(
        "bool", "Let the root Application delete what is removed from Git.", default=False, needs=_ON
    ),
    gitops_pass_metadata=Option(
        "bool",
        "Also give the platform metadata to the root's Helm charts, as values under C(platform).",
        default=False,
        needs=_ON,
    ),
    gitops_csv=Option(
        "str",
        "Pins the operator, such as V(openshift-gitops-operator.v1.19.2). Otherwise it follows the default channel.",
        needs=_ON,
    ),
    operator_catalog=Option(
        "str",
        "The CatalogSource in C(openshift-marketplace) that has the operators. V(redhat-operators) unless set.",
        needs=(Switch("enable_gitops_bootstrap", unless="enable_efs_csi"),),
    ),
    gitops_repositories=named_items(
        "Private repositories. One that is dropped from here is reported, and stays.", _REPOSITORY, needs=_ON
    ),
    enable_efs_csi=Option(
        "bool", "Install the EFS CSI driver and the class C(efs-sc). Unless set, it is on with GitOps."
    ),
).in_inventory()

ACM = Table(
    "Acm",
    acm_mode=Option(
        "str",
        "The cluster's part in Advanced Cluster Management, none unless set. V(noacm) takes a spoke off its hub.",
        choices=("noacm", "hub", "spoke"),
    ),
    acm_hub=Option("str", "The name of a spoke's hub, a ROSA cluster in the same Red Hat organization.", needs=_SPOKE),
    acm_labels=Option("dict", "Labels for the spoke's ManagedCluster, beside C(acm) and C(name).", needs=_SPOKE),
    acm_hub_api_token=Option(
        "str",
        "A cluster-admin's token for the hub, in place of its break-glass admin or a short-lived one.",
        secret=True,
        needs=(Switch("acm_mode", ("spoke", "noacm")),),
    ),
).in_inventory()

KUBE_ACCESS = Table(
    "KubeAccess",
    api_token=Option(
        "str",
        "A cluster-admin's token for the cluster, in place of the break-glass admin or a short-lived one.",
        secret=True,
    ),
    api_proxy_url=Option(
        "str",
        "An HTTP or SOCKS proxy to the cluster's API and OAuth server. E(HTTPS_PROXY) applies unless it is set.",
        limits=(must(_is_proxy, "must be an http://, https://, socks5:// or socks5h:// address."), url_login),
    ),
    api_ca_bundle=Option(
        "str", "PEM certificates, or a file of them, to trust for those two in place of the system's."
    ),
    gitops_timeout=Option(
        "float",
        "Minutes for each wait inside the cluster. Installing ACM gets at least 30.",
        default=20,
        limits=(must(lambda minutes: minutes > 0, "must be more than 0 minutes."),),
    ),
).in_inventory()

# All that decides how a cluster is logged in to.
KUBE_LOGIN = Table(
    "KubeLogin",
    KUBE_ACCESS,
    enable_cluster_admin=ADMIN["enable_cluster_admin"].but(description="False never logs in as the break-glass admin."),
)
