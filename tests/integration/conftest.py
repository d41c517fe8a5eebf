"""Fixtures for tests that act on single AWS resources."""

import pytest

from ansible_collections.rosette.aws.plugins.module_utils.context import Context
from tests.support.world import foreign_vpc

HERE = {"region": "us-east-1", "cluster_name": "demo"}


@pytest.fixture
def owner(box):
    return Context(HERE).owner


@pytest.fixture
def subnet(box):
    [found] = box.client("ec2").describe_subnets(SubnetIds=foreign_vpc(box, "a")["private_subnet_ids"])["Subnets"]
    return found
