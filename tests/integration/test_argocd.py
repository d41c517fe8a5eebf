"""Our waits for Argo CD and OLM, against their stand-ins on one API server and with no cluster around it."""

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.core.client_settings import ClientSettings
from ansible_collections.rosette.aws.plugins.module_utils.core.errors import Failure
from ansible_collections.rosette.aws.plugins.module_utils.core.run import Run
from ansible_collections.rosette.aws.plugins.module_utils.gitops import application, argocd, compute, sync
from ansible_collections.rosette.aws.plugins.module_utils.gitops.applier import KubeApplier
from ansible_collections.rosette.aws.plugins.module_utils.kube.access import Access
from ansible_collections.rosette.aws.plugins.module_utils.kube.client import Kube
from ansible_collections.rosette.aws.plugins.module_utils.options.tables.gitops import KUBE_ACCESS
from sandbox.kube import argo, kinds, olm, openshift
from sandbox.kube.apiserver import ApiServer
from sandbox.kube.settings import Settings
from sandbox.kube.store import Store
from tests.support.kube import REPOSITORY, require_binaries

ARGO, CATALOG, CSV = "openshift-gitops", "redhat-operators", "openshift-gitops-operator.v{}"


class Cluster(Kube):
    """A client before each of whose reads the stand-ins take a round, unless it is told to let some go by."""

    def __init__(self, server, store):
        super().__init__(Access(server.url, server.token, server.authority.pem), ClientSettings())
        self.store, self.knobs, self.idle_rounds = store, Settings(), 0

    def request(self, method, *arguments, **options):
        if method == "GET":
            self.idle_rounds -= 1
            if self.idle_rounds < 0 and olm.GITOPS in olm.reconcile(self.store, olm.Catalog(CATALOG)):
                argo.reconcile(self.store, self.knobs)
        return super().request(method, *arguments, **options)

    def applier(self, planning=False):
        return KubeApplier(Run(planning=planning), self, minutes=0.25)

    def sync(self, *, url=REPOSITORY, prune=False, adds_trust=False, planning=False, **source):
        applier, sources = self.applier(planning), [{"repoURL": url, "path": ".", "targetRevision": "v1", **source}]
        application.apply(applier, {"name": "root", "sources": sources, "prune": prune})
        sync.restart_if_failed(applier, "root")
        sync.await_sync(applier, "root", adds_trust=adds_trust)
        return applier.run.outcome

    def root(self):
        return self.store.get(kinds.APPLICATION, "root", ARGO)

    def edit(self, changes):
        self.store.patch(kinds.APPLICATION, self.root(), changes)


@pytest.fixture(scope="module")
def installed():
    require_binaries()
    with pytest.MonkeyPatch.context() as patch, ApiServer() as server:
        patch.setenv("no_proxy", "127.0.0.1")
        patch.setenv("ROSETTE_POLL_SECONDS", "0.001")
        openshift.furnish(store := Store(server.admin))
        olm.publish(store, olm.Catalog(CATALOG))
        argocd.install((cluster := Cluster(server, store)).applier(), CATALOG, CSV.format("1.17.2"))
        yield cluster


@pytest.fixture
def cluster(installed):
    installed.knobs, installed.idle_rounds = Settings(), 0
    installed.delete(*argocd.APPLICATION, "root", ARGO)
    return installed


def test_a_failed_sync_is_started_again_once_in_each_run(cluster):
    cluster.knobs.rejected_revisions["v1"] = "exceeded quota"
    for _ in range(2):
        with pytest.raises(Failure, match="tasks are not valid; Deployment web: exceeded quota"):
            cluster.sync()
    cluster.knobs.rejected_revisions.clear()
    assert list(map(str, cluster.sync(planning=True).changes)) == [f"create sync of Application {ARGO}/root"]
    assert cluster.root()["status"]["operationState"]["phase"] == "Failed"
    cluster.sync()
    status = cluster.root()["status"]
    assert status["sync"]["status"] == "Synced"
    assert "CreateNamespace=true" in status["operationState"]["operation"]["sync"]["syncOptions"]
    assert not cluster.sync().changes


def test_the_retries_end_before_the_wait_and_those_of_the_last_release_are_no_drift(cluster):
    cluster.sync()
    retry = cluster.root()["spec"]["syncPolicy"]["retry"]
    durations = (retry["backoff"][key] for key in ("duration", "maxDuration"))
    first, most = (int(text[:-1]) * {"s": 1, "m": 60}[text[-1]] for text in durations)
    # NextRetryAt in Argo CD's types.go
    pauses = [min(first * retry["backoff"]["factor"] ** count, most) for count in range(1, retry["limit"] + 1)]
    assert sum(pauses) / 60 < KUBE_ACCESS["gitops_timeout"].default - 5

    cluster.edit({"spec": {"syncPolicy": {"retry": {"limit": 10, "backoff": {"maxDuration": "3m"}}}}})
    assert not cluster.sync().changes
    cluster.sync(targetRevision="v2")
    assert cluster.root()["spec"]["syncPolicy"]["retry"] == retry


