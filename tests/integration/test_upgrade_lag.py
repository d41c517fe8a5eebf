"""Upgrades while OCM lags, lists less than it might, or calls one off."""

import itertools

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.ocm.sts import Operator
from ansible_collections.rosette.aws.plugins.plugin_utils.rosa import upgrade_roles
from tests.support.fleet import ADOPTED, Neighbourhood, hurry, versions
from tests.support.runner import attempt, module, play, refused
from tests.support.world import part, sent

POLICIES = "control_plane/upgrade_policies"


@pytest.fixture
def add(box, monkeypatch):
    monkeypatch.setenv("ROSETTE_POLL_SECONDS", "0.002")
    hurry(box)
    return Neighbourhood(box).add


def upgrade(version, **options):
    return module("rosa_upgrade", cluster="demo", version=version, **{"upgrade_timeout": 0.2, **options})


def is_policy(request):
    return request.method == "POST" and request.path.endswith("upgrade_policies")


def after_rejections(box, count, act):
    """Act once OCM has rejected so many upgrades. Twelve are a minute of a real run."""
    seen = itertools.count(1)
    box.faults.after(
        lambda request: is_policy(request) and request.status == 400, lambda: next(seen) == count and act()
    )


def test_a_channel_may_take_over_five_minutes_and_an_agreement_two(box, add):
    add("demo")
    settings = box.ocm.settings
    settings.channel_seconds = settings.agreement_seconds = 3600
    agreed = {"upgrade_acknowledgements_for": ["4.21"]}
    assert "still does not offer 4.21.9 to cluster demo" in upgrade("4.21", **agreed)["msg"]

    # The channel has moved, so this run has only the cluster's list to tell that OCM lags.
    after_rejections(box, 65, lambda: setattr(settings, "channel_seconds", 0))
    assert "missing version gate agreements" in upgrade("4.21", **agreed)["msg"]
    box.faults.clear()
    after_rejections(box, 26, lambda: setattr(settings, "agreement_seconds", 0))
    assert upgrade("4.21", **agreed)["version"] == "4.21.9"
    assert len(sent(box, "gate_agreements")) == 1


def test_an_upgrade_that_is_called_off_fails_the_run_and_the_next_schedules_it_again(box, add):
    add("demo")
    add("classic", hosted=False)
    box.ocm.settings.cancelled_upgrades = {"demo", "classic"}
    assert "to 4.20.14 was cancelled" in module("rosa_upgrade", cluster="classic", version="4.20.14")["msg"]
    box.log.clear()
    assert "to 4.20.14 was cancelled" in attempt("upgrade", {**ADOPTED, "upgrade_to": "4.20.14"}).error
    assert len(sent(box, "upgrade_policies")) == 1

    def delete():
        for policy in part(box, "GET", POLICIES)["items"]:
            part(box, "DELETE", f"{POLICIES}/{policy['id']}")

    box.ocm.settings.cancelled_upgrades, box.ocm.settings.upgrade_start_seconds = set(), 3600
    box.faults.after(lambda request: is_policy(request) and request.write, delete)
    assert "is gone, as after 'rosa delete upgrade', and it still runs 4.20.8" in upgrade("4.20.14")["msg"]
    box.faults.clear()
    hurry(box)
    assert upgrade("4.20.14")["version"] == "4.20.14"


def test_a_conditional_gate_stops_only_the_cluster_that_it_selects(box, add):
    add("demo", "4.21.2")
    box.ocm.settings.selected_by_gates = {"demo"}
    part(box, "POST", "gate_agreements", {"version_gate": {"id": "gate-ocp-4-22"}})
    options = {**ADOPTED, "upgrade_to": "4.22.1"}
    [unchecked] = play("upgrade", options, check=True).outcome.unchecked
    assert "WIF config" in unchecked
    assert "WIF config. Review the changes in 4.22" in upgrade("4.22.1")["msg"]
    assert sent(box, "upgrade_policies") == []
    assert "WIF config" in refused(box, options, "upgrade"), "its channel has moved, so the plan can have a dry run"

    box.ocm.settings.selected_by_gates = set()
    assert upgrade("4.22.1")["version"] == "4.22.1"


def test_a_catalogue_without_upgrades_still_leads_through_two_minors(box, add, monkeypatch):
    add("demo", "4.19.3")
    box.ocm.settings.versions_list_upgrades = False
    options = {**ADOPTED, "upgrade_to": "4.21", "upgrade_acknowledgements_for": ["4.21"]}
    box.client("iam").attach_role_policy(
        RoleName="demo-HCP-ROSA-Installer-Role", PolicyArn="arn:aws:iam::aws:policy/service-role/ROSAInstallerPolicy"
    )
    plan = play("upgrade", options, check=True)
    assert "the path of cluster demo to 4.21.9" in plan.outcome.unchecked[0]
    [warning] = plan.warnings
    assert "demo-HCP-ROSA-Worker-Role lacks" in warning
    assert "Installer" not in warning
    with monkeypatch.context() as patch:
        newer = Operator("new", "openshift-new", "credentials", ())
        patch.setattr(upgrade_roles, "operators", lambda _ocm, version, hosted: [newer] * (version == "4.21.9"))
        assert "adds the operator openshift-new/credentials" in play("upgrade", options, check=True).warnings[0]
    play("upgrade", options)
    assert versions(box) == ["4.21.9", "4.21.9"]
