---
argument_specs:
  main:
    short_description: Take a ready cluster to Argo CD syncing a repository
    description:
      - Installs OpenShift GitOps, the EFS driver and storage classes, and makes the cluster an ACM hub or spoke.
      - Needs the Python library C(kubernetes) on the host that talks to the cluster's API.
    options:
      rosa_enable_gitops_bootstrap:
        type: bool
        description: Install OpenShift GitOps and the root Application. Off unless set. Switching it off uninstalls nothing.
      rosa_gitops_git_repo_url:
        type: str
        description: The repository of the root Application. Without it and O(rosa_gitops_sources), Argo CD is installed empty.
      rosa_gitops_git_path:
        type: str
        description: The folder in that repository. Its root unless set.
      rosa_gitops_git_target_revision:
        type: str
        default: HEAD
        description: The branch, tag or commit.
      rosa_gitops_sources:
        type: list
        elements: dict
        description: The root Application's sources, spelt as Argo CD spells them, in place of O(rosa_gitops_git_repo_url).
      rosa_gitops_application_name:
        type: str
        default: cluster-config
        description: The name of the root Application.
      rosa_gitops_auto_prune:
        type: bool
        default: false
        description: Let the root Application delete what is removed from Git.
      rosa_gitops_pass_metadata:
        type: bool
        default: false
        description: Also give the platform metadata to the root's Helm charts, as values under C(platform).
      rosa_gitops_csv:
        type: str
        description: Pins the operator, such as V(openshift-gitops-operator.v1.19.2). Otherwise it follows the default channel.
      rosa_gitops_timeout:
        type: float
        default: 20
        description: Minutes for each wait inside the cluster. Installing ACM gets at least 30.
      rosa_operator_catalog:
        type: str
        description: The CatalogSource in C(openshift-marketplace) that has the operators. V(redhat-operators) unless set.
      rosa_gitops_repositories:
        type: raw
        description: Private repositories, as a map by name or a list. One that is dropped from here is reported, and stays.
        options:
          name:
            type: str
            required: true
            description: Names its Secret, C(repository-NAME).
          url:
            type: str
            description: The address, as the Applications spell it.
          is_prefix:
            type: bool
            default: false
            description: The login serves every repository whose address starts with O(rosa_gitops_repositories.url).
          type:
            type: str
            choices: [git, helm, oci]
            default: git
            description: What the repository holds.
          username:
            type: str
            description: The user for HTTPS.
          password:
            type: str
            no_log: true
            description: The password or token for HTTPS.
          ssh_private_key:
            type: str
            no_log: true
            description: The text of the key for SSH.
          ssh_known_hosts:
            type: str
            description: Lines from C(ssh-keyscan), for a host that Argo CD does not know.
          github_app_id:
            type: str
            description: The id of a GitHub App.
          github_app_installation_id:
            type: str
            description: The id of its installation.
          github_app_private_key:
            type: str
            no_log: true
            description: The text of its key.
          github_app_enterprise_base_url:
            type: str
            description: The API address of GitHub Enterprise.
          ca:
            type: str
            description: The PEM certificates of a private authority for the host.
          enable_oci:
            type: bool
            description: A Helm repository is an OCI registry, and its address has no scheme.
          proxy:
            type: str
            description: A proxy through which Argo CD reaches it.
          state:
            type: str
            choices: [present, absent]
            default: present
            description: V(absent) removes its Secret.
      rosa_enable_efs_csi:
        type: bool
        description: Install the EFS CSI driver and the class C(efs-sc). Unless set, it is on with GitOps.
      rosa_acm_mode:
        type: str
        choices: [noacm, hub, spoke]
        description: The cluster's part in Advanced Cluster Management, none unless set. V(noacm) takes a spoke off its hub.
      rosa_acm_hub:
        type: str
        description: The name of a spoke's hub, a ROSA cluster in the same Red Hat organization.
      rosa_acm_labels:
        type: dict
        description: Labels for the spoke's ManagedCluster, beside C(acm) and C(name).
      rosa_acm_hub_api_token:
        type: str
        no_log: true
        description: A cluster-admin's token for the hub, in place of its break-glass admin or a short-lived one.
      rosa_api_token:
        type: str
        no_log: true
        description: A cluster-admin's token for the cluster, in place of the break-glass admin or a short-lived one.
      rosa_api_proxy_url:
        type: str
        description: An HTTP or SOCKS proxy to the cluster's API and OAuth server. E(HTTPS_PROXY) applies unless it is set.
      rosa_api_ca_bundle:
        type: str
        description: PEM certificates, or a file of them, to trust for those two in place of the system's.
      rosa_api_delegate_to:
        type: str
        description: An inventory host that reaches the cluster's API, and does the work there. It needs no AWS or OCM login.
  destroy:
    short_description: Take a spoke off its hub and drain Karpenter's nodes
    description: Runs before the cluster is deleted. An API that cannot be reached draws a warning, and blocks nothing.
    options: {}
  login:
    short_description: Write a kubeconfig for the break-glass admin
    description: Logs in to the cluster with the password in the credentials secret.
    options:
      rosa_kubeconfig_path:
        type: path
        description: The file to write, with mode 0600. C(~/.kube/rosa-CLUSTER.yaml) unless set. Other entries in it are kept.
