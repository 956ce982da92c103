"""The pins, the ranges, and the check for wheels."""

import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools import wheels


@pytest.fixture
def dependencies(root):
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = map(Requirement, project["dependencies"])
    return {canonicalize_name(requirement.name): requirement for requirement in requirements}


def pins(path, python="3.12"):
    """The version that a requirements file fixes for each package, on one version of Python."""
    lines = [line.split("#")[0] for line in path.read_text("utf-8").splitlines() if "==" in line]
    versions = {}
    for pin in map(Requirement, lines):
        if pin.marker is None or pin.marker.evaluate({"python_version": python}):
            versions[canonicalize_name(pin.name)] = str(pin.specifier).removeprefix("==")
    return versions


@pytest.mark.parametrize("python", wheels.PYTHONS)
def test_every_dependency_is_pinned_within_its_range(root, dependencies, python):
    pinned = pins(root / "requirements.txt", python)
    for name, requirement in dependencies.items():
        assert pinned[name] in requirement.specifier, name


def test_every_range_admits_the_version_that_colab_has(root, dependencies):
    colab = pins(root / "tests/browser/colab_versions.txt")
    for name in dependencies.keys() & colab.keys():
        assert colab[name] in dependencies[name].specifier, name


def test_a_kernel_in_the_browser_is_asked_for_no_server_or_converter(dependencies):
    browser = {"sys_platform": "emscripten"}
    asked = {
        name
        for name, requirement in dependencies.items()
        if requirement.marker is None or requirement.marker.evaluate(browser)
    }
    assert {"numpy", "matplotlib", "anywidget"} <= asked
    assert [name for name in asked if name.startswith(("jupyter", "nb"))] == []


@pytest.mark.parametrize("extra", ["homework", "lite"])
def test_an_extra_is_pinned_within_its_ranges_and_a_learner_does_not_get_it(root, extra):
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    pinned = pins(root / f"requirements-{extra}.txt")
    for requirement in map(Requirement, project["optional-dependencies"][extra]):
        assert pinned[requirement.name] in requirement.specifier, requirement.name
        assert requirement.name not in pins(root / "requirements.txt")


def test_binder_adds_only_versions_that_are_tested(root):
    tested = pins(root / "requirements-dev.txt")
    assert pins(root / "binder/requirements.txt").items() <= tested.items()


def test_the_wheel_check_fails_the_platforms_that_lack_a_wheel(tmp_path, monkeypatch, capsys):
    with zipfile.ZipFile(tmp_path / "toy-1-py3-none-win_amd64.whl", "w") as wheel:
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    requirements = tmp_path / "requirements.txt"
    requirements.write_text(f"--no-index\n--find-links {tmp_path.as_uri()}\ntoy\n")
    monkeypatch.setattr(wheels, "PYTHONS", ["3.12"])
    with pytest.raises(SystemExit, match="5 of these"):
        wheels.main([str(requirements)])
    assert "Windows, x64, Python 3.12: wheels alone" in capsys.readouterr().out
