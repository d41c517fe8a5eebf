"""The real OCM's answers, and what the product reads from an answer."""

import json
import re
from collections import defaultdict

from ansible_collections.rosette.aws.plugins.module_utils.ocm import client
from ansible_collections.rosette.aws.plugins.plugin_utils.answers.check import deviations, shapes_at
from ansible_collections.rosette.aws.plugins.plugin_utils.drafts.rendering import _InventoryDumper

# Keys that code for two kinds asks of both, or that it has put there itself.
_ASKED_IN_VAIN = {
    "machine pool": ("availability_zone", "status", "use_spot_instances"),
    "node pool": ("availability_zones", "channel", "use_spot_instances"),
    "identity provider": ("users", "_users"),
    "Classic upgrade policy": ("state",),
}


def real_answers(shared):
    """Each file's path and answer, by its name. The path is that of the console's mock data."""
    found = {}
    for file in sorted((shared / "ocm" / "answers").glob("*.json")):
        content = json.loads(file.read_bytes())
        path = re.search(r"/api/\S+?(?=\.json)", content["source"])
        found[file.stem] = path[0] if path else "/api/clusters_mgmt/v1/version_gates", content["answer"]
    return found


class _Watched(dict):
    """An object of an answer, which notes each key that is asked of it."""

    def __init__(self, value, path, seen):
        super().__init__({key: _watched(item, f"{path}{key}", seen) for key, item in value.items()})
        self._path, self._seen = path, seen

    def _note(self, key):
        self._seen.add(f"{self._path}{key}")

    def get(self, key, default=None):
        self._note(key)
        return super().get(key, default)

    def __getitem__(self, key):
        self._note(key)
        return super().__getitem__(key)

    def __deepcopy__(self, _memo):
        return json.loads(json.dumps(self))


def _watched(value, path, seen):
    if isinstance(value, list):
        return [_watched(item, f"{path}[]", seen) for item in value]
    return _Watched(value, f"{path}.", seen) if isinstance(value, dict) else value


class Reader:
    """Stands between the client and the product. It holds each answer to its shape, and notes what is read of it."""

    def __init__(self, monkeypatch):
        self.read, self.deviations, self.unknown = defaultdict(set), set(), set()
        request = client.Ocm.request

        def watched(ocm, method, path, *arguments, **named):
            answer = request(ocm, method, path, *arguments, **named)
            return self._watch(method, path if path.startswith("/api/") else client.CLUSTERS_API + path, answer)

        monkeypatch.setattr(client.Ocm, "request", watched)
        monkeypatch.setitem(_InventoryDumper.yaml_representers, _Watched, _InventoryDumper.represent_dict)

    def _watch(self, method, path, answer):
        self.deviations.update(deviations(method, path, answer))
        if not (shapes := shapes_at(path)):
            self.unknown.update([path] if method == "GET" else [])
            return answer

        def one(document):
            return _Watched(document, "", self.read[next(shape for shape in shapes if shape.only(document))])

        if shapes[0].is_list(method, path):
            return {**answer, "items": [one(item) for item in answer.get("items", ())]}
        return one(answer) if answer else answer

    def undeclared(self):
        """What was read and is in no shape. The keys of a map, such as tags, are the user's."""
        return sorted(
            f"{shape.kind}: {path}"
            for shape, paths in self.read.items()
            for path in paths
            - shape.reads.keys()
            - {"id", *_ASKED_IN_VAIN.get(shape.kind, ())}  # the client pages by id
            if not _is_in_map(shape, path) and not path.startswith("password of ")
        )


def _is_in_map(shape, path):
    leaves = (known for known in shape.reads if not any(other.startswith(f"{known}.") for other in shape.reads))
    return any(path.startswith(f"{leaf}.") for leaf in (*leaves, "properties"))
