"""The OCM simulator accepts what Red Hat's own `rosa` CLI sends.

The recorded requests are replayed in one story, with the recording's ids replaced by the simulator's.
"""

import json
import re

from tests.support.fake_account import Api, FakeAccount, in_minutes, mocked_aws

# The CLI was recorded against a stub that accepts anything, and the real service refuses these two.
# Capture to the reason and a correction, with which the rest of the body must be accepted.
REFUSED = {
    "create-machinepool-hcp-full": ("same unit", {"management_upgrade": {"max_surge": "2", "max_unavailable": "1"}}),
    "edit-autoscaler-hcp": ("at least 600", {"max_pod_grace_period": 600}),
}
# Patterns in the order of replay. A capture is replayed at the first that matches it.
STORY = """
    create-oidc-config-* create-dns-domain-hcp create-dns-domain-classic create-*-role create-cluster-*
    create-kubeletconfig-* create-tuning-config create-log-forwarder-cloudwatch create-*
    edit-cluster-autonode edit-cluster-proxy edit-cluster-delete-protection-on edit-machinepool-* edit-*
    grant-* revoke-*
    upgrade-machinepool* delete-upgrade-machinepool upgrade-cluster-hcp-dry-run upgrade-cluster-hcp delete-upgrade-hcp
    upgrade-* delete-upgrade-* delete-[!co]* hibernate-* resume-* delete-cluster-* delete-*
"""
CLUSTERS = {"hcp-min": 1, "hcp-full": 2, "hcp-auth": 4, "classic-one": 7, "classic-multi": 8}
# The recording's id for what a capture creates.
CREATES = {
    "create-oidc-config-managed": f"o{1:031}",
    "create-oidc-config-unmanaged": f"o{2:031}",
    "create-dns-domain-hcp": "d001.example.com",
    "create-dns-domain-classic": "d002.example.com",
    "create-admin": "identity-provider-8",
    "create-idp-github": "identity-provider-2",
    "create-image-mirror": "image-mirror-1",
    "create-tuning-config": "tuning-config-1",
    "create-log-forwarder-cloudwatch": "log-forwarder-1",
    "create-log-forwarder-s3": "log-forwarder-2",
    "upgrade-cluster-hcp": "upgrade-policy-1",
    "upgrade-cluster-classic-gate": "upgrade-policy-4",
    "upgrade-machinepool": "upgrade-policy-5",
}


def prepare_aws(api):
    """Make what the recording takes for granted, and return its ids by the recording's."""
    fake_account, anyone, network_account = api.fake_account, {"AWS": "*"}, "210987654321"
    fake_account.account_roles("demo", version="4.21")
    fake_account.account_roles("shared-HCP-ROSA")
    fake_account.account_roles("pathed-HCP-ROSA", external_id="dummy-external-id", path="/team/rosa/")
    for name in ("audit", "karpenter", "karpenter-2"):
        fake_account.role(name, anyone)
    for name in ("route53", "vpc-endpoint"):
        fake_account.role(name, anyone, account=network_account)
    for name in ("demo-logs", "other-logs"):
        fake_account.bucket(name)
    api.settings.capacity_reservations["cr-00000000000000000"] = ("us-east-1a", "m7i.xlarge")
    api.settings.autonode_floor = "4.20"
    me = api.get("/api/accounts_mgmt/v1/current_account")
    secret = fake_account.client("secretsmanager").create_secret(Name="key", SecretString="dummy")
    ids = {
        "org-1": me["organization"]["id"],
        "account-1": me["id"],
        "gate-1": "gate-ocp-4-21",
        "subnet-6db604b9790926a58": fake_account.private[0],
        "subnet-5cdee38b63ce760c3": fake_account.private[1],
        "subnet-4bb8105636c4b080e": fake_account.private[2],
        "subnet-192a859ba261de67b": fake_account.public,
        "sg-ee83baa7a5ba1eb95": fake_account.ec2.create_security_group(
            GroupName="a", Description="a", VpcId=fake_account.vpc
        )["GroupId"],
        "rosa-private-key-demo-oidc-a5b7w9d4-eLjEcT": secret["ARN"].rpartition(":")[2],
    }
    for number in (1, 2):
        ids[f"00000000-0000-4000-8000-{number:012}"] = fake_account.client("kms").create_key()["KeyMetadata"]["KeyId"]
    for zone in ("Z000000000000INTERNAL", "Z0000000000000INGRESS"):
        made = fake_account.client("route53", network_account).create_hosted_zone(
            Name="a.example", CallerReference=zone
        )
        ids[zone] = made["HostedZone"]["Id"].rpartition("/")[2]
    return ids


