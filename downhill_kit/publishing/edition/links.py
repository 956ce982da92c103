"""The links in a lesson's Markdown."""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote

# Code is matched too, so that what looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(
    r"""
    ```(?s:.*?)``` | `[^`\n]*`
    | \[ (?P<text> (?: [^][] | \[[^][]*\] )* ) \]
      \( (?: <(?P<bracketed> [^>\n]+ )> | (?P<address> (?: [^()\s] | \([^()\s]*\) )+ ) )
         (?: \s+ "[^"\n]*" )? \)
    """,
    re.VERBOSE,
)
ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|/|#")  # not a path from the notebook's own folder
SIGNPOST_LABELS = ("Before", "Next", "Next on the short path")


class Link(NamedTuple):
    """A link to a file that lies with the notebook."""

    text: str
    file: str
    fragment: str = ""

    def markdown(self) -> str:
        fragment = f"#{self.fragment}" if self.fragment else ""
        return f"[{self.text}]({quote(self.file)}{fragment})"


def composed(name: str) -> str:
    """macOS may store the é of a file's name as two characters, where a person types one."""
    return normalize("NFC", name)


def as_text(words: str) -> str:
    """Words that can stand in a link, or in a table's row, and not be taken for markup."""
    return re.sub(r"[][|]", lambda mark: f"&#{ord(mark[0])};", escape(words, quote=False))


def _link(match: re.Match[str]) -> Link | None:
    address = match["bracketed"] or match["address"]
    if not address or ELSEWHERE.match(address):
        return None
    path, _, fragment = address.partition("#")
    return Link(match["text"], composed(unquote(path)).removeprefix("./"), fragment)


def links_in(source: str) -> list[Link]:
    return [link for match in CODE_OR_LINK.finditer(source) if (link := _link(match))]


def rewrite_links(source: str, rewrite: Callable[[Link], str | None]) -> str:
    """Put `rewrite(link)` in each link's place, unless that is None."""

    def replace(match: re.Match[str]) -> str:
        link = _link(match)
        rewritten = rewrite(link) if link else None
        return match[0] if rewritten is None else rewritten

    return CODE_OR_LINK.sub(replace, source)


def signposts(line: str) -> dict[str, Link]:
    """The links, by their labels, of a line such as `Before: [A](a.ipynb) · Next: [B](b.ipynb)`.

    Any other line has none.
    """
    pattern = rewrite_links(line.strip(), lambda _: "LINK")
    if not re.fullmatch(rf"(({'|'.join(SIGNPOST_LABELS)}): LINK( · )?)+", pattern):
        return {}
    labels = [signpost.removesuffix(": LINK") for signpost in pattern.split(" · ")]
    return dict(zip(labels, links_in(line), strict=False))
