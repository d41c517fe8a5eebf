"""A cluster that is bootstrapped plainly, and then with every setting."""

from tests.support import world
from tests.support.effects.cases import Mentioned, Planned, Scene, Sent, Story
from tests.support.kube import REPOSITORY
from tests.support.runner import SMALL, site

APPLICATION, SUBSCRIPTION = "(POST|PATCH) .*/applications", "(POST|PATCH) .*/subscriptions"


def _secret(label, option, value, key, *expected):
    """The log hides a Secret's data, so the test adds each Secret that the cluster holds as an action of its own."""
    return Sent(f"gitops_repositories.{label}.{option}", value, "Secret", f"data.{key}", *expected)


def prepare(box):
    box.kube.settings.catalog = "mirrored"
    site({**SMALL, "cluster_name": "hub"})
    return {"pem": world.certificate()}


PLAIN = Scene(
    {"gitops_timeout": 2, "enable_efs": True, "enable_efs_csi": False, "enable_cluster_admin": True},
    [
        Sent("enable_gitops_bootstrap", True, SUBSCRIPTION, "spec.name", "openshift-gitops-operator"),
        Sent("operator_catalog", "mirrored", SUBSCRIPTION, "spec.source"),
        Sent("gitops_csv", "openshift-gitops-operator.v1.19.2", SUBSCRIPTION, "spec.startingCSV"),
        Mentioned("gitops_git_repo_url", REPOSITORY, APPLICATION),
        Sent("gitops_application_name", "platform", APPLICATION, "metadata.name"),
    ],
)
TUNED = Scene(
    {
        "gitops_repositories.ssh.url": "git@git.example.com:a.git",
        "gitops_repositories.app.url": "https://github.example.com/a.git",
        "gitops_repositories.oci.url": "registry.example.com/charts",
    },
    [
        Sent("enable_efs_csi", True, SUBSCRIPTION, "spec.name", "aws-efs-csi-driver-operator"),
        Mentioned("gitops_git_path", "clusters/blue", APPLICATION),
        Mentioned("gitops_git_target_revision", "release-7", APPLICATION),
        Sent("gitops_auto_prune", True, APPLICATION, "spec.syncPolicy.automated.prune"),
        Mentioned("gitops_pass_metadata", True, APPLICATION, "valuesObject"),
        _secret("https", "name", "ours", "name"),
        _secret("https", "url", "https://git.example.com/team/", "url"),
        _secret("https", "username", "robot", "username"),
        _secret("https", "password", "the-password", "password"),
        _secret("https", "proxy", "http://proxy.example.com:3128", "proxy"),
        Mentioned("gitops_repositories.https.is_prefix", True, "Secret", "repo-creds"),
        Sent("gitops_repositories.https.ca", "<pem>", "argocd-tls-certs-cm", 'data."git.example.com"'),
        _secret("ssh", "ssh_private_key", "SSH-KEY", "sshPrivateKey"),
        Mentioned("gitops_repositories.ssh.ssh_known_hosts", "git.example.com ssh-rsa B", "argocd-ssh-known-hosts-cm"),
        _secret("app", "github_app_id", "11", "githubAppID"),
        _secret("app", "github_app_installation_id", "12", "githubAppInstallationID"),
        _secret("app", "github_app_private_key", "APP-KEY", "githubAppPrivateKey"),
        _secret("app", "github_app_enterprise_base_url", "https://github.example.com/api/v3", "githubAppEnterpriseBaseUrl"),
        _secret("oci", "type", "helm", "type"),
        _secret("oci", "enable_oci", True, "enableOCI", "true"),
    ],
)  # fmt: skip
TRIMMED = Scene(
    dict.fromkeys(("gitops_git_repo_url", "gitops_git_path")),
    [
        Mentioned("gitops_sources", [{"repoURL": REPOSITORY, "path": "other"}], APPLICATION, '"path": "other"'),
        Mentioned("gitops_repositories.ssh.state", "absent", "DELETE", "/secrets/repository-ssh"),
        Planned("acm_mode", "spoke", "rosa_acm_hub: is required"),
        Planned("acm_hub", "mother", "no ready ROSA cluster mother", {"acm_mode": "spoke"}),
        Planned(
            "acm_hub_api_token", "sha256~expired", "must be a cluster-admin's", {"acm_mode": "spoke", "acm_hub": "hub"}
        ),
    ],
)
GITOPS = Story([PLAIN, TUNED, TRIMMED], prepare, needs_kube=True)
