"""`explore_file` as one offline page, which holds none of a table's rows."""

from pathlib import Path
from typing import Any

from ..core.metrics import METRICS
from ..figures.explore_file import examine
from ..show.frozen import freeze
from .files import guard, write
from .page import page


def write_report(file: Path, output: Path, force: bool = False, **options: Any) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"A report is a web page, so {output.name} must end in .html.")
    if output.exists() and file.exists() and output.samefile(file):
        raise ValueError(f"{output} is the file to report on: choose another output.")
    source = f"report {file.resolve()}"
    guard(output, source, force)
    findings = examine(file, is_page=True, **options)
    html = page(
        "report.html",
        f"Feature importances of {file.name}",
        lead=findings.lead(),
        figure=freeze(findings.scene()),
        metrics=METRICS.values(),
        shuffled="New rows" in findings.facts,
    )
    labels = [f"{h}: {fact}." for h, fact in findings.facts.items() if h.startswith("Labels")]
    print(findings.verdict, *findings.summary(), *labels, sep="\n")
    write(output, html, source)
