"""Fetching files from a Pyodide distribution."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests
from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION
from packaging.utils import canonicalize_name

VERSION = "314.0.8"
OFFICIAL = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"
STANDARD_LIBRARY = "python_stdlib.zip"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STANDARD_LIBRARY]
PATIENCE = 30  # seconds of silence from a server
ADVICE = f"Try again, or give --pyodide a folder or URL that holds Pyodide {VERSION}."


class Distribution:
    """A folder or URL that holds Pyodide. Its lock file lists the packages, with their hashes."""

    def __init__(self, source: str) -> None:
        self.source = source
        text = self.read(LOCK)
        try:
            lock = json.loads(text)
            self.info: dict[str, Any] = lock["info"]
            self.packages: dict[str, dict[str, Any]] = lock["packages"]
            python = self.info["python"]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{LOCK} in {source} is not Pyodide's lock file. {ADVICE}") from error
        if not python.startswith(f"{PYODIDE_PYTHON_VERSION}."):
            raise ValueError(
                f"The Pyodide in {source} has Python {python}, "
                f"but JupyterLite needs {PYODIDE_PYTHON_VERSION}. {ADVICE}"
            )

    def read(self, file_name: str) -> bytes:
        try:
            if not self.source.startswith(("http://", "https://")):
                return (Path(self.source).expanduser() / file_name).read_bytes()
            # Unlike urllib, requests brings root certificates, which some Pythons lack.
            answer = requests.get(f"{self.source.rstrip('/')}/{quote(file_name)}", timeout=PATIENCE)
            answer.raise_for_status()
            return answer.content
        except OSError as error:  # Those of requests are among them.
            raise ValueError(
                f"Could not get {file_name} from {self.source} ({error}). {ADVICE}"
            ) from error

    def file_name(self, package: str) -> str:
        return Path(self.packages[package]["file_name"]).name

    def read_package(self, package: str) -> bytes:
        file_name = self.file_name(package)
        content = self.read(file_name)
        if hashlib.sha256(content).hexdigest() != self.packages[package]["sha256"]:
            raise ValueError(
                f"{file_name} from {self.source} does not have the SHA-256 hash that {LOCK} "
                f"gives, so it is damaged or has been changed. {ADVICE}"
            )
        return content

    def dependencies(self, package: str) -> list[str]:
        if package not in self.packages:
            raise ValueError(f"The Pyodide in {self.source} lacks {package}. {ADVICE}")
        return [canonicalize_name(name) for name in self.packages[package]["depends"]]

    def providers(self, modules: Iterable[str]) -> list[str]:
        """The packages that hold these modules: scikit-learn, for sklearn."""
        wanted = set(modules)
        return [name for name, entry in self.packages.items() if wanted & set(entry["imports"])]

    def lock_for(self, packages: set[str]) -> dict[str, Any]:
        """A lock file for only these packages. Whatever else they need must be loaded already."""
        entries = {}
        for package in sorted(packages):
            entries[package] = self.packages[package] | {
                "file_name": self.file_name(package),
                "depends": [name for name in self.dependencies(package) if name in packages],
                "unvendored_tests": False,
            }
        return {"info": self.info, "packages": entries}