class Replay:
    def __init__(self, api):
        self.api, self.ids = api, prepare_aws(api)

    def translated(self, request):
        text = json.dumps(request)
        for recorded, actual in self.ids.items():
            text = text.replace(recorded, actual)
        text = re.sub(r"20\d\d-\d\d-\d\dT[\d:]+Z", in_minutes(60), text)
        # The recording gives these the same id on every cluster, or creates them as part of something else.
        for recorded in ("a1b2", "kubelet-config-0", "htpasswd-user-3"):
            if collection := re.search(f'"(/api/[^"]+)/{recorded}"', text):
                text = text.replace(f"/{recorded}", f"/{(actual := self.api.items(collection[1])[0]['id'])}")
                text = text.replace(f'"{recorded}"', f'"{actual}"')
        return json.loads(text)

    def send(self, name, request):
        method, path, body, query = (request[part] for part in ("method", "path", "body", "query"))
        if name in REFUSED and "aws_inquiries" not in path:
            reason, correction = REFUSED[name]
            assert reason in self.api.refusal(method, path, body, **query)
            body |= correction
        if name.endswith("-gate") and query.get("dryRun") == "true":
            # The stub offered the next minor without a change of channel.
            self.api.patch(re.sub(r"(/control_plane)?/upgrade_policies", "", path), {"channel": "stable-4.21"})
            assert self.api.expect(400, method, path, body, **query)["details"][0]["id"] == self.ids["gate-1"]
            return
        reply = self.api.send(method, path, body, **query)
        assert reply.status_code < 300, f"{name}: {method} {path}: {reply.text}"
        if reply.status_code == 201:
            self.note(name, reply.json)

    def note(self, name, created):
        if created.get("kind") == "Cluster":
            self.api.fake_account.let_operators_in(created)
            assert self.api.get(created["href"])["state"] == "ready"
            if created["name"] in CLUSTERS:
                self.ids[f"c{CLUSTERS[created['name']]:031}"] = created["id"]
        elif name in CREATES:
            self.ids[CREATES[name]] = created["id"]

    def play(self, name, requests):
        if name == "delete-oidc-config-managed":
            self.remove_clusters()
        for request in requests:
            self.send(name, self.translated(request))

    def remove_clusters(self):
        for cluster in self.api.items("/clusters"):
            self.api.patch(f"{cluster['href']}/delete_protection", {"enabled": False})
            self.api.delete(cluster["href"])


def writes(capture):
    """Without usage telemetry, logins and thumbprints, which change nothing."""
    return [
        request
        for request in json.loads(capture.read_text()).get("requests", [])
        if request["method"] != "GET" and not re.search(r"/events$|^/auth/|oidc_thumbprint$", request["path"])
    ]


def test_every_recorded_write_is_accepted(shared):
    wire = shared / "ocm" / "wire"
    story = (capture for pattern in (*STORY.split(), "*") for capture in sorted(wire.glob(f"{pattern}.json")))
    captures = {capture.stem: writes(capture) for capture in story}
    assert sum(map(len, captures.values())) > 100
    with mocked_aws() as aws_client:
        replay = Replay(Api(FakeAccount(aws_client)))
        for name, requests in captures.items():
            replay.play(name, requests)
