"""What every cell of one page is drawn with, and the record of what did not reach the page."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup
from math_core import LatexToMathML
from nbformat import NotebookNode

from ..draw.markup import Content, tag
from .maths import typesetter
from .run import Widgets


@dataclass
class PageContext:
    path: Path  # of the notebook
    solutions: bool = True
    code: bool = True
    widgets: Widgets = field(default_factory=Widgets)
    pages: Collection[str] = ()  # the pages beside this one, by file name
    converter: LatexToMathML = field(default_factory=typesetter)
    warnings: list[str] = field(default_factory=list)
    removals: dict[int, list[str]] = field(default_factory=dict)  # by cell number
    attachments: set[tuple[int, str]] = field(default_factory=set)  # on show: cell number, name

    def warn(self, cell: NotebookNode, text: str) -> None:
        self.warnings.append(f"{self.path.name}, cell {cell.number}: {text}")

    def missing(self, cell: NotebookNode, text: str, *more: Content) -> Markup:
        """A note that stands in for what the page cannot show, and the same as a warning."""
        self.warn(cell, text)
        return tag("span", text, *more, class_="missing")

    def removed(self, cell: NotebookNode, what: str) -> None:
        self.removals.setdefault(cell.number, []).append(what)

    def removal_lines(self) -> list[str]:
        return [
            f"Removed from {self.path.name}, cell {number}: {'; '.join(dict.fromkeys(things))}"
            for number, things in sorted(self.removals.items())
        ]
