"""Resources that belong to the Red Hat organisation and not to one cluster."""

from __future__ import annotations

from collections.abc import Callable

from ..core.documents import Doc, Options, dig
from ..core.errors import ServiceError, Uncertain
from ..core.fields import Field, ignored
from ..core.impacts import CHANGES_ADDRESSES, REMOVES_ACCESS, Impacts
from ..core.resource import IfForeign, Resource
from ..core.waiting import retrying
from .client import ACCOUNTS_API, Ocm, literal, segment
from .parts import aws_lag

_OCM_ROLE_LABEL = "sts_ocm_role"


def current_account(ocm: Ocm) -> Doc:
    """Return the caller's Red Hat account. This is also the cheapest check of the credentials."""
    return ocm.memo.get("account", lambda: ocm.get(f"{ACCOUNTS_API}/current_account"))


def organization(ocm: Ocm) -> Doc:
    return dict(current_account(ocm)["organization"])


def billing_accounts(ocm: Ocm) -> list[str]:
    search = "quota_id='cluster|byoc|moa|marketplace'"
    quotas = ocm.items(f"{_organization_path(ocm)}/quota_cost", search=search, fetchCloudAccounts=True)
    linked = [account for quota in quotas for account in quota.get("cloud_accounts", ())]
    return sorted({account["cloud_account_id"] for account in linked if account.get("cloud_provider_id") == "aws"})


def classic_workers(ocm: Ocm, cluster_id: str) -> int | None:
    """Return the workers that a Classic cluster has reported to Red Hat. Only an HCP cluster's status has them."""
    try:  # as Red Hat's console does, in src/services/accountsService.ts
        found = ocm.items(
            f"{ACCOUNTS_API}/subscriptions", search=f"cluster_id = {literal(cluster_id)}", fetchMetrics=True
        )
    except ServiceError as error:
        if not error.denied:
            raise
        return None
    counts = (dig(metrics, "nodes.compute") for item in found for metrics in item.get("metrics") or ())
    return next((int(count) for count in counts if count), None)  # 0 is a cluster that reports nothing


def has_capability(ocm: Ocm, name: str) -> bool | None:
    """Tell whether Red Hat has given the organisation this capability. None means that the caller may not ask."""
    try:
        found = ocm.memo.get("capabilities", lambda: ocm.get(_organization_path(ocm), fetchCapabilities=True))
    except ServiceError as error:
        if not error.denied:
            raise
        return None
    return any((item["name"], item["value"]) == (name, "true") for item in found.get("capabilities", ()))


def linked_ocm_roles(ocm: Ocm) -> list[str]:
    label = ocm.find(f"{_organization_path(ocm)}/labels/{_OCM_ROLE_LABEL}")
    return [arn for arn in (dig(label, "value") or "").split(",") if arn]


def _organization_path(ocm: Ocm) -> str:
    return f"{ACCOUNTS_API}/organizations/{segment(organization(ocm)['id'])}"


class OcmRoleLink(Resource):
    """One ARN in the organisation's label, which holds a role for each AWS account."""

    kind = "link to the OCM role"
    impacts = Impacts(delete=REMOVES_ACCESS)
    computed = ()
    if_foreign = IfForeign.REUSE

    def __init__(self, ocm: Ocm, arn: str) -> None:
        super().__init__(arn)
        self.ocm = ocm

    @property
    def shared_id(self) -> str:
        return f"{self.name.split(':')[4]} {self.kind} of {organization(self.ocm)['id']}"

    def read(self) -> Doc | None:
        return {"arn": self.name} if self.name in linked_ocm_roles(self.ocm) else None

    def create(self, values: Doc) -> Doc:
        value = ",".join([*linked_ocm_roles(self.ocm), self.name])
        self.ocm.post(f"{_organization_path(self.ocm)}/labels", {"key": _OCM_ROLE_LABEL, "value": value})
        return {"arn": self.name}

    def delete(self, live: Doc) -> None:
        label = f"{_organization_path(self.ocm)}/labels/{_OCM_ROLE_LABEL}"
        if others := [arn for arn in linked_ocm_roles(self.ocm) if arn != self.name]:
            self.ocm.patch(label, {"key": _OCM_ROLE_LABEL, "value": ",".join(others)})
        else:
            self.ocm.delete(label)


class Unnamed(Resource):
    """A resource that takes no tag and whose id OCM chooses, so `keep` must store the id. None means none yet."""

    collection = ""

    def __init__(
        self, ocm: Ocm, name: str, known_id: str | None, wanted: Options, keep: Callable[[str | None], None]
    ) -> None:
        super().__init__(known_id or f"for {name}", wanted)
        self.ocm = ocm
        self.known_id = known_id
        self.keep = keep

    @property
    def shared_id(self) -> str:
        return str(self) if self.known_id else ""

    def read(self) -> Doc | None:
        return self.ocm.find(f"{self.collection}/{segment(self.known_id)}") if self.known_id else None

    def remedy(self) -> str:
        return "build a new cluster with the other one"

    def create(self, values: Doc) -> Doc:
        # There is nothing to look for after an unclear answer, so a first one may stay behind, unused.
        created = retrying(
            lambda: self.ocm.post(self.collection, self.body(values)),
            lambda error: 1 if isinstance(error, Uncertain) else aws_lag(error),
        )
        self.keep(created["id"])
        return created

    def delete(self, live: Doc) -> None:
        self.ocm.delete(f"{self.collection}/{segment(live['id'])}")


class OidcConfig(Unnamed):
    kind = "OIDC config"
    impacts = Impacts(delete=REMOVES_ACCESS)
    collection = "/oidc_configs"
    name_option = "oidc_config_id"
    computed = ("id", "issuer_url")
    fields = (
        Field("managed_oidc", "managed", fixed=True, default=True),
        *(Field(option, same=ignored) for option in ("issuer_url", "secret_arn", "installer_role_arn")),
    )


class DnsDomain(Unnamed):
    kind = "DNS domain"
    impacts = Impacts(delete=CHANGES_ADDRESSES)
    serves_one = True
    collection = "/dns_domains"
    name_option = "base_dns_domain"
    fields = (Field("cluster_arch", fixed=True),)
