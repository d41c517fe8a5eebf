from tests.support.runner import SMALL, attempt, quiet, refused, site
from tests.support.world import foreign_vpc, part, pools, sent

TAINTS = [{"key": "a", "value": "1", "effect": "NoSchedule"}, {"key": "b", "schedule_type": "NoExecute"}]


def test_default_pools_are_found_by_name_wherever_they_sit_and_are_edited_in_place(box):
    network = foreign_vpc(box)
    options = {
        **SMALL,
        "multi_az": None,
        **network,
        "machine_pools": {"east": {"replicas": 1, "availability_zone": "us-east-1c"}},
    }
    site(options)
    assert pools(box)["east"]["subnet"] == network["private_subnet_ids"][2]
    # Under one of the two orders, workers-0 is not in the first subnet.
    quiet(box, options)
    quiet(box, {**options, "private_subnet_ids": network["private_subnet_ids"][::-1]})

    raised = site({**options, "default_max_replicas": 5})
    assert sorted(raised.changes) == [f"update machine pool workers-{number}" for number in range(3)]
    assert {name: pool.get("autoscaling", {}).get("max_replica") for name, pool in pools(box).items()} == {
        "east": None,
        "workers-0": 5,
        "workers-1": 5,
        "workers-2": 5,
    }
    # A value that is no longer written is left as it is, and does not fall back to the default.
    quiet(box, options)

    site({**options, "default_replicas": 1})
    assert (pools(box)["workers-0"]["replicas"], pools(box)["workers-0"].get("autoscaling")) == (1, None)


def test_what_the_server_reorders_or_fills_in_is_not_drift_and_zero_is_not_unset(box):
    plain, surging = {"replicas": 0, "taints": TAINTS}, {"replicas": 1, "max_surge": "20%", "max_unavailable": 0}
    options = {**SMALL, "machine_pools": {"plain": plain, "surging": surging}}
    site(options)
    assert pools(box)["plain"]["management_upgrade"]["max_surge"] == "1"
    quiet(box, options)

    part(box, "PATCH", "node_pools/surging", {"management_upgrade": {"max_surge": "20%", "max_unavailable": "10%"}})
    part(box, "PATCH", "node_pools/plain", {"autoscaling": {"min_replica": 0, "max_replica": 3}})
    report = site(options, check=True).report
    assert 'max_unavailable: "10%" -> "0"' in report
    assert "replicas: 0 to 3 -> 0" in report
    site(options)
    assert pools(box)["surging"]["management_upgrade"]["max_unavailable"] == "0%"
    assert pools(box)["plain"]["replicas"] == 0

    site({**SMALL, "machine_pools": {"plain": {"taints": []}, "surging": surging}})
    assert not pools(box)["plain"].get("taints")


def test_a_dropped_pool_is_reported_and_only_ours_is_pruned(box):
    site({**SMALL, "machine_pools": [{"name": "ours", "replicas": 1}, {"name": "named", "replicas": 1}]})
    subnet = pools(box)["ours"]["subnet"]
    part(
        box,
        "POST",
        "node_pools",
        {"id": "theirs", "subnet": subnet, "replicas": 1, "aws_node_pool": {"instance_type": "m5.xlarge"}},
    )

    assert quiet(box, SMALL).outcome.undeclared == [f"machine pool {name}" for name in ("named", "ours", "theirs")]
    assert site({**SMALL, "machine_pools": {"named": {"state": "absent"}}}).changes == ["delete machine pool named"]
    assert site({**SMALL, "prune": True}).changes == ["delete machine pool ours"]
    assert sorted(pools(box)) == ["theirs", "workers"]


def test_pools_grow_before_others_are_tainted_and_the_floor_is_refused_first(box):
    site(SMALL)
    assert "at least 2 untainted nodes" in refused(box, {**SMALL, "default_taints": TAINTS})
    moved = site({**SMALL, "default_taints": TAINTS, "machine_pools": {"general": {"replicas": 2}}})
    assert moved.changes == ["create machine pool general", "update machine pool workers"]


