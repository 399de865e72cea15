"""Where a page of a site goes, and which page there it may replace."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..server import lessons
from . import files


@dataclass(frozen=True)
class Destination:
    page: Path
    origin: str

    @classmethod
    def of(cls, page: Path, made_from: Iterable[Path]) -> "Destination":
        return cls(page, "\n".join(sorted(map(_origin, made_from))))

    def guard(self, solutions: bool, force: bool) -> None:
        """A page may lose its solutions, but students' pages never gain them by accident."""
        had_solutions = not files.is_from(self.page, self._source(solutions=False))
        files.guard(self.page, self._source(had_solutions), force)
        if solutions and not had_solutions and not force:
            raise ValueError(
                f"{self.page} has no solutions in it: "
                "give --no-solutions, or add them with --force."
            )

    def write(self, html: str, solutions: bool) -> None:
        files.write(self.page, html, self._source(solutions))

    def is_written(self) -> bool:
        return any(files.is_from(self.page, self._source(either)) for either in (True, False))

    def _source(self, solutions: bool) -> str:
        return self.origin if solutions else f"{self.origin} without solutions"


def _origin(path: Path) -> str:
    """That of a packaged lesson stays the same, wherever the package is installed."""
    path, packaged = path.resolve(), lessons.packaged_folder().resolve()
    if path.is_relative_to(packaged):
        return f"the packaged lessons/{path.relative_to(packaged).as_posix()}"
    return str(path)
