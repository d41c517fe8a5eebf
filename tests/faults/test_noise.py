"""Services that are flaky, slow to show what is new, or closed to the caller."""

import json
import random
import re

import pytest

from tests.faults.injectors import NOISES, Noise, action_of
from tests.faults.trial import IS_WHOLE, PROCEDURES, SEED

# A policy must allow these under another name: AWS's "Required permissions for Amazon S3 API operations".
S3_ACTIONS = {
    "GetBucketEncryption": "GetEncryptionConfiguration",
    "GetBucketLifecycleConfiguration": "GetLifecycleConfiguration",
    "GetPublicAccessBlock": "GetBucketPublicAccessBlock",
    "HeadBucket": "ListBucket",
    "ListObjectVersions": "ListBucketVersions",
    "PutBucketEncryption": "PutEncryptionConfiguration",
    "PutBucketLifecycleConfiguration": "PutLifecycleConfiguration",
    "PutPublicAccessBlock": "PutBucketPublicAccessBlock",
}
IAM_PREFIXES = {"efs": "elasticfilesystem", "service-quotas": "servicequotas", "resourcegroupstaggingapi": "tag"}


@pytest.mark.parametrize("number", range(3 if IS_WHOLE else 1))
def test_one_request_in_five_fails_while_new_ids_lag_and_tokens_expire(trial, box, number):
    # Patience is counted in polls, so at the default interval this lag would be 50 seconds.
    poll_seconds, box.aws.settings.invisible_seconds, box.ocm.settings.role_visible_seconds = 0.05, 0.5, 0.5
    box.ocm.settings.token_seconds = 3
    for procedure in PROCEDURES:
        noise = Noise(box, f"{procedure} {SEED} {number}")
        box.faults.add_error(401, "CLUSTERS-MGMT-401", "Bearer token is expired", lambda sent: sent.service == "ocm")
        trial.finish(procedure, poll_seconds=poll_seconds)
        requests = box.log.requests
        tokens = sum(request.service == "sso" and request.status == 200 for request in requests)
        print(f"{procedure}: {noise.hit.total()} of {len(requests)} requests failed, and it took {tokens} tokens")
        assert all(noise.hit[kind] for kind in NOISES)
        assert noise.hit.total() > len(requests) / 8
        assert tokens > 1
        trial.compare(procedure)


def is_explained(request, text):
    """By our own words, and not by the service's, which the sandbox makes more helpful than they always are."""
    if request.service == "sso":
        return f"{request.path} answered 403" in text
    if request.service == "ocm":
        return f"403 to {request.action}:" in text
    name = S3_ACTIONS.get(request.action, request.action) if request.service == "s3" else request.action
    action = f"{IAM_PREFIXES.get(request.service, request.service)}:{name}"
    sent = json.dumps(request.body, default=str)
    for before, subject in re.findall(rf"(.*)AWS refused {action} on (.*?): (?:AccessDenied|Unauthorized|403)", text):
        words = re.findall(r"[\w./:-]{4,}", subject)
        if any(word in sent for word in words) or "demo" in before:
            return True
        if not request.write and "demo" not in sent and subject == "the account in us-east-1":
            return True
    return False


def deny_until_explained(trial, procedure, actions):
    """Each action is denied until a run has explained it, and the next run goes on from there.

    Returns those that no run asked for. Plans come first, since only they list a check that they had to leave out.
    """
    box, closed = trial.box, set(actions)
    box.faults.add("deny", when=lambda request: action_of(request) in closed, times=None)
    for check in (True, False):
        while True:
            box.log.clear()
            ended = trial.run(procedure, poll_seconds=0.005, check=check, lock_seconds=1)
            if not (denied := [request for request in box.log.requests if action_of(request) in closed]):
                break
            text = f"{ended.error}\n{ended.remarks}"
            explained = {action_of(request) for request in denied if is_explained(request, text)}
            assert explained, f"denied {sorted(set(map(action_of, denied)))}, and it said: {text}"
            print(f"{procedure}: explained {', '.join(sorted(explained))}", flush=True)
            closed -= explained
        assert ended.error == ""
    trial.compare(procedure)
    return closed


def test_a_denied_call_is_named_with_its_resource(trial):
    for procedure in PROCEDURES:
        clean = trial.clean[procedure]
        actions = sorted(clean.actions)
        actions = actions if IS_WHOLE else random.Random(f"{procedure} {SEED}").sample(actions, 2)
        left = deny_until_explained(trial, procedure, actions)
        if left & set(clean.writes):  # which a resumed run can do without
            trial.start_over(procedure)
            left = deny_until_explained(trial, procedure, left)
        print(f"{procedure}: {len(actions) - len(left)} actions denied and explained. Never asked for: {sorted(left)}")
        # A poll is not sent if the thing is ready at first sight.
        assert len(left) <= 2
        assert not left & set(clean.writes)
