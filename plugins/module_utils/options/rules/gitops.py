"""Rules between the bootstrap's variables. One that names no source is about what our own variables mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from ...core.problems import OptionPath, Problem, invalid, quoted, required
from ...core.quoting import shown
from ..types import AcmImportOptions, GitopsBootstrapOptions, RepositoryItem
from .iam import key_region_problems
from .sources import source_problems

# Kubernetes, IsDNS1123Subdomain and IsValidLabelValue in apimachinery's validation.go
_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
_LONGEST_NAME = 253
_LABEL_VALUE = re.compile(r"([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?", re.ASCII)
# Anything else is a folder on Argo CD's own disk (go-git, NewEndpoint in plumbing/transport/common.go).
_GIT_URL = re.compile(r"\w+://\S+|[^\s/:]+:\S+")
_SSH_URL = re.compile(r"ssh://|[^/:]*@")
_URL_LOGIN = re.compile(r"https?://[^/]*@|\w+://[^/@]*:(?!\d+/).*@")
_CSV = re.compile(r"openshift-gitops-operator\.v\d+\.\d+\.\d+\S*")
_PUBLIC_HOSTS = re.compile(r"[/@](github\.com|gitlab\.com|bitbucket\.org)[/:]")
_GITHUB_APP = ("github_app_id", "github_app_installation_id", "github_app_private_key")
_NAME_RULE = "lower-case letters, digits, and inner hyphens and dots"
_WITHOUT_SKIPPING = re.compile(r"openshift-gitops-operator\.v1\.(\d|1[0-7])\.")  # they have Argo CD before 3.1


def gitops_problems(options: GitopsBootstrapOptions) -> Iterable[Problem]:
    yield from key_region_problems(options["region"], kms_key_arn=options["kms_key_arn"])
    mode = options["acm_mode"]
    if not options["enable_gitops_bootstrap"]:
        if mode in ("hub", "spoke"):
            yield invalid("acm_mode", f"{mode} needs `enable_gitops_bootstrap`.")
        return
    yield from _root(options)
    for repository in options["gitops_repositories"] or ():
        yield from _repository(repository)
    yield from _rival_logins(options["gitops_repositories"] or [])
    # OLM resolves a startingCSV only among its package's, and Red Hat's catalog names them all so.
    if options["gitops_csv"] and not _CSV.fullmatch(options["gitops_csv"]):
        yield invalid("gitops_csv", "must read like openshift-gitops-operator.v1.19.2.")


def gitops_warnings(options: GitopsBootstrapOptions) -> Iterable[str]:
    """Say what is likely to fail, but may not."""
    if not options["enable_gitops_bootstrap"]:
        return
    repositories = [item for item in options["gitops_repositories"] or () if item["state"] != "absent" and item["url"]]
    for item in repositories:
        if doubt := _login_doubt(item, repositories):
            yield f"{quoted(('gitops_repositories', item['name']))}: {doubt}"
    has_root = options["gitops_git_repo_url"] or options["gitops_sources"]
    if has_root and _WITHOUT_SKIPPING.match(options["gitops_csv"] or ""):
        yield (
            "`gitops_csv`: before 1.18, Argo CD ignores the root Application's SkipDryRunOnMissingResource. An object "
            "whose kind arrives during the sync needs that option in its annotation argocd.argoproj.io/sync-options."
        )
    if not options["zero_egress"]:
        return
    if options["gitops_csv"] and not options["operator_catalog"]:
        yield "`gitops_csv`: with zero egress the catalog has only its default channel, which may lack this version."
    if _PUBLIC_HOSTS.search(options["gitops_git_repo_url"] or "") and not options["https_proxy"]:
        yield "`gitops_git_repo_url`: with zero egress Argo CD cannot reach a public host without a proxy."


def _root(options: GitopsBootstrapOptions) -> Iterable[Problem]:
    url, sources = options["gitops_git_repo_url"], options["gitops_sources"]
    if url and sources:
        yield invalid("gitops_sources", "takes the place of `gitops_git_repo_url`. Give one of the two.")
    elif url:
        yield from _url("gitops_git_repo_url", url)
    elif options["gitops_git_path"]:
        yield invalid("gitops_git_path", "needs `gitops_git_repo_url`.")
    if (options["gitops_git_path"] or "").startswith("/"):  # argo-cd, util/app/path/path.go
        yield invalid("gitops_git_path", "must be relative to the repository's root.")
    for ref, count in Counter(str(source["ref"]) for source in sources or () if source.get("ref")).items():
        if count > 1:  # argo-cd, GetRefSources in util/argo/argo.go
            yield invalid("gitops_sources", f"names the ref {shown(ref)} twice.")
    for source in sources or ():
        yield from source_problems(source, ("gitops_sources",))
        if not isinstance(source.get("repoURL"), str):  # this and the revision's type: the Application's CRD
            yield invalid("gitops_sources", "each needs a repoURL.")
        elif _URL_LOGIN.match(source["repoURL"]):
            yield from _url("gitops_sources", source["repoURL"])
        if not isinstance(source.get("targetRevision", ""), str):
            yield invalid("gitops_sources", "YAML read a targetRevision as a number. Put it in quotes.")
    if not _is_name(options["gitops_application_name"] or "root", _LONGEST_NAME):
        yield invalid("gitops_application_name", f"must be at most {_LONGEST_NAME} {_NAME_RULE}.")


def _is_name(text: str, longest: int) -> bool:
    return len(text) <= longest and bool(_NAME.fullmatch(text))


def _url(option: str | OptionPath, url: str) -> Iterable[Problem]:
    """Check a repository's address. It is never quoted, since it may hold a token."""
    if _URL_LOGIN.match(url):  # the record and the platform's metadata hold the address, and are not secret
        yield invalid(option, "must hold no login. Give that as a username and password in `gitops_repositories`.")
    elif not _GIT_URL.fullmatch(url):
        yield invalid(option, "must read like https://HOST/PATH, ssh://HOST/PATH or git@HOST:PATH.")


