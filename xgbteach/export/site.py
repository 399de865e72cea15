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
VISIBLE = "[!.]*"  # the pattern of a name that is no checkpoint, or otherwise hidden
NOTEBOOKS = f"{VISIBLE}.ipynb"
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
    given = list(notebooks) or [lessons.packaged_folder()]
    paths = _expanded(given)
    folders = [path for path in given if path.is_dir()]
    sources = {output / f"{path.stem}.html": _source(path) for path in paths}
    writes_home = bool(folders) and output / HOME not in sources
    if writes_home:
        sources[output / HOME] = "\n".join(sorted(map(_source, folders)))
    contents = {path: read(path) for path in paths}
    for target, source in sources.items():
        _guard(target, source, no_solutions, force)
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


def _guard(target: Path, source: str, no_solutions: bool, force: bool) -> None:
    """A page may lose its solutions, but students' pages never gain them by accident."""
    if not files.is_from(target, source + CLEANED):
        files.guard(target, source, force)
        return
    files.guard(target, source + CLEANED, force)
    if not (no_solutions or force):
        raise ValueError(
            f"{target} has no solutions in it: give --no-solutions, or add them with --force."
        )


def _expanded(given: Sequence[Path]) -> list[Path]:
    paths = []
    for path in given:
        if not path.exists():
            raise ValueError(f"There is no notebook or folder {path}.")
        found = _in_order(path, NOTEBOOKS) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"There is no notebook in {path}.")
        paths += found
    for folder in given:
        for deeper in sorted(
            {path.parent for path in _in_order(folder, f"{VISIBLE}/{NOTEBOOKS}")} - {*given}
        ):
            warnings.warn(f"The notebooks in {deeper} are left out.", stacklevel=1)
    paths = list({path.resolve(): path for path in paths}.values())
    named: dict[str, Path] = {}
    for path in paths:
        first = named.setdefault(path.stem.casefold(), path)
        if first != path:
            raise ValueError(f"{first} and {path} would be the same page.")
    return paths


def _in_order(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern), key=lambda path: _order(path.name))


def _order(name: str) -> str:
    """By name, with week2 before week10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold())


def _source(path: Path) -> str:
    packaged = lessons.packaged_folder().resolve()
    if path.resolve().is_relative_to(packaged):
        return f"{PACKAGED}/{path.resolve().relative_to(packaged).as_posix()}"
    return str(path.resolve())


def _entries(
    handouts: Sequence[Handout], paths: Sequence[Path], output: Path, exporter: HandoutExporter
) -> list[Entry]:
    """The new pages, and those already written from notebooks beside them, which keep the links."""
    entries = {handout.entry.page: handout.entry for handout in handouts}
    folders = dict.fromkeys(path.parent for path in paths)
    beside = [path for folder in folders for path in _in_order(folder, NOTEBOOKS)]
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
    """The imports are slow, so they too wait until the kernels are at work."""
    from ..scenes.lab import lab
    from ..show.frozen import freeze

    return freeze(lab())