def test_configs_come_before_the_pools_that_name_them_and_go_after(box):
    spec = {
        "profile": [{"name": "tuned", "data": "[main]\nsummary=x\n"}],
        "recommend": [{"priority": 20, "profile": "tuned"}],
    }
    configs = {"kubelet_configs": {"pids": {"pod_pids_limit": 8192}}, "tuning_configs": {"tuned": {"spec": spec}}}
    pool = {"replicas": 1, "kubelet_configs": "pids", "tuning_configs": ["tuned"]}
    assert "pids is not among rosa_kubelet_configs" in refused(box, {**SMALL, "machine_pools": {"p": pool}})
    options = {**SMALL, **configs, "machine_pools": {"p": pool}}
    site(options)
    quiet(box, options)

    assert "while machine pool p uses it" in refused(
        box, {**options, "kubelet_configs": {"pids": {"pod_pids_limit": 9000}}}
    )
    gone = site(
        {**options, "kubelet_configs": {"pids": {"state": "absent"}}, "machine_pools": {"p": {"kubelet_configs": []}}}
    )
    assert gone.changes == ["update machine pool p", "delete kubelet config pids"]


def test_a_pool_is_replaced_only_when_allowed_and_the_old_one_stays_until_the_new_nodes_come(box):
    pool = {"replicas": 2, "instance_type": "m5.xlarge", "labels": {"tier": "app"}}
    site({**SMALL, "machine_pools": {"app": pool}})
    edited = {**SMALL, "machine_pools": {"app": {"replicas": 2, "instance_type": "m6i.xlarge"}}}
    assert "rosa_replace_machine_pools" in refused(box, edited)

    allowed = {**edited, "replace_machine_pools": True}
    box.ocm.settings.stuck_instance_types.add("m6i.xlarge")
    planned = site(allowed, check=True).changes
    assert "has 0 of 2" in attempt("site", {**allowed, "create_timeout": 0.003}).error
    [successor] = set(pools(box)) - {"app", "workers"}
    assert planned == [f"create machine pool {successor}", "delete machine pool app"]

    box.ocm.settings.stuck_instance_types.clear()
    done = site(allowed)
    assert sorted(pools(box)) == [successor, "workers"]
    assert len(sent(box, "/node_pools")) == 1
    assert pools(box)[successor]["labels"] == {"tier": "app"}
    assert done.outputs["additional_machine_pools"]["app"]["id"] == successor
    assert quiet(box, edited).outcome.undeclared == [
        "`machine_pools.app.labels` of machine pool app, which `prune_settings` would reset"
    ]

    site({**allowed, "default_instance_type": "m6i.xlarge"})
    assert "workers" not in pools(box)
    assert list(quiet(box, {**edited, "default_instance_type": "m6i.xlarge"}).outputs["default_machine_pools"]) == [
        "workers"
    ]
    site({**SMALL, "prune": True})
    assert successor not in pools(box)


def test_classic_counts_its_default_pool_in_total_and_refuses_what_only_hcp_has(box):
    classic = {**SMALL, "multi_az": True, "hosted_control_plane": False}
    error = refused(
        box, {**classic, "enable_autonode": True, "machine_pools": {"p": {"replicas": 1, "auto_repair": False}}}
    )
    assert "rosa_enable_autonode: only HCP clusters have it" in error
    assert "rosa_machine_pools.p.auto_repair: only HCP pools have it" in error
    assert "a multiple of 3" in refused(
        box, {**classic, "machine_pools": {"p": {"replicas": 2, "multi_availability_zone": True}}}
    )

    options = {
        **classic,
        "machine_pools": {"one": {"replicas": 1, "subnet_index": 1}},
        "kubelet_configs": {"pids": {"pod_pids_limit": 5000}},
    }
    site(options)
    assert pools(box)["one"]["availability_zones"] == ["us-east-1b"]
    quiet(box, {**options, "hosted_control_plane": None})
    site({**options, "default_max_replicas": 4, "kubelet_configs": {"pids": {"pod_pids_limit": 6000}}})
    assert pools(box)["worker"]["autoscaling"]["max_replicas"] == 12
    assert part(box, "GET", "kubelet_config")["pod_pids_limit"] == 6000

    replaced = {
        **options,
        "replace_machine_pools": True,
        "kubelet_configs": None,
        "default_instance_type": "m6i.xlarge",
    }
    first = site(replaced)
    assert [change.action for change in first.outcome.changes] == ["create"]
    assert "run again to remove machine pool worker" in first.report
    assert site(replaced).changes == ["delete machine pool worker"]
    quiet(box, replaced)
