"""What a page says of itself: its title, its contents, and its line on the landing page."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from .context import PageContext
from .notebooks import page_name, source_is_hidden, tags
from .prose import markdown, parsed

HOME = "index.html"
WORDS_A_MINUTE = 150
NUMBERED = re.compile(r"([^:]{1,16}): (.+)")


@dataclass(frozen=True)
class Entry:
    page: str  # its file name
    title: str
    label: str  # "Lesson 2", of the title "Lesson 2: Gain by hand"
    subject: str
    summary: str
    minutes: object


def entry_of(notebook: NotebookNode, path: Path) -> Entry:
    """From the notebook's metadata where it has any, and otherwise from its opening prose."""
    cells = [cell for cell in notebook.cells if not source_is_hidden(cell)]
    prose = [cell for cell in cells if cell.cell_type == "markdown" and "reveal" not in tags(cell)]
    opening = parsed("".join(markdown(cell.source, cell, PageContext(path)) for cell in prose[:3]))
    for unseen in opening.select("details, .missing"):
        unseen.extract()
    paragraphs = [_words(paragraph) for paragraph in opening.select("p") if _words(paragraph)]
    sentence = re.split(r"(?<=[.!?。])\s", paragraphs[0])[0] if paragraphs else ""
    about = notebook.metadata.get("xgbteach", {})
    title = _words(opening.h1) if opening.h1 else path.stem
    reading = sum(len(cell.source.split()) for cell in cells) / WORDS_A_MINUTE
    minutes = reading + sum(cell.cell_type == "code" for cell in cells)
    numbered = NUMBERED.fullmatch(title)
    return Entry(
        page=page_name(path),
        title=title,
        label=numbered[1] if numbered else "",
        subject=numbered[2] if numbered else title,
        summary=about.get("summary") or shorten(sentence, 160, placeholder="…"),
        minutes=about.get("minutes") or max(5, 5 * round(minutes / 5)),
    )


def sections(body: BeautifulSoup) -> dict[str, str]:
    """Give each heading the anchor that it has in JupyterLab, and list the main ones by it."""
    found = {}
    taken: set[str] = set()
    for heading in body.select(":is(h1, h2, h3, h4):not(.xt-frozen *, details *)"):
        anchor = str(heading.get("id") or _words(heading).replace(" ", "-"))
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        heading["id"] = anchor
        if heading.name in ("h1", "h2"):
            found[anchor] = _words(heading)
    return found


def _words(element: Tag) -> str:
    return " ".join(element.text.split())
