"""What a plan may show of Rancher's chart values. A value is masked unless it is known to hold no secret."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...module_utils.core.documents import MASK, Doc
from ...module_utils.core.quoting import may_hold_secret

# As in chart/values.yaml of Rancher 2.14. Left out: bootstrapPassword, proxy, and free text such as extraObjects.
_PLAIN = re.compile(
    r"""
    hostname | replicas | tls | privateCA | additionalTrustedCAs | agentTLSMode | antiAffinity | topologyKey | addLocal
    | debug | features | noProxy | priorityClassName | systemDefaultRegistry | useBundledSystemChart | hostNetwork
    | restrictedAdmin | cacheSyncTimeout | aggregationRegistrationTimeout | rancherImage(Tag|PullPolicy)?
    | certmanager/version | networkExposure/type | rancherNamespaces/enabled | imagePullSecrets/name | extraEnv/name
    | ((auditLog|postDelete|preUpgrade)/)?image/(registry|repository|tag|pullPolicy)
    | (auditLog/)?resources/(limits|requests)/(cpu|memory|ephemeral-storage)
    | auditLog/(enabled|level|destination|hostPath|maxAge|maxBackup|maxSize)
    | ingress/(enabled|includeDefaultExtraAnnotations|ingressClassName|pathType|path|servicePort)
    | (ingress|gateway/gatewayClass)/tls/(source|secretName) | gateway/gatewayClass/(name|ports/https?)
    | ingress/extraAnnotations/(nginx\.ingress\.kubernetes\.io|traefik\.ingress\.kubernetes\.io|cert-manager\.io)
      /(?!.*(auth|snippet|secret|token|key|pass|cookie|header))[a-z.-]+
    | service/(type|disableHTTP) | letsEncrypt/(environment|email|ingress/class)
    | (startup|liveness|readiness)Probe/\w+(Seconds|Threshold)
    | extraTolerations/(key|operator|value|effect|tolerationSeconds) | extraNodeSelectorTerms/(key|operator|values)
    | extraEnv/valueFrom/(secretKeyRef|configMapKeyRef)/(name|key)
    | customLogos/(enabled|volumeKind|volumeName|storageClass|accessMode|size|volumeSubpaths/(emberUi|vueUi))
    | postDelete/(enabled|namespaceList|timeout|ignoreTimeoutError)
    """,
    re.VERBOSE,
)
_PLAIN_VARIABLES = re.compile(
    "CATTLE_(FEATURES|AGENT_TLS_MODE|TLS_MIN_VERSION|TLS_CIPHERS|SYSTEM_DEFAULT_REGISTRY|SYSTEM_CATALOG)"
)
# The maps that those lie in. Any other is masked whole, since its keys may be secrets too.
_GROUPS = re.compile(
    r"""
    auditLog | certmanager | networkExposure | rancherNamespaces | imagePullSecrets | service | postDelete | preUpgrade
    | ((auditLog|postDelete|preUpgrade)/)?image | (auditLog/)?resources(/limits|/requests)?
    | ingress(/tls|/extraAnnotations)? | gateway(/gatewayClass(/tls|/ports)?)? | letsEncrypt(/ingress)?
    | (startup|liveness|readiness)Probe | extraTolerations | extraNodeSelectorTerms | customLogos(/volumeSubpaths)?
    | extraEnv(/valueFrom(/secretKeyRef|/configMapKeyRef)?)?
    """,
    re.VERBOSE,
)
_KEY = re.compile(r"[\w./-]{1,128}")


def shown(values: Doc) -> Doc:
    """Return the values with a mask in the place of each that may be a secret."""
    result: Doc = _masked(values, (), {})
    return result


def masked_edits(before: Doc, after: Doc) -> list[str]:
    """List the masked values that differ, by their paths."""
    old, new = dict[str, list[Any]](), dict[str, list[Any]]()
    _masked(before, (), old)
    _masked(after, (), new)
    return sorted(path for path in {*old, *new} if old.get(path) != new.get(path))


def _masked(value: Any, path: tuple[str, ...], hidden: dict[str, list[Any]]) -> Any:
    """Mask a value, and collect in `hidden` what each mask stands for."""
    name = "/".join(path)
    if isinstance(value, list) and (_GROUPS.fullmatch(name) or _PLAIN.fullmatch(name)):
        return [_masked(item, path, hidden) for item in value]
    if isinstance(value, dict) and (not path or _GROUPS.fullmatch(name)):
        return dict(_entries(value, path, hidden))
    if _PLAIN.fullmatch(name) and _is_plain(value):
        return value
    hidden.setdefault(".".join(path), []).append(value)
    return MASK


def _entries(mapping: Doc, path: tuple[str, ...], hidden: dict[str, list[Any]]) -> Iterator[tuple[str, Any]]:
    is_plain_variable = path == ("extraEnv",) and _PLAIN_VARIABLES.fullmatch(str(mapping.get("name")))
    for key, item in mapping.items():
        # A slip in YAML, or helm's own name=value, makes a key of a password or of a part of one.
        if not _KEY.fullmatch(key) or (item is None and not _PLAIN.fullmatch("/".join((*path, key)))):
            yield MASK, _masked((key, item), (*path, MASK), hidden)
        elif key == "value" and is_plain_variable and _is_plain(item):
            yield key, item
        else:
            yield key, _masked(item, (*path, key), hidden)


def _is_plain(value: Any) -> bool:
    return not (isinstance(value, dict | list) or may_hold_secret(value))
