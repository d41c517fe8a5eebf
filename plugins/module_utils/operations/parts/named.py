"""The one routine for named parts of a cluster: ensure those that are wanted, and remove or report the others."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from ...context import Context
from ...core.documents import Doc, Options, place
from ...core.errors import ServiceError
from ...ocm.login import is_govcloud
from ...ocm.parts import ClusterApi, Part
from ...options.items import Item, ItemList
from ..connect import connect, connect_if_exists

PartFactory = Callable[[ClusterApi, str, Options | None], Part]


@dataclass(frozen=True)
class NamedParts:
    """A module's functions for one kind of part. `result` is the key under which it returns a single one."""

    listed: ItemList
    make: PartFactory
    live_names: Callable[[ClusterApi], Iterable[str]]
    result: str
    hosted_only: bool = False
    optional_api: str = ""  # what to call the parts, if some OCM does not offer them

    def present(self, context: Context, options: Options) -> Doc:
        api = connect(context, options["cluster"], hosted_only=self.hosted_only)
        is_wanted = any(item.is_present for item in self.listed.items(options))
        if self.optional_api and not is_wanted and not self._is_listed(context, api):
            return {}
        result = self.ensure(context, api, options)
        self.tidy(context, api, options)
        return result

    def _is_listed(self, context: Context, api: ClusterApi) -> bool:
        """Tell whether OCM lists these parts to us. If not, they are reported as unchecked."""
        with (
            context.unchecked_if_denied(f"the cluster's {self.optional_api}"),
            where_offered(context, self.optional_api),
        ):
            self.live_names(api)
            return True
        return False

    def absent(self, context: Context, options: Options) -> None:
        if api := connect_if_exists(context, options["cluster"], hosted_only=self.hosted_only):
            for item in self.listed.items(options):
                context.run.remove(self.make(api, item.name, None))

    def ensure(self, context: Context, api: ClusterApi, options: Options, items: Iterable[Item] | None = None) -> Doc:
        """Ensure the items one at a time, since OCM turns down changes that come in quick succession."""
        result = {}
        for item in self.listed.items(options) if items is None else items:
            if item.is_present:
                part = self.make(api, item.name, item.options)
                part.scope, part.declared = item.scope, dict(part.wanted)
                live = context.run.ensure(part)
                if options[self.listed.key]:
                    result = {self.result: {self.listed.key: item.name, **described(part, live)}}
        return result

    def tidy(
        self,
        context: Context,
        api: ClusterApi,
        options: Options,
        ignored: Collection[str] = (),
        *,
        exclusive: bool = False,
    ) -> None:
        """Remove the list's absent items. What the inventory does not declare is reported, or pruned."""
        if not options[self.listed.key]:
            wanted = {item.name: item.is_present for item in self.listed.items(options)}
            live = set(self.live_names(api)) - set(ignored)
            tidy(context, api, self.make, live, dict.fromkeys(live if exclusive else (), False) | wanted)


@contextlib.contextmanager
def where_offered(context: Context, optional_api: str) -> Iterator[None]:
    """Report an API that OCM lacks as unchecked. FedRAMP gets features late."""
    try:
        yield
    except ServiceError as error:
        if not (error.status in (400, 404, 405, 501) or (error.denied and is_govcloud(context.settings["region"]))):
            raise
        context.run.outcome.unchecked.append(f"the cluster's {optional_api}: {error}")


def tidy(context: Context, api: ClusterApi, make: PartFactory, live: Iterable[str], wanted: dict[str, bool]) -> None:
    """Remove the live parts that `wanted` says are not. Those that it leaves out are undeclared."""
    for name in sorted(live):
        if wanted.get(name) is False or (name not in wanted and context.declares_all):
            context.run.declare(make(api, name, None), wanted.get(name))


def described(part: Part, live: Doc) -> Doc:
    """Return a part's id and settings, shaped as the options are, without the secrets."""
    hidden = {field.option for field in part.fields if field.write_only or field.secret}
    result = {"id": live.get("id")}
    for option, value in part.values(live).items():
        if option not in hidden:
            place(result, option, value)
    return result
