"""`xgbteach handout`: notebooks as a site, with a landing page and links between its pages."""

import warnings
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode
from traitlets.config import Config

from ..server import lessons
from .destination import Destination
from .gathering import gather, notebooks_in, reading_order
from .handout import Handout, HandoutExporter
from .notebooks import page_name, read
from .outline import HOME, Course, Entry
from .page import page
from .run import run
from .widgets import Widgets

AT_ONCE = 4  # notebooks; each spends part of its time waiting for its kernel


@dataclass(frozen=True)
class Job:
    """A notebook that has been set running."""

    path: Path
    notebook: NotebookNode
    widgets: Future[Widgets]


def write_handouts(
    notebooks: Sequence[Path],
    output: Path,
    no_solutions: bool = False,
    no_code: bool = False,
    force: bool = False,
    allow_errors: bool = False,
    timeout: int | None = None,
) -> None:
    """A notebook that fails stops no other."""
    given = list(notebooks) or [lessons.packaged_folder()]
    contents = {path: read(path) for path in gather(given)}
    home = _landing_page(given, list(contents), output)
    for path in contents:
        _destination(path, output).guard(not no_solutions, force)
    if home:
        home.guard(not no_solutions, force)
    output.mkdir(parents=True, exist_ok=True)
    if not notebooks:
        print("Exporting the lessons that come with xgbteach. To export yours, name their folder.")

    config = Config(ExecutePreprocessor=Config(allow_errors=allow_errors, timeout=timeout))
    exporter = HandoutExporter(config, solutions=not no_solutions, code=not no_code)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        jobs = [_start(pool, path, notebook, config) for path, notebook in contents.items()]
        lab = _lab() if home else None  # while the kernels work
    ran = [job for job in jobs if not job.widgets.exception()]
    handouts = [exporter.handout(job.notebook, job.path, job.widgets.result()) for job in ran]

    has_home = any(map(Path.is_dir, given)) or (output / HOME).is_file()
    course = Course(_entries(handouts, list(contents), output, exporter), has_home)
    for handout in handouts:
        _write(handout, course, output)
    if home and handouts:
        html = page(HOME, "XGBoost's feature importances", course=course, lab=lab)
        home.write(html, solutions=True)  # it has none to lose
    if faults := [str(job.widgets.exception()) for job in jobs if job.widgets.exception()]:
        raise ValueError("\n".join(faults))


def _destination(notebook: Path, output: Path) -> Destination:
    return Destination.of(output / page_name(notebook), made_from=[notebook])


def _landing_page(given: Sequence[Path], paths: Sequence[Path], output: Path) -> Destination | None:
    """A folder gets one, unless a notebook in it is the landing page."""
    folders = [path for path in given if path.is_dir()]
    if not folders or HOME in map(page_name, paths):
        return None
    return Destination.of(output / HOME, made_from=folders)


def _start(pool: ThreadPoolExecutor, path: Path, notebook: NotebookNode, config: Config) -> Job:
    print(f"Running {path}", flush=True)
    return Job(path, notebook, pool.submit(run, notebook, path, config))


def _entries(
    handouts: Sequence[Handout], paths: Sequence[Path], output: Path, exporter: HandoutExporter
) -> list[Entry]:
    """The new pages, and those already written from notebooks beside them, which keep the links."""
    entries = {handout.entry.page: handout.entry for handout in handouts}
    folders = dict.fromkeys(path.parent for path in paths)
    beside = [path for folder in folders for path in notebooks_in(folder)]
    for path in [*beside, *lessons.notebooks()]:
        if page_name(path) not in entries and _destination(path, output).is_written():
            with suppress(ValueError):  # it has been damaged since
                entries[page_name(path)] = exporter.handout(read(path), path, Widgets()).entry
    entries.pop(HOME, None)
    return sorted(entries.values(), key=lambda entry: reading_order(entry.page))


def _write(handout: Handout, course: Course, output: Path) -> None:
    rendered = handout.render(course)
    for line in rendered.removals:
        print(line)
    for line in rendered.warnings:
        warnings.warn(line, stacklevel=1)
    _destination(handout.context.path, output).write(rendered.html, handout.context.solutions)


def _lab() -> Markup:
    """The imports are slow, so they too wait until the kernels are at work."""
    from ..figures.lab import lab
    from ..show.frozen import freeze

    return freeze(lab())
