"""The collection as users get it: installed into an empty folder, with nothing of the checkout in reach."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.support.cores import programs
from tests.support.installing import run
from tests.support.runner import ROOT, SMALL, ansible_playbook, writes

NOT_SHIPPED = {"benchmarks", "collections", "extensions", "sandbox", "tests", "tools", "ansible.cfg", "Makefile"}


class User:
    """Someone with one ansible-core, a folder of their own and a small inventory."""

    def __init__(self, box, folder, core, source):
        self.box, self.folder, self.programs = box, folder, programs(core)
        folder.mkdir()
        (folder / "ansible.cfg").write_text(
            "[defaults]\ncollections_path = installed\ncollections_scan_sys_path = no\n"
        )
        variables = {f"rosa_{name}": value for name, value in SMALL.items()}
        (folder / "hosts.json").write_text(json.dumps({"rosa": {"hosts": {"demo": variables}}}))
        run(self.programs / "ansible-galaxy", "collection", "install", "-p", "installed", source, cwd=folder)

    def play(self, *arguments, expect=0, **env):
        env["PATH"] = f"{self.programs}:{self.box.environment()['PATH']}"
        env["ANSIBLE_COLLECTIONS_PATH"] = str(self.folder / "installed")
        return ansible_playbook(self.box, *arguments, "-i", "hosts.json", env=env, expect=expect, cwd=self.folder)


@pytest.fixture
def repository(tmp_path):
    """The tracked files, with their uncommitted edits."""
    folder = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    settings = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for arguments in (["init"], ["add", "."], ["commit", "--message", "All"]):
        run("git", *settings, *arguments, cwd=folder)
    return folder


def assert_product_only(names):
    tops = {Path(name).parts[0] for name in names}
    assert {"plugins", "roles", "playbooks", "meta", "requirements.txt", "LICENSE", "CHANGELOG.md"} <= tops
    assert {"docs/inventory.schema.json", "docs/vars.schema.json"} <= set(names)
    assert tops & NOT_SHIPPED == set()
    hidden = {name for name in names if re.search(r"(^|/)(\.|__pycache__)[^/]*$", name)}
    assert hidden == {f"examples/project/.{name}" for name in ("github", "gitignore", "vscode")}


def test_the_tarball_holds_only_the_product(tarball):
    with tarfile.open(tarball) as archive:
        assert_product_only(archive.getnames())
        assert [member.name for member in archive if not (member.isfile() or member.isdir())] == []


def test_the_tarball_plans_builds_and_destroys_on_the_oldest_core(box, tarball, tmp_path):
    user, empty = User(box, tmp_path / "user", "oldest", tarball), box.snapshot()
    assert "[core 2.16." in user.play("--version")

    assert re.search(r"changed=[1-9]", user.play("rosette.aws.site", "--check", "--diff"))
    assert writes(box) == []

    user.play("rosette.aws.site")
    assert len(box.snapshot()["clusters"]) == 1

    box.log.clear()
    assert "changed=0" in user.play("rosette.aws.site")
    assert writes(box) == []

    user.play("rosette.aws.destroy", "-e", "rosa_confirm=demo rosa_destroy_data=true")
    assert box.snapshot() == empty


def test_an_install_from_git_builds_a_cluster(box, repository, tmp_path):
    user = User(box, tmp_path / "user", "current", f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    installed = user.folder / "installed/ansible_collections/rosette/aws"
    assert_product_only([str(path.relative_to(installed)) for path in installed.rglob("*")])

    user.play("rosette.aws.site")
    assert len(box.snapshot()["clusters"]) == 1


def test_a_missing_library_gets_ansibles_usual_message(box, tarball, tmp_path):
    user = User(box, tmp_path / "user", "current", tarball)
    for library in ("boto3", "requests"):
        hiding = tmp_path / library
        hiding.mkdir()
        (hiding / f"{library}.py").write_text(f"raise ModuleNotFoundError({library!r})")
        playbook = Path(__file__).with_name("without_library.yml")
        output = user.play(playbook, "-e", f"library={library} results={hiding}/results", PYTHONPATH=str(hiding))
        role, module = json.loads((hiding / "results").read_text())
        assert role.startswith(f"Failed to import the required Python library ({library})")
        assert module.startswith(f"Failed to import the required Python library ({library})")
        assert "Traceback" not in output
    assert writes(box) == []
