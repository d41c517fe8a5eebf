"""The files of the public modules. Each is its description from `modules/`, and a call of its `ModuleSpec`."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from ansible_collections.rosette.aws.plugins import module_utils
from ansible_collections.rosette.aws.plugins.module_utils.module_spec import ModuleSpec

from .ansible_docs import AUTHOR, LICENCE, NOTICE, dump
from .typed_dicts import modules_in

_LIST = {"returned": "always", "type": "list"}
_ALWAYS_RETURNED = {
    "changes": {
        "description": "Each change, made or predicted, as C(action), C(kind) and C(name).",
        **_LIST,
        "elements": "dict",
    },
    "notes": {"description": "What was kept, left alone or not checked.", **_LIST, "elements": "str"},
}
_FILE = """\
#!/usr/bin/python
{licence}
# {notice}

from __future__ import annotations

DOCUMENTATION = r\"""
{documentation}\"""

EXAMPLES = r\"""
{examples}\"""

RETURN = r\"""
{returns}\"""

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..{home} import {constant}

SPEC = {constant}
main = SPEC.main

if __name__ == "__main__":
    main()
"""


def sources() -> Iterator[tuple[str, str]]:
    """Yield each module's name and source."""
    for home in modules_in(module_utils):
        for constant, spec in vars(home).items():
            if isinstance(spec, ModuleSpec):
                yield spec.name, _source(spec.name, home.__name__.split(".plugins.")[1], constant)


def _source(name: str, home: str, constant: str) -> str:
    written = yaml.safe_load((Path(__file__).parent / "modules" / f"{name}.yml").read_text(encoding="utf-8"))
    examples, returns = written.pop("examples"), written.pop("returns", {})
    fragments = [f"rosette.aws.{fragment}" for fragment in (f"options.{name}", "options", "common")]
    about = {"version_added": "0.1.0", "author": f"{AUTHOR} (@rosette)", "extends_documentation_fragment": fragments}
    return _FILE.format(
        licence=LICENCE,
        notice=NOTICE,
        documentation=dump({"module": name, **written, **about, **written}),
        examples=examples,
        returns=dump(returns if name.endswith("_info") else {**returns, **_ALWAYS_RETURNED}),
        home=home,
        constant=constant,
    )
