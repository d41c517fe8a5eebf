"""The path from one version to another, and the channel that each hop needs."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..core.documents import Doc
from .client import Ocm
from .versions import catalogue, describe_version, group_of, matching, minor_of, minor_order, order


class Upgrades:
    """The upgrades within one channel group. `own` are those that OCM lists for a cluster or pool at `live`."""

    def __init__(self, ocm: Ocm, live: str, own: Collection[str], group: str, *, hosted: bool) -> None:
        self._versions = catalogue(ocm, group, hosted=hosted)
        self._live, self._own = live, own
        self._described = describe_version(ocm, live, group, hosted=hosted)
        # The rosa CLI has deprecated these lists, in cmd/list/version/cmd.go.
        self._has_edges = any(item.get("available_upgrades") for item in (self._described, *self._versions.values()))

    def first_steps(self) -> list[str]:
        """List the next versions, oldest first.

        Its own list ends at its channel's minor, and a pool's at the control plane. The catalogue adds what is beyond.
        """
        newest = {minor_of(item): order(item) for item in matching(None, self._own)}
        listed = self._after(self._live, self._described)
        beyond = (item for item in listed if minor_of(item) not in newest or order(item) > newest[minor_of(item)])
        return matching(None, {*self._own, *beyond})

    def path(self, wanted: str) -> list[str]:
        """Return the fewest hops to `wanted`, by way of the newest versions. Empty if there is no way."""
        paths = {step: [step] for step in self.first_steps()}
        frontier = list(paths)
        while frontier and not matching(wanted, paths):
            reached = []
            for version in sorted(frontier, key=order, reverse=True):
                for hop in self._after(version, self._versions.get(version, {})):
                    if hop not in paths:
                        paths[hop] = [*paths[version], hop]
                        reached.append(hop)
            frontier = reached
        # For a minor, the newest patch among the surest.
        targets = reversed(matching(wanted, paths))
        best = min(targets, key=lambda item: (item not in self._own, item not in self._versions), default=None)
        return paths[best] if best else []

    def is_guess(self, path: Iterable[str]) -> bool:
        """Tell whether a path has a hop that OCM has not listed."""
        return not self._has_edges and any(hop not in self._own for hop in path)

    def next_minor(self, version: str) -> str | None:
        later = (minor_of(raw) for raw in self._versions if minor_order(raw) > minor_order(version))
        return min(later, key=minor_order, default=None)

    def _after(self, version: str, document: Doc) -> list[str]:
        if self._has_edges:
            return [item for item in document.get("available_upgrades") or () if item in self._versions]
        minors, at = (minor_of(version), self.next_minor(version)), order(version)
        return [item for item in self._versions if minor_of(item) in minors and order(item) > at]


def next_minor(ocm: Ocm, live: str, own: Collection[str], group: str, *, hosted: bool) -> str | None:
    """Return the version that an upgrade to the next minor would end at. A cluster's own channel may not list it."""
    upgrades = Upgrades(ocm, live, own, group, hosted=hosted)
    wanted = upgrades.next_minor(live)
    path = upgrades.path(wanted) if wanted else []
    return path[-1] if path and not upgrades.is_guess(path) else None


def channel_for(version: Doc, group: str, target: str) -> str | None:
    """Return the group's lowest channel that holds this version and reaches `target`."""
    major, minor = minor_order(target)
    if not version.get("available_channels"):  # OCM does not say. Only even minors have an eus channel.
        return f"{group}-{major}.{minor + minor % 2 if group == 'eus' else minor}"
    own = (item for item in version["available_channels"] if group_of(item) == group)
    return min((item for item in own if minor_order(item) >= (major, minor)), key=minor_order, default=None)
