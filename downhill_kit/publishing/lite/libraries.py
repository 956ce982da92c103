"""Choosing the kernel's libraries, and laying them out as a site-packages folder."""

import io
import re
import shutil
from collections.abc import Callable, Iterable
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..edition.lesson import read_notebook
from .distribution import Distribution

# JupyterLite's kernel: the wheels that come with it, and what those need.
KERNEL_WHEELS = ["ipykernel", "piplite", "pyodide_kernel"]
KERNEL_NEEDS = ["comm", "ipython", "micropip"]

# Their Python does nothing. They exist to carry JavaScript, which the page has already.
FRONT_ENDS = {"jupyterlab-widgets", "widgetsnbextension"}

# What no kernel reads: type stubs, C sources and libraries, and the libraries' own tests.
UNUSED = re.compile(r"\.(pyi|pyc|pxd|pyx|h|c|a|map)$|/(tests|sample_data)/")
NATIVE = (".so", ".pyd")
IMPORT = re.compile(r"^\s*(?:from (\w+)[\w.]* import |import (.+))", re.MULTILINE)


def with_dependencies(names: Iterable[str], dependencies: Callable[[str], list[str]]) -> set[str]:
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in found:
            found.add(name)
            waiting += dependencies(name)
    return found


def imported_modules(notebook: Path) -> set[str]:
    """What the cells import. Text counts too, since it may hold code for the learner to copy."""
    modules = set()
    for cell in read_notebook(notebook).cells:
        for parent, listed in IMPORT.findall(cell.source):
            modules.update(re.findall(r"(?:^|,)\s*(\w+)", parent or listed))
    return modules


def installed_dependencies(package: str) -> list[str]:
    try:
        requirements = [Requirement(line) for line in metadata.requires(package) or []]
    except metadata.PackageNotFoundError as error:
        raise ValueError(
            f"The course needs {package}, which is neither in Pyodide nor installed here. "
            f"Run `pip install {package}`."
        ) from error
    in_browser = {"sys_platform": "emscripten", "extra": ""}
    return [
        requirement.name
        for requirement in requirements
        if requirement.marker is None or requirement.marker.evaluate(in_browser)
        if canonicalize_name(requirement.name) not in FRONT_ENDS
    ]


def unpack_wheel(content: bytes, site_packages: Path) -> None:
    with ZipFile(io.BytesIO(content)) as wheel:
        used = [name for name in wheel.namelist() if not UNUSED.search(name)]
        wheel.extractall(site_packages, members=used)


def copy_installed(package: str, site_packages: Path, distribution: Distribution) -> None:
    """Take a package's Python from this environment. Compiled speed-ups are left behind."""
    for file in metadata.files(package) or []:
        if file.name.endswith(NATIVE) and not has_python_twin(file):
            raise ValueError(
                f"The Pyodide in {distribution.source} lacks {package}, which must be compiled "
                "for the browser. Give --pyodide Pyodide's full distribution."
            )
        outside = ".." in file.parts
        private = file.name == "direct_url.json"  # where on this computer it was installed from
        if outside or private or file.name.endswith(NATIVE) or UNUSED.search(file.as_posix()):
            continue
        target = site_packages / file
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.read_binary())


def has_python_twin(compiled: metadata.PackagePath) -> bool:
    """Whether this is only a faster form of Python files that are in the package too."""
    module = compiled.name.partition(".")[0]
    return module.endswith("__mypyc") or Path(compiled.locate()).with_name(f"{module}.py").exists()


def install(
    site_packages: Path,
    *,
    requirements: Iterable[str],
    own_packages: Iterable[Path],
    kernel_wheels: Path,
    distribution: Distribution,
) -> set[str]:
    """Install what every kernel starts with, from Pyodide where it has it. Give the names."""

    def dependencies(package: str) -> list[str]:
        if package in distribution.packages:
            return distribution.dependencies(package)
        return installed_dependencies(package)

    packages = with_dependencies([*KERNEL_NEEDS, *requirements], dependencies)
    for package in sorted(packages):
        if package in distribution.packages:
            unpack_wheel(distribution.read_package(package), site_packages)
        else:
            copy_installed(package, site_packages, distribution)
    for name in KERNEL_WHEELS:
        wheel = next(kernel_wheels.glob(f"{name}-*.whl"))
        unpack_wheel(wheel.read_bytes(), site_packages)
    for folder in own_packages:
        left_out = shutil.ignore_patterns("__pycache__", "*.ipynb", ".*")
        shutil.copytree(folder, site_packages / folder.name, ignore=left_out)
    return packages
