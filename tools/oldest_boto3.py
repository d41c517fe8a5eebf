"""Lists which parameters the oldest supported botocore has, for each AWS operation that the collection names.

pip install --no-deps --target /tmp/oldest botocore==1.34.0
python -m tools.oldest_boto3 /tmp/oldest
"""

from __future__ import annotations

import gzip
import json
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from botocore import xform_name
from botocore.loaders import Loader

ROOT = Path(__file__).resolve().parents[1]
LIST = ROOT / "tests/support/oldest_boto3.txt"

# Operations whose names the source puts together.
_COMPOSED = re.compile(r"(create|delete|describe|modify)_(load_balancer|target_group)(s|_attributes)?$")


def named_operations() -> Iterator[tuple[str, str]]:
    """List each operation of the installed botocore whose name is in the source, of the services that it calls."""
    text = "".join(path.read_text() for path in (ROOT / "plugins").rglob("*.py"))
    words, loader = set(re.findall(r'"(\w+)"', text)), Loader()
    called = set(re.findall(r'\.(?:read|find|items|create|change|delete)\(\s*"([\w-]+)",', text))
    for service in sorted(called & set(loader.list_available_services("service-2"))):
        for name in loader.load_service_model(service, "service-2")["operations"]:
            if xform_name(name) in words or (service == "elbv2" and _COMPOSED.match(xform_name(name))):
                yield service, name


def parameters(model: dict[str, Any], operation: str, but: Collection[tuple[str, str]] = ()) -> set[str]:
    """Return the names of an operation's parameters at any depth. `but` has the shapes and names to leave out."""
    names, seen, shapes = set[str](), set[str](), [model["operations"][operation].get("input", {}).get("shape")]
    while shapes:
        if (name := shapes.pop()) and name not in seen:
            seen.add(name)
            shape = model["shapes"][name]
            members = {key: value for key, value in shape.get("members", {}).items() if (name, key) not in but}
            names.update(members)
            shapes += [item.get("shape") for item in (*members.values(), shape.get("member", {}))]
    return names


def main(folder: Path) -> None:
    lines, models = ["# Written by tools/oldest_boto3.py."], dict[str, Any]()
    for service, name in named_operations():
        if service not in models:
            newest = max((folder / "botocore/data" / service).glob("*/service-2.json.gz"))
            models[service] = json.loads(gzip.decompress(newest.read_bytes()))
        has = sorted(parameters(models[service], name)) if name in models[service]["operations"] else ["-"]
        lines.append(" ".join([service, name, *has]))
    LIST.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
