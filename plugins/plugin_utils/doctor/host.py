"""Every check of one host. Its clients are read-only."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ...module_utils.core.documents import Doc, dig
from ...module_utils.core.errors import Failure
from ...module_utils.core.plan import Outcome
from ...module_utils.operations.naming import is_hosted
from ..controller import masked
from ..engine.execution import Execution
from ..engine.judging import Summary
from ..engine.procedure import DISCOVER
from ..rosa.known import known_without_login
from ..rosa.site import SITE
from ..variables.inputs import Inputs
from . import account, libraries, logins, needs, permissions, plan
from .anonymous import names_in
from .answers import Answers
from .check import OK, Check, not_checked, run_checks

DOCTOR = dataclasses.replace(SITE, name="doctor", known=known_without_login, takes_lease=False)


@dataclass
class Examined:
    """One host's result. Plain data with no secret."""

    host: str
    checks: list[Check]
    names: list[str]  # the user's, which the report must not show
    summary: Summary | None = None

    @classmethod
    def from_json(cls, document: Doc) -> Examined:
        checks, summary = [Check(**item) for item in document["checks"]], document["summary"]
        return cls(document["host"], checks, document["names"], summary and Summary(**summary))


def examine(host: str, inputs: Inputs) -> Examined:
    doctor = _Doctor(inputs)
    checks = doctor.checks()
    secrets = inputs.secrets | doctor.context.secrets
    for check in checks:
        shown = masked([inputs.spell(text) for text in (check.text, check.remedy, check.identity)], secrets)
        check.text, check.remedy, check.identity = shown
    names = {host, *names_in(inputs.options), *doctor.answers.names} - secrets
    return Examined(host, checks, sorted(names), doctor.execution.summary(host))


class _Doctor:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs, self.answers = inputs, Answers()
        self.execution = Execution(DOCTOR, inputs.options, check_mode=True)
        self.context = self.execution.context
        self.plan, self.reads = Outcome(), list[tuple[str, Doc]]()
        self.is_whole = False  # every step was planned
        self._calls: list[tuple[str, Doc]] = []
        with contextlib.suppress(Failure):  # the logins' checks report it
            self.context.aws.on_call = lambda action, params: self._calls.append((action, dict(params)))
        with contextlib.suppress(Failure):
            self.context.ocm.on_answer = self.answers.watch

    def checks(self) -> list[Check]:
        aws = run_checks("AWS login", lambda: logins.aws_login(self.context))
        ocm = run_checks("OCM login", lambda: logins.ocm_login(self.context))
        planned = run_checks("Plan", self._plan)
        has = {"AWS": aws[0].status == OK, "OCM": ocm[0].status == OK}
        found = [*run_checks("Libraries", libraries.checks), *aws, *ocm]
        for topic, services, finders in self._topics():
            if lacking := [service for service in services if not has[service]]:
                skipped = not_checked(f"there is no {' or '.join(lacking)} login.", "Correct it, and run doctor again.")
                found.append(dataclasses.replace(skipped, topic=topic))
            else:
                found += [check for find in finders for check in run_checks(topic, find)]
        said = [check.text for check in found]
        postponed = dict.fromkeys(item.postponed for item in self.execution.results.values() if item.postponed)
        return [
            *found,
            *planned,
            *run_checks("Plan", lambda: plan.checks(self.plan, postponed, said, is_whole=self.is_whole)),
        ]

    def _topics(self) -> list[tuple[str, tuple[str, ...], list[Callable[[], Iterable[Check]]]]]:
        """List each topic with the logins that it needs, and its checks."""
        context, steps = self.context, self.execution.outputs
        options: Any = {**context.options, **(dig(steps, f"{DISCOVER}.found") or {})}
        is_public = options["private"] is False or options["default_ingress_listening_method"] == "external"
        has_key = bool(options["kms_key_arn"] or options["create_kms_keys"] or options.get("live_kms_key_arn"))
        blocks: list[Callable[[], Iterable[Check]]] = [
            lambda: account.vpc_block(context.aws, zero_egress=bool(options["zero_egress"]), public=is_public),
            lambda: account.bucket_block(context.aws, needs_public_bucket=options["managed_oidc"] is False),
            lambda: account.allowed_images(context.aws),
            lambda: account.default_volume_key(context.aws, has_key=has_key),
            lambda: account.token_version(context.aws),
        ]
        return [
            ("Account linking", ("AWS", "OCM"), [lambda: logins.linking(context, hosted=is_hosted(options))]),
            ("OCM role", ("AWS", "OCM"), [lambda: logins.ocm_role(context, self.plan)]),
            (
                "OCM rights",
                ("OCM",),
                [lambda: logins.ocm_rights(context, self.plan, dig(steps, f"{DISCOVER}.live.id"))],
            ),
            ("Quotas", ("AWS",), [self._quotas]),
            ("Service-linked roles", ("AWS",), [lambda: account.service_roles(context.aws, self.plan)]),
            ("Account-wide blocks", ("AWS",), blocks),
            ("AWS permissions", ("AWS",), [self._permissions]),
            ("OCM's answers", ("OCM",), [lambda: self.answers.read_samples(context.ocm), self.answers.checks]),
        ]

    def _plan(self) -> list[Check]:
        """Plan `site`. Its checks come last, so there is one here only if it raises."""
        execution = self.execution
        problems = execution.plan(self.inputs.problems)
        self.plan, self.reads = execution.outcome(), list(self._calls)
        self.plan.problems[:0] = problems
        self.plan.warnings += self.context.deprecations()
        results = execution.results.values()
        self.is_whole = bool(results) and not any(result.failed or result.postponed for result in results)
        execution.has_preflight = not self.plan.refusals
        return []

    def _quotas(self) -> Iterator[Check]:
        yield from plan.quotas(self.plan, is_whole=self.is_whole)
        yield from account.iam_quotas(self.context.aws, self.plan)

    def _permissions(self) -> Iterator[Check]:
        context, other = self.context, self.context.options["doctor_principal_arn"]
        needed = list(needs.of_plan(context.owner, self.plan, context.options["iam_path"]))
        if other:  # the caller's own reads have just been tried
            reads = (read for read in self.reads if read[0] != "sts:GetCallerIdentity")
            needed += [needs.of_read(context.aws, *read) for read in reads]
        if not self.is_whole:
            yield not_checked("the actions of the steps that the plan did not reach.", "See the plan's checks.")
        for check in permissions.checks(context.owner, other or context.aws.caller.arn, needed):
            if self.is_whole or check.status != OK:
                yield check
