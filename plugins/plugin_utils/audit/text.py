"""The report as lines for the job's output."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...module_utils.core.documents import Doc
from ...module_utils.core.plan import show
from .fleet import fleet_findings

_MAX_LINES = 20  # of one cluster; the files and the artifact have them all
_HEADINGS = {
    "errors": "Could not be read",
    "problems": "site would refuse",
    "unchecked": "Not checked",
    "under_way": "Under way",
    "undeclared": "Undeclared",
    "workers_behind": "Behind",
}


def cluster_failure(cluster: Doc, fail_on: Collection[str]) -> str:
    """Say why this cluster fails the job, if it does."""
    failing = [finding for finding in cluster["findings"] if finding in fail_on]
    # Older policies deny these reads, so they count only for those who ask about what they would show.
    if "incomplete" in failing and "exposed" not in fail_on and cluster["unchecked"] == cluster["foreign_unchecked"]:
        failing.remove("incomplete")
    if not failing:
        return ""
    lines = [*_exposed_lines(cluster), *map(_drift_line, cluster["drift"])]
    lines += [f"{heading}: {text}" for key, heading in _HEADINGS.items() for text in cluster[key]]
    if "end_of_life" in cluster["findings"]:
        lines.append(f"{cluster['live']['version']} reached its end of life on {cluster['live']['end_of_life']}.")
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = [
            f"... and {len(lines) - _MAX_LINES} more in the report, or in AWX the artifact rosette_audit_report."
        ]
    return "\n  ".join([f"{cluster['name']}: {_words(', '.join(failing))}.", *lines])


def fleet_failure(report: Doc, fail_on: Collection[str]) -> str:
    found = fleet_findings(report)
    return "\n".join(f"{finding.capitalize()}: {'; '.join(found[finding])}" for finding in found if finding in fail_on)


def overview(report: Doc) -> Iterator[str]:
    summary, clusters = report["summary"], report["clusters"]
    counts = ", ".join(f"{count} {_words(status)}" for status, count in summary["counts"].items() if count)
    yield f"Audit of {len(clusters)} cluster{'' if len(clusters) == 1 else 's'}: {counts}."
    for cluster in (cluster for cluster in clusters if cluster["findings"]):
        yield f"  {cluster['name']}: {_words(', '.join(cluster['findings']))}"
        yield from (f"    {line}" for line in _exposed_lines(cluster)[:_MAX_LINES])
    upgradable = (cluster for cluster in clusters if cluster["name"] in summary["upgradable"])
    lists = {
        "Can upgrade": [f"{cluster['name']} to {cluster['live']['available_upgrades'][-1]}" for cluster in upgradable],
        "Undeclared clusters": summary["undeclared_clusters"],
        "Clusters that are gone and left resources": summary["leftovers"],
        "Unused OIDC configs and domains": summary["unused"],
    }
    yield from (f"{heading}: {', '.join(names)}" for heading, names in lists.items() if names)
    yield from (f"{_HEADINGS[key]}: {text}" for key in ("errors", "unchecked") for text in report[key])


def _exposed_lines(cluster: Doc) -> list[str]:
    return [
        f"Exposed: {row['resource']} {row['reason']}, by {row['what']}" for row in cluster["foreign"] if row["exposed"]
    ]


def _drift_line(row: Doc) -> str:
    if row["field"] is None:
        line = f"{row['resource']} is {row['live']}, and declared {row['declared']}"
    else:
        line = f"{row['resource']}: {row['field']} is {show(row['live'])}, and declared {show(row['declared'])}"
    return line if row["mendable"] else f"{line} (site cannot fix it)"


def _words(name: str) -> str:
    return name.replace("_", " ")
