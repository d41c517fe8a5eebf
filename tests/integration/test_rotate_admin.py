import json

from tests.support.fleet import hurry
from tests.support.runner import SMALL, attempt, play, quiet, refused, site, writes
from tests.support.world import credentials

OPTIONS = {**SMALL, "enable_cluster_admin": True}


def passwords(box):
    """By label."""
    secrets = box.client("secretsmanager")
    versions = secrets.describe_secret(SecretId="demo-credentials")["VersionIdsToStages"]
    read = {version: secrets.get_secret_value(SecretId="demo-credentials", VersionId=version) for version in versions}
    return {
        label: json.loads(read[version]["SecretString"])["password"]
        for version, labels in versions.items()
        for label in labels
    }


def stop_after(box, count):
    """As a kill would: nothing is written after that many writes. Only the lease goes, as if it had run out."""
    box.log.clear()

    def is_late(request):
        done = [item for item in box.log.writes() if item is not request and "/lease/" not in str(item.body)]
        return request.write and "/lease/" not in str(request.body) and len(done) >= count

    box.faults.add_error(400, "Stopped", "stopped", is_late, times=None)


def test_a_rotation_that_stops_anywhere_leaves_a_working_password_and_a_rerun_converges(box):
    hurry(box)
    assert "Run the site playbook first" in refused(box, OPTIONS, "rotate_admin")
    built = site(OPTIONS).outputs

    def working():
        return {
            label
            for label, text in passwords(box).items()
            if box.ocm.check_password(built["cluster_id"], "admin", text)
        }

    assert "would put it back" in refused(box, {**OPTIONS, "admin_password": "Correct-Horse-42"}, "rotate_admin")
    assert "no break-glass admin root" in refused(box, {**OPTIONS, "admin_username": "root"}, "rotate_admin")
    assert "nothing is rotated" in quiet(box, {**OPTIONS, "enable_cluster_admin": False}, "rotate_admin").warnings[0]
    box.faults.add("deny", lambda request: request.action == "GetSecretValue", times=None)
    plan = play("rotate_admin", OPTIONS, check=True)
    assert writes(box) == []
    box.faults.clear()

    first = credentials(box)
    box.faults.add("lost", lambda request: request.action == "UpdateSecretVersionStage")
    rotated = play("rotate_admin", OPTIONS)
    assert rotated.changes == plan.changes
    assert credentials(box) == {**first, "password": passwords(box)["AWSCURRENT"]}
    assert working() == {"AWSCURRENT"}
    assert passwords(box)["AWSPREVIOUS"] == first["password"]
    assert not any(text in str(rotated) for text in passwords(box).values())
    assert quiet(box, OPTIONS).outputs == built

    seen = set()
    for count in range(1, 6):
        before = credentials(box)["password"]
        stop_after(box, count)
        assert "stopped" in attempt("rotate_admin", OPTIONS).error
        box.faults.clear()
        assert working() & {"AWSCURRENT", "AWSPENDING"}
        seen.add(min(working()))
        if count == 4:
            assert "did not finish" in site(OPTIONS).warnings[0]
            assert working() == {"AWSCURRENT"}
        play("rotate_admin", OPTIONS)
        assert working() == {"AWSCURRENT"}
        assert "AWSPENDING" not in passwords(box)
        assert credentials(box)["password"] != before
    assert seen == {"AWSCURRENT", "AWSPENDING"}
    quiet(box, OPTIONS)
