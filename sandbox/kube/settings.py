"""The knobs of the stand-ins."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Settings:
    # From the first login with a new password until it is accepted, and from then until its groups count.
    provider_seconds: float = 0.2
    group_seconds: float = 0.1
    # Between two rounds of the operators, each of which takes an object one state further.
    round_seconds: float = 0.03
    # Names of clusters whose API and OAuth server drop every connection.
    unreachable: set[str] = field(default_factory=set)
    # In place of the cluster's own OAuth address in the discovery document.
    advertised_oauth_url: str = ""
    # Where the OAuth server sends every login, in place of answering it.
    oauth_redirect_url: str = ""
    catalog: str = "redhat-operators"
    # Repository URL to the password or private key that it asks for. Any other is public, unless its host is .invalid.
    private_repositories: dict[str, str] = field(default_factory=dict)
    # Revisions whose workloads never become healthy.
    degraded_revisions: set[str] = field(default_factory=set)
    # Revision to the error with which the cluster rejects its objects, so that its sync fails.
    rejected_revisions: dict[str, str] = field(default_factory=dict)
    # Revisions that have dropped an object, which stays unless it is pruned.
    shrunken_revisions: set[str] = field(default_factory=set)
    # Revisions with an object whose kind arrives only during the sync.
    revisions_with_new_kinds: set[str] = field(default_factory=set)
    # Git host to the number of comparisons that still fail after Argo CD has been given its key or authority.
    unknown_hosts: dict[str, int] = field(default_factory=dict)
    # By cluster name, in place of `catalog`.
    catalogs: dict[str, str] = field(default_factory=dict)
    further_gitops_versions: set[str] = field(default_factory=set)
    # Tokens that are a cluster-admin's in every cluster.
    admin_tokens: set[str] = field(default_factory=set)