def _repository(repository: RepositoryItem) -> Iterable[Problem]:
    option, url = ("gitops_repositories", repository["name"]), repository["url"]
    if not _is_name(repository["name"], longest := _LONGEST_NAME - len("repository-")):
        yield invalid(option, f"its name must be at most {longest} {_NAME_RULE}.")
    if repository["state"] == "absent":
        return
    if not url:
        yield required((*option, "url"))
        return
    if _URL_LOGIN.match(url) or not (repository["enable_oci"] or repository["is_prefix"]):
        yield from _url((*option, "url"), url)
    # go-git, ErrInvalidAuthMethod in plumbing/transport/http and ssh. Argo CD takes a password before a key.
    if repository["password"] and _SSH_URL.match(url):
        yield invalid(option, "an SSH address and ssh_private_key go together. A password is for HTTPS.")
    elif repository["ssh_private_key"] and not repository["password"] and url.startswith(("http://", "https://")):
        yield invalid(option, "an SSH address and ssh_private_key go together.")


def _login_doubt(repository: RepositoryItem, repositories: list[RepositoryItem]) -> str:
    """Say which part of a login Argo CD would ignore or miss (argo-cd, GetGitCreds in repository_types.go)."""
    url, app = repository["url"] or "", [key for key in _GITHUB_APP if repository.get(key)]
    if sum(map(bool, (repository["password"], repository["ssh_private_key"], app))) > 1:
        return "of a password, an SSH key and a GitHub App, Argo CD uses only the first."
    if app and not (repository["github_app_id"] and repository["github_app_private_key"]):
        return "Argo CD ignores a GitHub App that lacks github_app_id or github_app_private_key."
    if app and not repository["github_app_installation_id"]:
        return "before OpenShift GitOps 1.20, a GitHub App needs github_app_installation_id."
    if repository["username"] and not repository["password"]:
        return "has a username and no password."
    if repository["password"] and not repository["username"] and repository["type"] != "git":
        return "has a password and no username, which Argo CD fills in only for Git."
    keyed = [item for item in repositories if item["ssh_private_key"] and (item is repository or item["is_prefix"])]
    if _SSH_URL.match(url) and not any(url.startswith(item["url"] or "") for item in keyed):
        return "has an SSH address and no ssh_private_key, so a key for a prefix of it must be in the cluster."
    return ""


def _rival_logins(repositories: list[RepositoryItem]) -> Iterable[Problem]:
    """Refuse two different logins for one address, of which Argo CD takes either (util/db/repository_secrets.go)."""
    first: dict[object, RepositoryItem] = {}
    for item in (item for item in repositories if item["state"] != "absent" and item["url"]):
        other = first.setdefault((item["url"], item["is_prefix"], item["type"]), item)
        if {**item, "name": ""} != {**other, "name": ""}:
            text = f"has the url of {other['name']}, with different settings. Keep one."
            yield invalid(("gitops_repositories", item["name"]), text)


def acm_problems(options: AcmImportOptions) -> Iterable[Problem]:
    mode, hub = options["acm_mode"], options["acm_hub"]
    if mode != "spoke":
        return
    if not hub:
        yield required("acm_hub", "is required for a spoke.")
    elif hub == options["cluster_name"]:
        yield invalid("acm_hub", "a cluster cannot be its own spoke.")
    for key, value in (options["acm_labels"] or {}).items():
        if not (isinstance(value, str) and _LABEL_VALUE.fullmatch(value)):
            yield invalid(
                "acm_labels", f"the value of {key} must be at most 63 letters, digits, dots, hyphens and underscores."
            )
