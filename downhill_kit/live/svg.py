"""Artists as SVG. matplotlib's global settings stay untouched, since other threads may use them."""

import io
import re
import warnings
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

IMAGE_DPI = 144
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
FONT_FAMILY = re.compile(r'(<text style="[^"]*?); font-family: [^;"]*')
COORDINATES = re.compile(r'( [dxy]="[^"<>]*"(?=[^<>]*>))')
DEFINITION = re.compile(r'(<path id="[^>]*/>|<clipPath id=".*?</clipPath>)', re.DOTALL)
EMPTY_DEFS = re.compile(r"<defs>\s*</defs>")
REFERENCE = re.compile(r'#([\w-]+)(?:\)"|" x=)')  # to a clip path, or to a marker
DECIMALS = 2  # A hundredth of a point is finer than any screen.
SEPARATOR = "\0"  # which no SVG holds
END_OF_ARTIST = "<end/>"
WIDE_LETTER = "M"
DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)  # They are as wide, so one size serves all.


class Fragment(NamedTuple):
    """One artist's SVG."""

    body: str
    definitions: list[str]  # the markers and clip paths that it refers to


@lru_cache(maxsize=2000)
def _measure(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    """matplotlib keeps these sizes for one renderer only, and each frame has a new renderer."""
    if not ismath:  # matplotlib would warn of a letter that it lacks, though the browser has it.
        known = get_font(findfont(font)).get_char_index
        text = "".join(letter if known(ord(letter)) else WIDE_LETTER for letter in text)
    return text_to_path.get_text_width_height_descent(text, font, ismath)


def cut_coordinates(svg: str, decimals: int) -> str:
    """Drop spare digits, which are a third of a frame. One pass over them all is the fastest."""
    parts = COORDINATES.split(svg)
    if len(parts) > 1:
        spare = rf"(?<=\.\d{{{decimals}}})\d+"
        coordinates = SEPARATOR.join(parts[1::2]).replace("\n", "")
        parts[1::2] = re.sub(spare, "", coordinates).split(SEPARATOR)
    return "".join(parts)


class _Renderer(RendererSVG):
    """Every id that it writes begins with `prefix`."""

    def __init__(self, size: tuple[float, float], file: io.StringIO, prefix: str) -> None:
        self._prefix = prefix
        super().__init__(*size, file, image_dpi=IMAGE_DPI, metadata=NO_METADATA)  # type: ignore[no-untyped-call]

    def open_group(self, s: str, gid: str | None = None) -> None:
        """No <g> round each artist: the browser would have to match styles to every one."""

    def close_group(self, s: str) -> None:
        pass

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure(s.translate(DIGITS_AS_ZEROS), prop.copy(), ismath)

    def _make_id(self, *content: Any) -> str:
        """The same id for the same thing, which otherwise needs the global setting svg.hashsalt."""
        return f"{self._prefix}-{zlib.crc32(str(content).encode()):x}"

    def _draw_text_as_path(self, *arguments: Any) -> None:
        """Words stay words, which otherwise needs the global setting svg.fonttype."""
        self._draw_text_as_text(*arguments)  # type: ignore[no-untyped-call]


def warn_of_renamed_methods() -> None:
    """_Renderer overrides two private methods, and would do so in vain if they were renamed."""
    for name in ("_make_id", "_draw_text_as_path"):
        if name not in vars(RendererSVG):
            warnings.warn(
                f"This version of matplotlib has no RendererSVG.{name}, so labs may be slow or "
                "hard to read. Install the version in Downhill's requirements.txt.",
                stacklevel=2,
            )


warn_of_renamed_methods()


def render(artists: Iterable[Artist], size: tuple[float, float], prefix: str) -> list[Fragment]:
    """A fragment for each artist. It can be used again beside those of another call."""
    file = io.StringIO()
    renderer = _Renderer(size, file, prefix)
    for artist in artists:
        artist.draw(renderer)
        renderer.writer.element("end")
    renderer.finalize()  # type: ignore[no-untyped-call]
    after_style_sheet = file.getvalue().partition("</defs>")[2]
    inside = after_style_sheet.rpartition("</svg>")[0]
    parts = DEFINITION.split(cut_coordinates(FONT_FAMILY.sub(r"\1", inside), DECIMALS))
    definitions = {definition.split('"')[1]: definition for definition in parts[1::2]}
    *bodies, hatches = EMPTY_DEFS.sub("", "".join(parts[::2])).split(END_OF_ARTIST)

    def definitions_for(body: str) -> list[str]:
        found = [definitions[name] for name in REFERENCE.findall(body) if name in definitions]
        return [*found, hatches] if "fill: url(" in body else found

    return [Fragment(body.strip(), definitions_for(body)) for body in bodies]
