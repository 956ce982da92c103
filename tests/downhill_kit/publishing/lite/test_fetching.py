"""Fetching from a Pyodide distribution, here a made-up one on loopback."""

import hashlib
import json

import nbformat
import pytest

from downhill_kit.publishing.lite import libraries, runtime
from downhill_kit.publishing.lite.distribution import RUNTIME, Distribution
from tests.downhill_kit.publishing.lite.host import hosting

PACKAGES = {  # name: (module, dependencies)
    "numpy": ("numpy", []),
    "scipy": ("scipy", ["numpy"]),
    "thread-pool": ("thread_pool", []),
    "scikit-learn": ("sklearn", ["scipy", "Thread_Pool"]),
    "pandas": ("pandas", ["numpy"]),
}


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "a mirror"
    folder.mkdir()
    packages = {}
    for name, (module, depends) in PACKAGES.items():
        (folder / f"{name}.whl").write_text(name)
        packages[name] = {
            "file_name": f"{name}.whl",
            "imports": [module],
            "depends": depends,
            "sha256": hashlib.sha256(name.encode()).hexdigest(),
        }
    lock = {"info": {"python": "3.14.2"}, "packages": packages}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    return folder


@pytest.fixture
def host(source):
    with hosting(source) as host:
        yield host


def test_only_what_the_notebooks_import_and_the_kernel_lacks_is_fetched(host, tmp_path):
    modules = ["sklearn", "numpy", "math", "not_in_pyodide"]
    distribution = Distribution(f"{host.url}/")
    runtime.fetch_on_demand(tmp_path, distribution, modules=modules, installed={"numpy"})

    wheels = {"scikit-learn.whl", "scipy.whl", "thread-pool.whl"}
    assert {path.lstrip("/") for path, _ in host.sent} == {"pyodide-lock.json", *wheels}
    assert {path.name for path in tmp_path.glob("*.whl")} == wheels
    lock = json.loads((tmp_path / "pyodide-lock.json").read_text())
    depends = {name: entry["depends"] for name, entry in lock["packages"].items()}
    assert depends == {"scikit-learn": ["scipy", "thread-pool"], "scipy": [], "thread-pool": []}


def test_a_folder_serves_as_well_as_a_url(source):
    assert Distribution(str(source)).read_package("pandas") == b"pandas"


def test_a_package_with_the_wrong_hash_is_refused(host, source):
    (source / "pandas.whl").write_text("something else")
    with pytest.raises(ValueError, match=r"pandas\.whl .* does not have the SHA-256 hash"):
        Distribution(host.url).read_package("pandas")


def test_a_missing_file_is_named(host, tmp_path):
    with pytest.raises(ValueError, match=r"Could not get pyodide\.mjs from http.*404.*--pyodide"):
        runtime.fetch_runtime(tmp_path / "pyodide", Distribution(host.url))


def test_a_server_that_is_down_is_named(source):
    with hosting(source) as host:
        pass
    with pytest.raises(ValueError, match=f"Could not get pyodide-lock.json from {host.url}"):
        Distribution(host.url)


@pytest.mark.parametrize(
    ("lock", "complaint"),
    [
        ("<html>Please sign in</html>", "is not Pyodide's lock file"),
        ("[]", "is not Pyodide's lock file"),
        ('{"info": {"python": "3.12.7"}, "packages": {}}', "has Python 3.12.7"),
    ],
)
def test_something_other_than_the_right_pyodide_is_refused(source, lock, complaint):
    (source / "pyodide-lock.json").write_text(lock)
    with pytest.raises(ValueError, match=complaint):
        Distribution(str(source))


def test_a_runtime_that_does_not_start_is_refused(source, tmp_path):
    for name in RUNTIME:
        (source / name).write_text("cut short (")
    runtime.fetch_runtime(tmp_path / "pyodide", Distribution(str(source)))
    with pytest.raises(ValueError, match="did not start in this Pyodide"):
        runtime.precompile(tmp_path / "pyodide", tmp_path / "site-packages", rehearsal="")


def test_a_compiled_library_is_never_taken_from_this_computer(source, tmp_path):
    with pytest.raises(ValueError, match="lacks kiwisolver, which must be compiled"):
        libraries.copy_installed("kiwisolver", tmp_path, Distribution(str(source)))


def test_imports_are_found_in_code_and_in_code_to_copy(tmp_path):
    code = "%time 1\nimport numpy as np, scipy.linalg\ndef f():\n    from pandas.io import json"
    text = "It is far\nfrom done.\n\n```python\nfrom sklearn.svm import SVC, SVR\n```"
    cells = [nbformat.v4.new_code_cell(code), nbformat.v4.new_markdown_cell(text)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "a.ipynb")
    found = libraries.imported_modules(tmp_path / "a.ipynb")
    assert found == {"numpy", "scipy", "pandas", "sklearn"}
