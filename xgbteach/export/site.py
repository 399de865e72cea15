"""`xgbteach handout`: notebooks as a site, with a landing page and links between its pages."""

import re
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup
from traitlets.config import Config

from ..course import lessons
from . import files
from .handout import Handout, HandoutExporter
from .notebooks import read
from .outline import HOME, Course, Entry
from .page import page
from .run import run
from .widgets import Widgets

PACKAGED = "the packaged lessons"  # a source that stays the same wherever they are installed
CLEANED = " without solutions"  # added to the source of such a page
AT_ONCE = 4  # notebooks; each spends part of its time waiting for its kernel


def write_handouts(
    notebooks: Sequence[Path],
    output: Path,
    no_solutions: bool = False,
    no_code: bool = False,
    force: bool = False,
    **running: object,
) -> None:
    """`running` holds `allow_errors` and `timeout`. A notebook that fails stops no other."""
    given = list(notebooks) or [lessons.notebooks()[0].parent]
    paths = _expanded(given)
    folders = [path for path in given if path.is_dir()]
    sources = {output / f"{path.stem}.html": _source(path) for path in paths}
    writes_home = bool(folders) and output / HOME not in sources
    if writes_home:
        sources[output / HOME] = "\n".join(sorted(map(_source, folders)))
    contents = {path: read(path) for path in paths}
    for target, source in sources.items():
        was_cleaned = files.is_from(target, source + CLEANED)
        files.guard(target, source + CLEANED if was_cleaned else source, force)
        if was_cleaned and not (no_solutions or force):
            raise ValueError(
                f"{target} has no solutions in it: give --no-solutions, or add them with --force."
            )
    output.mkdir(parents=True, exist_ok=True)

    if not notebooks:
        print("Exporting the lessons that come with xgbteach. To export yours, name their folder.")
    config = Config(ExecutePreprocessor=Config(running))
    exporter = HandoutExporter(config, solutions=not no_solutions, code=not no_code)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        jobs = {}
        for path in paths:
            print(f"Running {path}", flush=True)
            jobs[path] = pool.submit(run, contents[path], path, config)
        lab = _lab() if writes_home else None  # while the kernels work
    ran = [path for path in paths if not jobs[path].exception()]
    handouts = [exporter.handout(contents[path], path, jobs[path].result()) for path in ran]

    entries = _entries(handouts, paths, output, exporter)
    course = Course(entries, has_home=bool(folders) or (output / HOME).is_file())
    for handout in handouts:
        target = output / handout.entry.page
        _write(handout, course, target, sources[target])
    if writes_home and handouts:
        html = page(HOME, "XGBoost's feature importances", course=course, lab=lab)
        files.write(output / HOME, html, sources[output / HOME])
    if faults := [str(job.exception()) for job in jobs.values() if job.exception()]:
        raise ValueError("\n".join(faults))


def _expanded(given: Sequence[Path]) -> list[Path]:
    paths = []
    for path in given:
        if not path.exists():
            raise ValueError(f"There is no notebook or folder {path}.")
        found = _visible(path, "*.ipynb") if path.is_dir() else [path]
        if not found:
            raise ValueError(f"There is no notebook in {path}.")
        paths += found
    for folder in given:
        for deeper in sorted({path.parent for path in _visible(folder, "*/*.ipynb")} - {*given}):
            warnings.warn(f"The notebooks in {deeper} are left out.", stacklevel=1)
    paths = list({path.resolve(): path for path in paths}.values())
    named: dict[str, Path] = {}
    for path in paths:
        if named.setdefault(path.stem.casefold(), path) != path:
            raise ValueError(f"{named[path.stem.casefold()]} and {path} would be the same page.")
    return paths


def _visible(folder: Path, pattern: str) -> list[Path]:
    """Without checkpoints and other hidden files."""
    found = folder.glob(pattern)
    shown = [path for path in found if not re.search(r"(^|/)\.", _under(folder, path))]
    return sorted(shown, key=lambda path: _order(path.name))


def _under(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix()


def _order(name: str) -> str:
    """By name, with week2 before week10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold())


def _source(path: Path) -> str:
    packaged = lessons.notebooks()[0].parent.resolve()
    if path.resolve().is_relative_to(packaged):
        return f"{PACKAGED}/{_under(packaged, path.resolve())}"
    return str(path.resolve())


def _entries(
    handouts: Sequence[Handout], paths: Sequence[Path], output: Path, exporter: HandoutExporter
) -> list[Entry]:
    """The new pages, and those already written from notebooks beside them, which keep the links."""
    entries = {handout.entry.page: handout.entry for handout in handouts}
    folders = dict.fromkeys(path.parent for path in paths)
    beside = [path for folder in folders for path in _visible(folder, "*.ipynb")]
    for path in [*beside, *lessons.notebooks()]:
        name = f"{path.stem}.html"
        sources = [_source(path), _source(path) + CLEANED]
        if name not in entries and any(files.is_from(output / name, one) for one in sources):
            with suppress(ValueError):  # it has been damaged since
                entries[name] = exporter.handout(read(path), path, Widgets()).entry
    entries.pop(HOME, None)
    return sorted(entries.values(), key=lambda entry: _order(entry.page))


def _write(handout: Handout, course: Course, target: Path, source: str) -> None:
    html = handout.html(course)
    for line in handout.setting.removal_lines():
        print(line)
    for line in handout.setting.warnings:
        warnings.warn(line, stacklevel=1)
    if not handout.setting.solutions:
        source += CLEANED
    files.write(target, html, source)


def _lab() -> Markup:
    from ..scenes.lab import lab
    from ..show.frozen import freeze

    return freeze(lab())
