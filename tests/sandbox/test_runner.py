"""`python -m sandbox run`: what the command sees, what it cannot reach, and how it ends."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from sandbox.command import run_command
from sandbox.guard import EXPLANATION, refusing_proxy

ROOT = Path(__file__).parents[2]
SANDBOX = [sys.executable, "-m", "sandbox"]
CALLERS_OWN = (
    *("AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_REGION", "AWS_ENDPOINT_URL_EC2"),
    *("AWS_CONTAINER_AUTHORIZATION_TOKEN", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONFIG_FILE", "EC2_SECRET_KEY"),
    *("ROSA_TOKEN", "OCM_TOKEN", "OCM_CONFIG", "RHCS_TOKEN", "RHCS_CLIENT_SECRET", "no_proxy"),
)
PROBE = """
import json, os, shutil, subprocess, sys
import boto3, requests

def ask(*arguments):
    return subprocess.check_output(["python", "-m", "sandbox", *arguments], text=True)

def refusal():
    # Sent only once the proxy is known to be the sandbox's own.
    assert os.environ["https_proxy"].startswith("http://127.0.0.1:")
    try:
        requests.get("https://api.example.invalid")
    except requests.exceptions.ProxyError as error:
        return str(error)

boto3.client("logs", "us-east-1").create_log_group(logGroupName="g")
print(json.dumps({
    "environment": dict(os.environ),
    "profiles": boto3.Session().available_profiles,
    "ocm_config": open(os.environ["OCM_CONFIG"]).read(),
    "python": shutil.which("python"),
    "refusal": refusal(),
    "writes": [ask("writes", "--clear"), ask("writes")],
    "snapshot": json.loads(ask("snapshot")),
}))
sys.exit(7)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One run, by a caller who has credentials of their own in variables and in files."""
    home = tmp_path_factory.mktemp("home")
    (home / ".aws").mkdir()
    (home / ".aws/credentials").write_text("[mine]\naws_access_key_id = callers-own\n")
    (home / ".ocm.json").write_text('{"access_token": "callers-own"}')
    environment = dict.fromkeys(CALLERS_OWN, "callers-own") | {"HOME": str(home), "PATH": os.defpath, "KEPT": "yes"}
    environment["AWS_EC2_METADATA_DISABLED"] = "true"
    command = [*SANDBOX, "run", "--log", str(home / "log"), "--", "python", "-c", PROBE]
    process = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert process.stdout, process.stderr
    return json.loads(process.stdout) | {"process": process, "log": (home / "log").read_text()}


def test_exit_status_is_the_commands(run):
    assert run["process"].returncode == 7


def test_callers_credentials_are_hidden(run):
    assert "callers-own" not in run["process"].stdout
    assert (run["profiles"], run["ocm_config"], run["environment"]["KEPT"]) == ([], "{}", "yes")
    assert "AWS_REGION" not in run["environment"]


def test_own_interpreter_is_first_on_the_path(run):
    assert Path(run["python"]).parent == Path(sys.executable).parent


def test_outside_address_is_refused_and_nothing_else_is_printed(run):
    assert EXPLANATION in run["refusal"]
    assert run["process"].stderr == f"sandbox: refused a connection to api.example.invalid:443. {EXPLANATION}.\n"


def test_plain_http_is_refused_too():
    with refusing_proxy() as proxy, requests.Session() as session:
        session.trust_env = False
        response = session.post("http://api.example.invalid", data="x", proxies={"http": proxy})
    assert (response.status_code, response.reason) == (403, EXPLANATION)


def test_command_can_ask_what_was_written_and_what_exists(run):
    assert run["writes"] == ["logs CreateLogGroup 200\n", ""]
    assert run["snapshot"] == {"log_groups": ["g"]}
    assert json.loads(run["log"])["body"] == {"logGroupName": "g"}


def test_termination_reaches_the_command_on_the_chosen_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*SANDBOX, "run", "--ocm-port", str(port), "--", "sh", "-c", 'echo "$RHCS_URL"; exec sleep 60']
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        url = process.stdout.readline()
        process.terminate()
        assert process.wait(timeout=30) == 128 + signal.SIGTERM
    assert url == f"http://127.0.0.1:{port}\n"


def test_missing_command_is_reported(capsys):
    assert run_command(["no-such-command"], {"PATH": os.defpath}) == 127
    assert "cannot run no-such-command" in capsys.readouterr().err


def test_questions_outside_a_run_are_explained(tmp_path):
    process = subprocess.run(
        [*SANDBOX, "writes"], env={"HOME": str(tmp_path)}, cwd=ROOT, capture_output=True, text=True
    )
    assert (process.returncode, "only inside" in process.stderr) == (1, True)
