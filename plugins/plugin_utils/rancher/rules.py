"""What can be said of Rancher's variables without asking any service.

A rule that names no source is about what our own steps need.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from ...module_utils.core.documents import dig
from ...module_utils.core.problems import Problem, blocked, invalid, required
from ...module_utils.options.checks import limit_problems
from ...module_utils.options.option import Table
from ..rke2.context import RancherOptions
from ..rke2.versions import Release, is_release, release
from ..variables.rancher_tables import RANCHER
from . import tls
from .values import BadKey, chart_values

# The first Kubernetes minor that each Rancher chart's kubeVersion refuses (chart/Chart.yaml at each tag).
KUBERNETES_LIMIT: dict[tuple[int, ...], int] = {
    (2, 9): 31,
    (2, 10): 32,
    (2, 11): 33,
    (2, 12): 34,
    (2, 13): 35,
    (2, 14): 36,
    (2, 15): 37,
}
# The first patch of each minor whose HelmChart has valuesSecrets (helm-controller 0.16.7, by RKE2's go.mod).
_FIRST_PATCH = {30: 12, 31: 8, 32: 4}
_CHART_VERSION = re.compile(r"v?(\d+)\.(\d+)\.(\d+)(?:-[0-9A-Za-z.-]+)?", re.ASCII)
_WITHOUT_RANCHER = Table("", RANCHER.without("rancher_helm_repo", "rancher_acme_server_url"))
_SOLVER_SETTINGS: Final = ("aws_access_key_id", "aws_secret_access_key", "acme_email")


def numbers(version: str | None) -> tuple[int, ...]:
    """Return a chart version's three numbers, or none if it is malformed."""
    match = _CHART_VERSION.fullmatch(version or "")
    return tuple(map(int, match.groups())) if match else ()


def too_new(kubernetes: Release, rancher: str) -> str | None:
    limit = KUBERNETES_LIMIT.get(numbers(rancher)[:2])
    if limit is None or kubernetes[:2] < (1, limit):
        return None
    return f"Rancher {rancher} runs only on Kubernetes below 1.{limit}, and this is {kubernetes.series}"


def rancher_problems(options: RancherOptions) -> Iterator[Problem]:
    yield from _version_problems(options)
    yield from limit_problems(RANCHER if options["rancher_install"] else _WITHOUT_RANCHER, options)
    if not options["rancher_install"]:
        return
    yield from _certificate_problems(options)
    yield from _values_problems(options)


def _version_problems(options: RancherOptions) -> Iterator[Problem]:
    for option, version, example in (
        ("rancher_version", options["rancher_version"], "2.14.1"),
        ("rancher_cert_manager_version", options["rancher_cert_manager_version"], "v1.20.2"),
    ):
        if version and not numbers(version):
            yield invalid(option, f"must look like {example}. It is {version!r}.")
    if () < numbers(options["rancher_cert_manager_version"]) < (1, 15):  # its chart's first with crds.enabled
        yield invalid("rancher_cert_manager_version", "must be v1.15.0 or later.")
    if not (options["version"] and is_release(options["version"])):
        return
    kubernetes = release(options["version"])
    if kubernetes[:3] < (1, max(kubernetes.minor, 30), _FIRST_PATCH.get(kubernetes.minor, 0)):
        yield invalid(
            "version", "is too old to take chart values from a Secret. Use v1.30.12, v1.31.8, v1.32.4 or later."
        )
    if options["rancher_install"] and (reason := too_new(kubernetes, options["rancher_version"])):
        yield invalid("version", f"{reason}. Lower it, or raise `rancher_version`.")


def _certificate_problems(options: RancherOptions) -> Iterator[Problem]:
    strategy = options["rancher_cert_use_strategy"]
    if strategy is None:
        yield required("rancher_cert_use_strategy", "is required: module, rancher or supply.")
    cert, key = options["rancher_tls_public_cert"], options["rancher_tls_private_key"]
    needed: dict[str, object] = {}
    if strategy == "supply":
        needed = {"rancher_tls_public_cert": cert, "rancher_tls_private_key": key}
    elif strategy == "rancher":
        solver = options["rancher_cert_manager_configuration"]
        needed = {f"rancher_cert_manager_configuration.{name}": solver and solver[name] for name in _SOLVER_SETTINGS}
    missing = [option for option, value in needed.items() if not value]
    yield from (blocked(f"With `rancher_cert_use_strategy` {strategy}, `{option}` is required.") for option in missing)
    if strategy == "supply" and cert and key:
        yield from tls.supplied_problems(cert, options["rancher_tls_public_chain"], key, options["fqdn"])
    if options["rancher_tls_ca"] and not tls.certificates(options["rancher_tls_ca"]):
        yield invalid("rancher_tls_ca", "is not PEM certificates. Give the text, not a path.")


def _values_problems(options: RancherOptions) -> Iterator[Problem]:
    where = "rancher_helm_chart_values"
    try:
        values = chart_values(options, private_ca=False)
    except BadKey as error:
        yield invalid(where, f"{error}.")
        return
    if options["fqdn"] and values.get("hostname") != options["fqdn"]:
        yield invalid(
            where, f"must have hostname: {options['fqdn']}, which the DNS record and the certificate are for."
        )
    # Rancher's chart/templates/_helpers.tpl
    exposure = dig(values, "networkExposure.type") if numbers(options["rancher_version"]) >= (2, 14) else None
    by_ingress = exposure in (None, "ingress")
    has_ingress = by_ingress and dig(values, "ingress.enabled") is not False and values.get("tls") != "external"
    shares_secret = dig(values, "ingress.tls.secretName") in (None, "tls-rancher-ingress")
    if has_ingress and shares_secret and dig(values, "ingress.tls.source") != "secret":
        yield invalid(
            where,
            "must have ingress.tls.source: secret. With another source, the chart overwrites the "
            "certificate that `rancher_cert_use_strategy` provides.",
        )
