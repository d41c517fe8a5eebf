"""Versions and upgrades. Those that only the upgrade playbook can ask for are in test_upgrade.py."""

from tests.support.fake_account import upgrade
from tests.support.rejections.case import CLASSIC, HCP, NEW_CLASSIC, NEW_HCP, Case, Request, create


def _upgrade(label, on, collection):
    return Case(
        f"an upgrade of {label} to a version that is not offered",
        "rosa CLI, tests/e2e/test_rosacli_upgrade.go",
        on,
        {"openshift_version": "4.20.99"},
        "openshift_version",
        "4.20.99",
        Request(f"POST {collection}", lambda _: upgrade("4.20.99", 60), "not an available upgrade"),
        step="upgrade",
    )


def _pool(label, source, version, reason):
    def body(stage):
        machine = {"aws_node_pool.instance_type": "m5.xlarge", "subnet": stage.subnets()["private_subnet_ids"][0]}
        return {"id": "old", "replicas": 1, "version.id": f"openshift-v{version}", **machine}

    return Case(
        f"a new pool at a version {label}",
        source,
        HCP,
        {"machine_pools": {"old": {"replicas": 1, "version": version}}},
        "machine_pools.old.version",
        version,
        Request("POST node_pools", body, reason),
        step="machine_pool",
    )


CASES = [
    *(
        Case(
            f"a new {label} cluster at a version of another group",
            "rhcs, tests/e2e/negative_day_one_test.go",
            on,
            {"openshift_version": "4.20.22", "channel_group": "stable"},
            "openshift_version",
            "4.20.22",
            create({"version.id": "openshift-v4.20.22"}, "4.20.22"),
            step="eligibility",
        )
        for label, on in (("HCP", NEW_HCP), ("Classic", NEW_CLASSIC))
    ),
    _upgrade("HCP", HCP, "control_plane/upgrade_policies"),
    _upgrade("Classic", CLASSIC, "upgrade_policies"),
    _pool("above the control plane's", "rhcs, tests/e2e/hcp_machine_pool_test.go", "4.20.9", "must not be above"),
    _pool("three minors behind", "rhcs, tests/e2e/hcp_machine_pool_test.go", "4.17.1", "4.17.1"),
    _pool("that does not exist", "rosa CLI, tests/e2e/hcp_machine_pool_test.go", "4.19.99", "4.19.99"),
    Case(
        "a pool's upgrade to what is no version",
        "rosa CLI, tests/e2e/hcp_machine_pool_test.go",
        HCP,
        {"default_machine_pool_version": "wrong"},
        "default_machine_pool_version",
        "wrong",
        Request("POST node_pools/workers/upgrade_policies", lambda _: upgrade("wrong", 60), "not an available upgrade"),
    ),
]
