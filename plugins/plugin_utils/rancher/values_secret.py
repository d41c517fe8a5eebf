"""The Secret with Rancher's chart values, which a plan shows and an approval compares by content."""

from __future__ import annotations

import json
from collections.abc import Collection

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.fields import Field
from ...module_utils.core.impacts import NO_IMPACT
from ...module_utils.kube.client import Kube
from ...module_utils.kube.objects import KubeObject
from .cluster import secret_text
from .helm import VALUES_KEY
from .shown_values import masked_edits, shown


class ValuesSecret(KubeObject):
    """The Secret, with two more fields: the values that are no secret, and which of the others change.

    `unforeseen` are the paths of values that we take from the cluster, which a plan for a new one cannot know.
    """

    def __init__(self, kube: Kube | None, document: Doc, *, unforeseen: Collection[str]) -> None:
        super().__init__(kube, document)
        self._unforeseen = unforeseen
        self.fields += (Field("values", impact=NO_IMPACT), Field("masked_values_that_change", impact=NO_IMPACT))
        self.wanted["values"] = shown(self._content(self.manifest))
        self.on_found = self._note_masked_edits

    def values(self, live: Doc) -> Doc:
        return {**super().values(live), "values": shown(self._content(live))}

    def _note_masked_edits(self, live: Doc) -> None:
        self.wanted["masked_values_that_change"] = masked_edits(self._content(live), self._content(self.manifest))

    def _content(self, secret: Doc) -> Doc:
        try:
            content = dict(json.loads(secret_text(secret, VALUES_KEY)))
        except (ValueError, TypeError):  # someone else has written it
            return {}
        for parent, _, key in (path.rpartition(".") for path in self._unforeseen):
            if isinstance(holder := dig(content, parent), dict):
                holder.pop(key, None)
        return content
