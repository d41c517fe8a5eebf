import json
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.runner import SMALL, attempt, quiet, site, writes


def hold(box, number, seconds):
    lease = {"format": 1, "run": "other", "holder": "pat on laptop", "expires": time.time() + seconds}
    box.client("ssm").put_parameter(
        Name=f"/rosette/demo/lease/{number}", Value=json.dumps(lease), Type="String", Overwrite=True
    )


def leases(box):
    return [item["Name"] for item in box.client("ssm").get_parameters_by_path(Path="/rosette/demo/lease")["Parameters"]]


def test_two_simultaneous_builds_end_with_one_of_everything(box):
    options = {**SMALL, "enable_efs": True, "enable_cluster_admin": True, "lock_seconds": 600}
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(site, [options, options]))

    assert sorted(bool(run.changes) for run in runs) == [False, True]
    assert runs[0].outputs == runs[1].outputs
    for action in ("CreateVpc", "CreateNatGateway", "CreateFileSystem", "CreateSecret", "/oidc_configs", "/clusters"):
        assert len([sent for sent in writes(box) if sent.endswith(action)]) == 1
    assert leases(box) == []


def test_a_second_run_waits_and_then_names_the_holder_while_an_expired_lease_is_taken_over(box):
    hold(box, 1, 3600)
    assert "held by pat on laptop" in attempt("site", {**SMALL, "lock_seconds": 1}).error
    assert writes(box) == []

    hold(box, 1, -1)
    site(SMALL)
    assert box.log.writes()[0].body["Name"] == "/rosette/demo/lease/2"
    assert leases(box) == []

    hold(box, 1, 3600)
    quiet(box, SMALL)  # which needs no lease


def test_a_waiting_run_renews_its_lease_and_stops_when_it_has_lost_it(box):
    box.ocm.settings.install_seconds = 3600
    renewals = []

    def renewed():
        if box.snapshot()["clusters"]:
            renewals.append(1)
        if len(renewals) == 3:
            hold(box, 2, 3600)

    box.faults.after(lambda request: request.action == "PutParameter" and "/lease/" in request.body["Name"], renewed)
    assert "lost its lease on cluster demo to pat on laptop" in attempt("site", {**SMALL, "lock_seconds": 2}).error
    assert leases(box) == ["/rosette/demo/lease/2"]
