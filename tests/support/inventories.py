"""Inventory folders that the playbooks export and from_tfvars wrote, read back as Ansible reads them."""

import functools
import json

import jsonschema
import yaml

from ansible_collections.rosette.aws.plugins.plugin_utils.drafts.rendering import render
from ansible_collections.rosette.aws.plugins.plugin_utils.variables.inputs import read_inputs
from tests.support.runner import ROOT


class _Loader(yaml.SafeLoader):
    pass


_Loader.add_constructor("!unsafe", _Loader.construct_scalar)
_Loader.add_constructor("!vault", _Loader.construct_scalar)


def loaded(text):
    return yaml.load(text, _Loader)


@functools.cache
def validator(kind):
    return jsonschema.Draft7Validator(json.loads((ROOT / f"docs/{kind}.schema.json").read_bytes()))


def schema_errors(document, kind="inventory"):
    return [f"{error.json_path}: {error.message}" for error in validator(kind).iter_errors(document)]


def options(**variables):
    """A playbook's own variables, as its action gets them."""
    return read_inputs({f"rosa_{name}": value for name, value in variables.items()}, "").options


def written(draft):
    """The variables in a draft's file, without their prefix. The file must fit the inventories' schema."""
    inventory = loaded(render(draft))
    assert schema_errors(inventory) == []
    [variables] = inventory["rosa"]["hosts"].values()
    return {name.removeprefix("rosa_"): value for name, value in variables.items()}
