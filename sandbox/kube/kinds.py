"""The kinds that the stand-ins read and write."""

from .crds import Kind

_OLM = "operators.coreos.com"
_ACM = "open-cluster-management.io"

NAMESPACE = Kind("v1", "Namespace", "namespaces", namespaced=False)
NODE = Kind("v1", "Node", "nodes", namespaced=False)
SECRET = Kind("v1", "Secret", "secrets")
CONFIG_MAP = Kind("v1", "ConfigMap", "configmaps")
ENDPOINTS = Kind("v1", "Endpoints", "endpoints")
STORAGE_CLASS = Kind("storage.k8s.io/v1", "StorageClass", "storageclasses", namespaced=False)
BINDING = Kind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings", namespaced=False)

PACKAGE = Kind(f"packages.{_OLM}/v1", "PackageManifest", "packagemanifests", status=False)
OPERATOR_GROUP = Kind(f"{_OLM}/v1", "OperatorGroup", "operatorgroups", upstream="olm-operatorgroup")
SUBSCRIPTION = Kind(f"{_OLM}/v1alpha1", "Subscription", "subscriptions", upstream="olm-subscription")
INSTALL_PLAN = Kind(f"{_OLM}/v1alpha1", "InstallPlan", "installplans")
CSV = Kind(f"{_OLM}/v1alpha1", "ClusterServiceVersion", "clusterserviceversions", upstream="olm-clusterserviceversion")
CSI_DRIVER = Kind("operator.openshift.io/v1", "ClusterCSIDriver", "clustercsidrivers", False, "clustercsidriver")

ARGOCD = Kind("argoproj.io/v1beta1", "ArgoCD", "argocds", upstream="argocd")
APPLICATION = Kind("argoproj.io/v1alpha1", "Application", "applications", upstream="argocd-application", status=False)
PROJECT = Kind("argoproj.io/v1alpha1", "AppProject", "appprojects", status=False)

HUB = Kind(f"operator.{_ACM}/v1", "MultiClusterHub", "multiclusterhubs", upstream="multiclusterhub")
MANAGED_CLUSTER = Kind(f"cluster.{_ACM}/v1", "ManagedCluster", "managedclusters", False, "managedcluster")
CLUSTER_SET = Kind(f"cluster.{_ACM}/v1beta2", "ManagedClusterSet", "managedclustersets", namespaced=False)
SET_BINDING = Kind(f"cluster.{_ACM}/v1beta2", "ManagedClusterSetBinding", "managedclustersetbindings")
PLACEMENT = Kind(f"cluster.{_ACM}/v1beta1", "Placement", "placements")
ADD_ON = Kind(f"addon.{_ACM}/v1alpha1", "ManagedClusterAddOn", "managedclusteraddons")
GITOPS_CLUSTER = Kind(f"apps.{_ACM}/v1beta1", "GitOpsCluster", "gitopsclusters")
KLUSTERLET_CONFIG = Kind(f"config.{_ACM}/v1alpha1", "KlusterletConfig", "klusterletconfigs", namespaced=False)
KLUSTERLET = Kind(f"operator.{_ACM}/v1", "Klusterlet", "klusterlets", namespaced=False)

NODE_POOL = Kind("karpenter.sh/v1", "NodePool", "nodepools", namespaced=False)
NODE_CLAIM = Kind("karpenter.sh/v1", "NodeClaim", "nodeclaims", namespaced=False)
