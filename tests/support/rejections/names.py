"""A cluster's name, domain and tags."""

from tests.support.rejections.case import NEW_HCP, Case, create

CASES = [
    Case(
        "a domain prefix of 16 characters",
        "rosa CLI, pkg/ocm/helpers.go",
        NEW_HCP,
        {"domain_prefix": "a" * 16},
        "domain_prefix",
        "a" * 16,
        create({"domain_prefix": "a" * 16}, "domain_prefix"),
    ),
]
