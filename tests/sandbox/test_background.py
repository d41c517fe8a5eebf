"""`start`, `env` and `stop`: one sandbox across commands, and nothing left behind."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from sandbox import exports
from sandbox.kube import binaries
from sandbox.state import State

ROOT = Path(__file__).parents[2]
SANDBOX = [sys.executable, "-m", "sandbox"]
CALLERS_OWN = dict.fromkeys(
    ("AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_ENDPOINT_URL_LOGS", "RHCS_TOKEN"), "callers-own"
)
CREATE = "import boto3; boto3.client('logs', 'us-east-1').create_log_group(logGroupName='g')"


class Caller:
    """Someone with credentials of their own, in a project whose path a shell would split."""

    def __init__(self, folder):
        self.project, self.temporary, self.state = (folder / name for name in ("it's $mine", "t m'p", "state"))
        for path in (self.project / "below", self.temporary):
            path.mkdir(parents=True)
        (self.project / "ansible.cfg").touch()
        self.env = CALLERS_OWN | {"PATH": os.defpath, "PYTHONPATH": str(ROOT), "AWS_EC2_METADATA_DISABLED": "true"}
        self.env |= {"HOME": str(folder), "TMPDIR": str(self.temporary), "XDG_STATE_HOME": str(self.state)}

    def begin(self, *command, cwd="."):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.project / cwd, env=self.env, text=True, **pipes)

    def run(self, *command, expect=0, cwd="."):
        process = self.begin(*command, cwd=cwd)
        output, errors = process.communicate(timeout=120)
        assert process.returncode == expect, output + errors
        return output, errors

    def __call__(self, *arguments, **options):
        return self.run(*SANDBOX, *arguments, **options)

    def records(self):
        return list(self.state.glob("rosette/sandboxes/*.json"))

    def process(self):
        [record] = self.records()
        return psutil.Process(json.loads(record.read_text())["pid"])

    def leftovers(self):
        return [*self.temporary.iterdir(), *self.state.glob("rosette/sandboxes/*.*")]


@pytest.fixture
def caller(tmp_path):
    caller = Caller(tmp_path)
    yield caller
    for record in caller.records():  # A sandbox ends when its record goes.
        record.unlink()


def assert_ended(*processes):
    def running():
        return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]

    for _ in range(100):
        psutil.wait_procs(running(), timeout=0.1)
    assert running() == []


def test_commands_share_the_one_sandbox_of_two_starts_until_it_is_stopped(caller):
    starts = [caller.begin(*SANDBOX, "start", "--existing-vpc") for _ in range(2)]
    said = {start.communicate(timeout=120)[1]: start.returncode for start in starts}
    assert sorted((status, "already" in text) for text, status in said.items()) == [(0, False), (1, True)]
    assert f"already running for {caller.project}" in caller("start", expect=1, cwd="below")[1]
    assert [path.stat().st_mode & 0o077 for path in [*caller.leftovers(), caller.records()[0].parent]] == [0] * 4

    script = caller("env")[0]
    inside = caller.run("sh", "-ec", 'eval "$1"; python -c "$2"; env', "sh", script, CREATE)[0]
    assert ("callers-own" in inside, "PRIVATE_SUBNET_IDS=subnet-" in inside) == (False, True)
    assert caller("writes", "--clear", cwd="below")[0] == "logs CreateLogGroup 200\n"
    assert json.loads(caller("snapshot")[0])["log_groups"] == ["g"]
    assert "no sandbox is running named other" in caller("snapshot", "--name", "other", expect=1)[1]

    changes = json.loads(caller("env", "--format", "json")[0])
    assert set(changes["unset"]) == CALLERS_OWN.keys() - {"AWS_ACCESS_KEY_ID"}
    assert f"RHCS_URL={changes['set']['RHCS_URL']}\n" in inside

    in_ci = caller("env", "--format", "dotenv")[0].splitlines()
    assert "callers-own" not in caller.run("env", *in_ci, "env")[0]
    caller.run("env", *in_ci, "python", "-c", CREATE.replace("'g'", "'h'"))

    process = caller.process()
    assert "stopped" in caller("stop")[1]
    assert caller.leftovers() == []
    assert_ended(process)

    # What the environment still names is the sandbox's own port, and files that are gone.
    late = 'eval "$1"; AWS_MAX_ATTEMPTS=1 python -c "$2"'
    errors = caller.run("sh", "-c", late, "sh", script, CREATE, expect=1)[1]
    assert f'Could not connect to the endpoint URL: "{changes["set"]["AWS_ENDPOINT_URL"]}' in errors


def test_a_killed_sandbox_takes_its_programs_along_and_its_id_is_not_trusted(caller):
    try:
        caller.env[binaries.DIRECTORY_VARIABLE] = str(binaries.directory())
    except binaries.UnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    # The API server starts with a cluster's first request, which would take a whole build.
    with_server = (
        "from sandbox import __main__, background; from sandbox.kube.apiserver import ApiServer\n"
        "server = ApiServer(); background.allow_blank_profile = lambda env: server.__enter__()\n"
        "raise SystemExit(__main__.main())"
    )
    caller.run(sys.executable, "-c", with_server, "start", "--name", "one")
    process = caller.process()
    children = process.children(recursive=True)
    assert {"etcd", "kube-apiserver"} <= {child.name() for child in children}
    process.kill()
    assert_ended(process, *children)

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        [record] = caller.records()
        record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": other.pid}))
        assert "has died" in caller("env", "--name", "one", expect=1)[1]
        assert "had died" in caller("stop", "--name", "one")[1]
        assert other.poll() is None
    assert caller.leftovers() == []


def test_a_start_replaces_a_damaged_record_and_can_be_interrupted(caller):
    (folder := caller.state / "rosette/sandboxes").mkdir(parents=True)
    (folder / "name-one.json").write_text('{"pid": 1')
    start = caller.begin(*SANDBOX, "start", "--name", "one")
    assert "had died" in start.stderr.readline()
    [child] = psutil.Process(start.pid).children()
    start.terminate()
    assert "ended by SIGTERM" in start.communicate(timeout=60)[1]
    assert (start.returncode, child.is_running(), caller.leftovers()) == (128 + signal.SIGTERM, False, [])


def test_a_taken_port_is_named_and_leaves_nothing(caller):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in caller("start", "--ocm-port", str(port), expect=1)[1]
    assert caller.leftovers() == []


def test_with_no_sandbox_stop_succeeds_and_eval_fails_and_hides_the_credentials(caller):
    assert "nothing to stop" in caller("stop")[1]
    script, errors = caller("env", expect=1)
    assert "Start one with `python -m sandbox start`" in errors
    after = caller.run("sh", "-c", 'eval "$1"; echo "status $?"; env', "sh", script)[0]
    assert ("status 1\n" in after, "callers-own" in after, "OCM_CONFIG=/dev/null" in after) == (True, False, True)


def test_a_name_cannot_lead_out_of_the_state_folder(caller):
    assert "is not a name" in caller("stop", "--name", "../x", expect=2)[1]


def test_a_scenario_has_another_sandbox_than_its_project(caller, monkeypatch):
    (caller.project / "below/molecule.yml").touch()
    monkeypatch.chdir(caller.project)
    projects = State(None).path
    monkeypatch.chdir("below")
    assert State(None).path != projects


def test_an_eval_for_a_new_sandbox_unsets_what_only_the_last_one_set():
    shell = {"PATH": "/bin", "KEPT": "yes"}
    shell |= exports.changes(shell, {"RHCS_URL": "old", "SSL_CERT_FILE": "old"})[0]
    values, unset = exports.changes(shell, {"RHCS_URL": "new"})
    assert (values["RHCS_URL"], "PATH" in values, unset) == ("new", False, ["SSL_CERT_FILE"])


def test_an_environment_file_blanks_only_what_boto3_takes_blank_and_refuses_a_line_break():
    assert exports.FORMS["dotenv"]({"A": "b c"}, ["AWS_MAX_ATTEMPTS", "OCM_TOKEN"]) == "OCM_TOKEN=\nA=b c"
    with pytest.raises(SystemExit, match="line break in A"):
        exports.FORMS["dotenv"]({"A": "b\nC=d"}, [])