def test_what_has_left_git_is_named_and_not_waited_for(cluster):
    cluster.knobs.shrunken_revisions |= {"v1", "v2"}
    [kept] = cluster.sync().kept
    assert kept.startswith("ConfigMap old, which Git no longer has")
    status = cluster.root()["status"]
    assert (status["sync"]["status"], status["resources"][0]["status"]) == ("OutOfSync", "Synced")

    # With pruning on, only what the last sync has spared stays for good.
    cluster.edit({"spec": {"syncPolicy": {"automated": {"prune": True}}}})
    assert cluster.sync(prune=True, planning=True).kept == [kept]
    cluster.edit({"status": {"operationState": {"syncResult": {"resources": None}}}})
    assert "OutOfSync" in cluster.sync(prune=True, planning=True).waits[0]
    assert cluster.sync(prune=True, targetRevision="v2").kept == []


def test_a_source_that_would_prune_everything_is_read_as_an_error(cluster):
    cluster.sync(prune=True)
    refusal = {"type": "SyncError", "message": "Skipping sync attempt to [0]: auto-sync will wipe out all resources"}
    cluster.edit({"status": {"sync": {"status": "OutOfSync"}, "conditions": [refusal]}})
    assert "SyncError: Skipping sync" in cluster.sync(prune=True, planning=True).waits[0]


def test_the_verdict_on_a_setting_that_was_since_dropped_does_not_count(cluster):
    cluster.sync(helm={"releaseName": "a"})
    cluster.idle_rounds = 5
    cluster.sync()
    assert "helm" not in cluster.root()["status"]["sync"]["comparedTo"]["source"]


@pytest.mark.parametrize(
    ("url", "trust"),
    [("git@one.example.com:a.git", {"ssh_known_hosts": "one.example.com ssh-rsa A"}), (REPOSITORY, {"ca": "PEM"})],
)
def test_a_new_host_key_or_authority_gets_minutes_to_arrive(cluster, url, trust):
    cluster.knobs.unknown_hosts = {"one.example.com": 12, "git.example.com": 12}  # polls, which take 3 minutes
    with pytest.raises(Failure, match="Give the host's `ssh_known_hosts` or `ca`"):
        cluster.sync(url=url)
    argocd.connect(cluster.applier(), [{"name": "ours", "url": url, **trust}], [])
    cluster.sync(url=url, adds_trust=True)


def test_an_old_operator_needs_an_annotation_for_new_kinds_and_a_new_pin_is_waited_for(cluster):
    cluster.knobs.revisions_with_new_kinds.add("v1")
    with pytest.raises(Failure, match=r"Before OpenShift GitOps 1\.18.*SkipDryRunOnMissingResource"):
        cluster.sync()
    cluster.idle_rounds = 25
    argocd.install(applier := cluster.applier(), CATALOG, CSV.format("1.18.3"))
    assert applier.run.outcome.warnings == []
    cluster.sync()


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([{"repoURL": REPOSITORY, "ref": "values"}], "needs a path or a chart"),
        ([{"repoURL": REPOSITORY, "path": "."}, {"repoURL": REPOSITORY, "ref": "my.values"}], "the ref 'my.values'"),
    ],
)
def test_a_source_that_argo_cd_rejects_is_refused_before_there_is_a_cluster(sources, message):
    applier = KubeApplier(Run(planning=True), None, 1)
    application.apply(applier, {"name": "root", "sources": sources, "prune": False})
    [problem] = applier.run.outcome.problems
    assert message in str(problem)


def test_one_worker_is_enough(cluster):
    for count, waits in ((0, ["worker nodes: 0 of 0 are ready"]), (1, [])):
        for _ in range(2):  # a Node registers, and then turns Ready
            openshift.run_nodes(cluster.store, count)
        compute.await_workers(applier := cluster.applier(planning=True))
        assert applier.run.outcome.waits == waits


def test_an_operator_without_its_default_instance_is_refused_however_that_is_spelt(cluster):
    [subscription] = cluster.store.all(kinds.SUBSCRIPTION)
    setting = {"name": "DISABLE_DEFAULT_ARGOCD_INSTANCE", "value": "True"}
    cluster.store.patch(kinds.SUBSCRIPTION, subscription, {"spec": {"config": {"env": [setting]}}})
    argocd.install(applier := cluster.applier(planning=True), CATALOG, None)
    cluster.store.patch(kinds.SUBSCRIPTION, subscription, {"spec": {"config": None}})
    assert "needs that instance" in str(applier.run.outcome.problems[0])
