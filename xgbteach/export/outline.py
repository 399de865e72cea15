"""What a page says of itself: its title, its contents, and its line on the landing page."""

import re
from collections.abc import Sequence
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
NUMBERED = re.compile(r"([^:]{1,16}): (.+)")  # "Lesson 2: Gain by hand"


@dataclass(frozen=True)
class Entry:
    page: str  # its file name
    title: str
    summary: str
    minutes: object

    @property
    def label(self) -> str:
        found = NUMBERED.fullmatch(self.title)
        return found[1] if found else ""

    @property
    def subject(self) -> str:
        found = NUMBERED.fullmatch(self.title)
        return found[2] if found else self.title


@dataclass(frozen=True)
class Course:
    """The pages that lie together, in reading order."""

    entries: Sequence[Entry] = ()
    has_home: bool = False

    @property
    def pages(self) -> list[str]:
        names = [entry.page for entry in self.entries]
        return [HOME, *names] if self.has_home else names

    def neighbour(self, entry: Entry, step: int) -> Entry | None:
        names = [other.page for other in self.entries]
        if entry.page not in names:
            return None
        place = names.index(entry.page) + step
        return self.entries[place] if 0 <= place < len(names) else None


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str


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
    return Entry(
        page=page_name(path),
        title=_words(opening.h1) if opening.h1 else path.stem,
        summary=about.get("summary") or shorten(sentence, 160, placeholder="…"),
        minutes=about.get("minutes") or _minutes(cells),
    )


def sections(body: BeautifulSoup) -> list[Section]:
    """Give each heading the anchor that it has in JupyterLab, and list the main ones."""
    found = []
    taken: set[str] = set()
    for heading in body.select(":is(h1, h2, h3, h4):not(.xt-frozen *, details *)"):
        anchor = str(heading.get("id") or _words(heading).replace(" ", "-"))
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        heading["id"] = anchor
        if heading.name in ("h1", "h2"):
            found.append(Section(anchor, _words(heading)))
    return found


def _words(element: Tag) -> str:
    return " ".join(element.text.split())


def _minutes(cells: Sequence[NotebookNode]) -> int:
    """Time to read, and a minute for each code cell, to the nearest five."""
    words = sum(len(cell.source.split()) for cell in cells)
    code = sum(cell.cell_type == "code" for cell in cells)
    return max(5, 5 * round((words / WORDS_A_MINUTE + code) / 5))
