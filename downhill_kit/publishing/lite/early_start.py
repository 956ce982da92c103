"""Making a notebook's page start Python at once. page.js says how."""

import re
import shutil
from pathlib import Path

import jinja2
from markupsafe import escape

from .application import EXTENSION, KERNEL

HERE = Path(__file__).parent


def write_workers(site: Path) -> None:
    """Each of JupyterLite's workers for a kernel gets a twin, which runs start.js first."""
    for worker in (site / "extensions" / KERNEL / "static").glob("*.worker.*.js"):
        kind = worker.name.partition(".")[0]
        original = worker.relative_to(site).as_posix()
        twin = f'import "./start.js";\nimport "../{original}";\n'
        (site / "pyodide" / f"{kind}.js").write_text(twin, encoding="utf-8")


def start_python_early(site: Path, title: str) -> None:
    write_workers(site)
    shutil.copyfile(HERE / "page.js", site / "pyodide/page.js")

    template = (HERE / "loading_screen.html").read_text(encoding="utf-8")
    course_css = (EXTENSION / "static/course.css").read_text(encoding="utf-8")
    screen = jinja2.Template(template, autoescape=True).render(title=title, course_css=course_css)
    page = site / "notebooks/index.html"
    html = page.read_text(encoding="utf-8")
    html = re.sub("<title>.*</title>", lambda _: f"<title>{escape(title)}</title>", html)
    html = re.sub("<body.*>", lambda body: body[0] + screen, html, count=1)
    page.write_text(html, encoding="utf-8")
