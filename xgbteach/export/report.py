"""`explore_file` as one offline page, which holds none of a table's rows."""

from pathlib import Path
from typing import Any

from ..draw.working import MEANINGS
from ..scenes.explore_file import explore_file
from ..show.frozen import freeze
from .page import page, write


def write_report(file: Path, output: Path, **options: Any) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"A report is a web page, so {output.name} must end in .html.")
    figure, title = freeze(explore_file(file, **options)), f"Feature importances of {file.name}"
    write(output, page("report.html", title, figure=figure, meanings=MEANINGS))
