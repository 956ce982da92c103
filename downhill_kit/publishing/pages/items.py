"""Turning a notebook's cells, once run, into the items that its page is made of."""

from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from nbconvert.filters.ansi import strip_ansi
from nbformat import NotebookNode

from ...live.showing import LAB_MIME
from ..edition.lesson import without_heading
from ..edition.navigation import rewrite_signposts
from . import prose

WIDGET = "application/vnd.jupyter.widget-view+json"


class Item(NamedTuple):
    """`content` is HTML, but a "lab" holds its data, an "exercise" its name, "needs" a reason."""

    kind: str
    content: Any


def text_item(source: str, cell: NotebookNode) -> Item:
    # A page has links of its own to its neighbours.
    html = prose.markdown(rewrite_signposts(source, lambda _: {}), cell.get("attachments"))
    has_options = html.count("<details>") > 1
    return Item("question" if has_options else "prose", html)


def printed(text: str) -> Item:
    plain = strip_ansi(text)  # type: ignore[no-untyped-call]
    return Item("printed", f"<pre>{escape(plain.rstrip())}</pre>")


def figure(address: str, output: NotebookNode) -> Item:
    described = output.metadata.get("image/png", {}).get("alt", "The figure that the code draws")
    return Item("figure", f'<img alt="{escape(described)}" src="{address}">')


def output_item(output: NotebookNode) -> Item:
    if output.output_type == "stream":
        return printed(output.text)
    if output.output_type == "error":  # in a cell that is tagged as meant to fail
        return printed(f"{output.ename}: {output.evalue}")

    data = output.data
    if LAB_MIME in data:
        lab = data[LAB_MIME]
        return Item("needs", "learner") if lab["awaits_function"] else Item("lab", lab)
    if output.metadata.get("check", {}).get("attempted") is False:
        return Item("exercise", output.metadata.check.name)
    if WIDGET in data:
        return Item("needs", "widget")
    if "text/html" in data:
        return Item("output", data["text/html"])
    if "image/png" in data:
        return figure(f"data:image/png;base64,{data['image/png']}", output)
    if "image/svg+xml" in data:
        return figure(f"data:image/svg+xml,{quote(data['image/svg+xml'])}", output)
    if "text/markdown" in data:
        return Item("prose", prose.markdown(data["text/markdown"]))
    return printed(data.get("text/plain", ""))


def output_items(cell: NotebookNode) -> list[Item]:
    if "needs-notebook" in cell.metadata.get("tags", []):
        return [Item("needs", "tagged")]
    items = [output_item(output) for output in cell.get("outputs", [])]
    if Item("needs", "widget") in items:
        # The HTML beside a widget stands in for it in a notebook that has not been run.
        return [item for item in items if item.kind != "output"]
    return items


def is_blank(cell: NotebookNode) -> bool:
    """Whether it is a code cell with nothing but comments."""
    lines = cell.source.strip().splitlines()
    return cell.cell_type == "code" and all(line.startswith("#") for line in lines)


def page_items(cells: list[NotebookNode]) -> list[tuple[Item, str]]:
    """Each item, with the id of the cell at which a link from it opens the notebook."""
    opening = next((cell for cell in cells if cell.cell_type == "markdown"), None)
    found = []
    for above, cell in zip([None, *cells], cells, strict=False):
        items = []
        if cell.cell_type == "markdown":
            source = without_heading(cell.source) if cell is opening else cell.source
            items = [text_item(source, cell)]
        elif cell.cell_type == "code" and cell.source.strip():
            items = [Item("code", prose.code(cell.source)), *output_items(cell)]
        for item in items:
            # A check that stands under a blank cell is for what the learner writes there.
            target = above if item.kind == "exercise" and above and is_blank(above) else cell
            found.append((item, target.get("id", "")))
    return found


def pictures(cells: list[NotebookNode]) -> list[Item]:
    items = [item for cell in cells for item in output_items(cell)]
    return [item for item in items if item.kind in ("lab", "figure")]
