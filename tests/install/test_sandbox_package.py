"""The sandbox as a package, and the starter project that uses it, with nothing of the checkout in reach."""

import ast
import os
import shutil
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.installing import environment_with, requirements_in, run
from tests.support.runner import ROOT

PACKAGE = tomllib.loads((ROOT / "sandbox/pyproject.toml").read_text())["project"]
STARTER = ROOT / "examples/project"
# moto imports a service at its first request, and answers "not implemented" if a library is missing.
SERVICES = (
    *("ec2", "efs", "elb", "elbv2", "iam", "kms", "logs", "resourcegroupstaggingapi", "route53", "s3", "s3control"),
    *("secretsmanager", "ssm", "sts"),
)


def names(requirements):
    return {canonicalize_name(Requirement(str(each)).name) for each in requirements}


def imported_by(paths):
    """The distributions that these files import. A module of the checkout, which is in none, stands for itself."""
    modules = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
            elif isinstance(node, ast.ImportFrom):
                assert node.level < len(path.relative_to(ROOT).parts), f"{path} imports from outside the package"
    owners = metadata.packages_distributions()
    tops = {module.split(".")[0] for module in modules} - sys.stdlib_module_names
    return names(owners.get(top, [top])[0] for top in tops)


def test_the_sandbox_declares_exactly_what_it_imports():
    files, rancher = ({*(ROOT / folder).rglob("*.py")} for folder in ("sandbox", "sandbox/rancher"))
    always = names(PACKAGE["dependencies"])
    assert imported_by(files - rancher) | {"ansible-core"} == always  # whose programs it runs
    assert imported_by(rancher) - always == names(PACKAGE["optional-dependencies"]["rancher"]) - {PACKAGE["name"]}


def test_the_wheel_has_every_file_and_the_collections_version(wheel):
    tracked = run("git", "ls-files", cwd=ROOT / "sandbox").splitlines()
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {f"rosette_sandbox/{name}" for name in tracked if name != "pyproject.toml"}
    assert PACKAGE["version"] == yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"]


def test_the_starter_project_asks_for_what_the_collection_needs():
    asked = {each.name: set(each.specifier) for each in requirements_in(STARTER / "requirements.txt")}
    needed = requirements_in(ROOT / "requirements.txt")
    unmet = [each.name for each in needed if not set(each.specifier) <= asked.get(each.name, set())]
    assert unmet == ["python-hcl2"]  # which only from_tfvars needs


@pytest.fixture
def team(tarball, wheel, tmp_path):
    """A copy of the starter project as the collection ships it, and the environment of a shell that works in it."""
    wanted = requirements_in(STARTER / "requirements.txt")
    programs = environment_with(tmp_path / "venv", [*wanted, *map(Requirement, PACKAGE["dependencies"])])
    (project := tmp_path / "our clusters").mkdir()
    (temporary := tmp_path / "tmp").mkdir()
    env = {"PATH": f"{programs}:{os.defpath}", "HOME": str(tmp_path), "TMPDIR": str(temporary), "LC_ALL": "C.UTF-8"}
    # With these, a run that missed the sandbox would fail before its first request.
    env |= {"AWS_PROFILE": "callers-own", "RHCS_URL": "callers-own", "AWS_EC2_METADATA_DISABLED": "true"}
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    run(*pip, "install", "--no-index", "--no-compile", wheel, cwd=project, env=env)
    run("ansible-galaxy", "collection", "install", "-p", "collections", tarball, cwd=project, env=env)
    shutil.copytree(
        project / "collections/ansible_collections/rosette/aws/examples/project", project, dirs_exist_ok=True
    )
    yield project, env
    run("rosette-sandbox", "stop", cwd=project / "molecule/default", env=env)


def test_the_starter_project_passes_molecule_test_and_runs_only_in_its_sandbox(team):
    project, env = team
    assert run("rosette-sandbox", "--help", cwd=project, env=env).startswith("usage: rosette-sandbox ")
    imports = "; ".join(f"import moto.{name}.urls" for name in SERVICES)
    run("python", "-c", imports, cwd=project, env={"PATH": env["PATH"], "HOME": env["HOME"]})

    output = run("molecule", "test", cwd=project, env=env)
    assert "cluster prod" in output
    assert "Check that it is ready" in output
    assert [*Path(env["HOME"]).glob(".local/state/rosette/sandboxes/*.*"), *Path(env["TMPDIR"]).glob("rosette*")] == []

    scenario = project / "molecule/default"
    in_molecule = env | {"MOLECULE_SCENARIO_DIRECTORY": str(scenario)}
    assert run("bin/ansible-playbook", "converge.yml", cwd=scenario, env=in_molecule, expect=1) == ""
    output = run("ansible-playbook", scenario / "converge.yml", cwd=project, env=env, expect=2)
    assert ("only in the sandbox" in output, "Make ROSA clusters" in output) == (True, False)
