"""One entry for a pool in each zone."""

import pytest

from tests.support.fleet import hurry
from tests.support.runner import SMALL, module, play, quiet, refused, site
from tests.support.world import foreign_vpc, part, pools

ZONES = {f"app-{number}": f"us-east-1{letter}" for number, letter in enumerate("abc")}
APP = {"per_zone": True, "replicas": 1}


def zones(box):
    return {name: pool["availability_zone"] for name, pool in pools(box).items() if not name.startswith("workers")}


def test_the_pools_follow_the_zones_names_and_outlast_a_sleep(box):
    hurry(box)
    network = foreign_vpc(box)
    base = {**SMALL, "multi_az": None, **network, "private_subnet_ids": network["private_subnet_ids"][::-1]}
    options = {**base, "machine_pools": {"app": APP}}
    assert list(site(options).outputs["additional_machine_pools"]) == list(ZONES)
    assert zones(box) == ZONES
    assert quiet(box, {**options, **network}).outcome.undeclared == []
    quiet(box, {**base, "machine_pools": {name: {"availability_zone": zone} for name, zone in ZONES.items()}})
    assert "rosa_machine_pools.app.instance_type" in refused(
        box, {**base, "machine_pools": {"app": {**APP, "instance_type": "r5.xlarge"}}}
    )

    part(box, "PATCH", "node_pools/app-1", {"labels": {"by": "hand"}})
    slept = play("sleep", {**options, "sleep_mode": "delete_cluster", "confirm": "demo"})
    assert not any("does not declare app" in warning for warning in slept.warnings)
    play("wake", options)
    assert (zones(box), pools(box)["app-1"]["labels"]) == (ZONES, {"by": "hand"})

    site({**base, "machine_pools": {"app": {**APP, "state": "absent"}}})
    assert zones(box) == {}
    assert list(module("rosa_machine_pool", cluster="demo", name="app", **APP)["machine_pools"]) == list(ZONES)
    module("rosa_machine_pool", cluster="demo", name="app", per_zone=True, state="absent")
    assert zones(box) == {}


def test_classic_gets_a_pool_in_each_zone(box):
    options = {**SMALL, "hosted_control_plane": False, "multi_az": True, "machine_pools": {"app": APP}}
    site(options)
    found = {name: pool["availability_zones"] for name, pool in pools(box).items() if name != "worker"}
    assert found == {name: [zone] for name, zone in ZONES.items()}
    quiet(box, options)


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({"app": {**APP, "subnet_index": 0}}, "app.per_zone: cannot be true"),
        ({"app": APP, "app-0": {"replicas": 1}}, "app.per_zone: stands for app-0"),
        ({"a" * 14: APP}, "which is too long"),
        ({"workers": APP}, "rosa_machine_pools.workers: that name is for the default pools"),
    ],
)
def test_a_wrong_entry_is_refused_first(box, entries, reason):
    assert reason in refused(box, {**SMALL, "machine_pools": entries})
