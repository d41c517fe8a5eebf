"""Whoever replaces the released policies with today's files of the same names loses no right."""

import json

import pytest

from tests.support.permissions import listed


def grants(tree, name):
    return {
        (action, resource, json.dumps(statement.get("Condition"), sort_keys=True))
        for statement in json.loads((tree.root / "policies" / name).read_text())["Statement"]
        for action in listed(statement["Action"])
        for resource in listed(statement["Resource"])
    }


@pytest.mark.parametrize("name", ["build.json", "read-only.json"])
def test_a_released_policy_allows_all_that_it_did(release, today, name):
    assert grants(release, name) - grants(today, name) == set()
