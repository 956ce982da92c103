"""Bringing a file from the learner's computer to the kernel's."""

from itertools import count
from pathlib import Path

import anywidget
import traitlets

UPLOADS = Path("uploads")
MOST_BYTES = 10_000_000  # Jupyter cuts the connection at a message just over this size.


class Upload(anywidget.AnyWidget):
    """Unlike ipywidgets' own button, it looks at a file's size before it sends the file."""

    most = traitlets.Int(MOST_BYTES).tag(sync=True)
    _esm = """export default { render({ model, el }) {
      el.innerHTML = `<input type="file" hidden>
        <button class="jupyter-widgets jupyter-button widget-button">Upload a file</button>`;
      const [input, button] = el.children;
      button.onclick = () => input.click();
      input.onchange = async () => {
        const [file] = input.files;
        const content = file.size <= model.get("most") ? [await file.arrayBuffer()] : [];
        model.send({ name: file.name, size: file.size }, undefined, content);
        input.value = "";
      };
    } }"""


def keep_upload(name: str, content: bytes) -> Path:
    """Store an uploaded file beside the notebook, under a name that no other file has."""
    UPLOADS.mkdir(exist_ok=True)
    plain = Path(Path(name).name)
    paths = (UPLOADS / (f"{plain.stem}-{n}{plain.suffix}" if n > 1 else plain) for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    path.write_bytes(content)
    return path
