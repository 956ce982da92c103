"""Building the in-browser course."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from ..replacing import replace_build
from . import libraries, runtime
from .application import build_application, kernel_wheels
from .bundle import write_bundle
from .distribution import OFFICIAL, Distribution
from .early_start import start_python_early

FOLDER = "lite"


@dataclass(frozen=True)
class Kernel:
    """What a course wants of its kernel."""

    requirements: Sequence[str]  # the libraries that every notebook may use
    own_packages: Sequence[Path]  # folders of Python, besides downhill_kit
    rehearsal: str  # Code that is run unseen at the start, so that the first cell is quick.


def notebook_address(file_name: str) -> str:
    """Where a notebook opens, from the top of the site."""
    return f"{FOLDER}/notebooks/index.html?path={quote(file_name)}"


def build_lite(
    notebooks_folder: Path,
    site_folder: Path,
    kernel: Kernel,
    *,
    title: str,
    pyodide: str | None = None,
) -> None:
    """Write site_folder/lite, from the notebooks in a folder and the files in its data/.

    Nothing there changes unless the whole build has worked.
    """
    notebooks = sorted(notebooks_folder.glob("*.ipynb"))
    modules = {module for path in notebooks for module in libraries.imported_modules(path)}
    distribution = Distribution(pyodide or OFFICIAL)

    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        site_packages = scratch / "site-packages"
        python = scratch / "pyodide"

        print(f"Fetching Pyodide from {distribution.source}", flush=True)
        runtime.fetch_runtime(python, distribution)
        installed = libraries.install(
            site_packages,
            requirements=kernel.requirements,
            own_packages=[Path(__file__).parents[2], *kernel.own_packages],
            kernel_wheels=kernel_wheels(),
            distribution=distribution,
        )
        runtime.fetch_on_demand(python, distribution, modules=modules, installed=installed)

        print("Compiling the course for the browser", flush=True)
        runtime.precompile(python, site_packages, rehearsal=kernel.rehearsal)
        write_bundle(site_packages, python)
        runtime.write_start_settings(python, rehearsal=kernel.rehearsal)

        print("Building JupyterLite", flush=True)
        built = build_application(scratch / "app", files=notebooks_folder, title=title)
        python.rename(built / "pyodide")
        start_python_early(built, title)
        replace_build(built, site_folder / FOLDER)
