"""`xgbteach handout`: notebooks as a site, with a landing page and links between its pages."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from traitlets.config import Config

from ..figures.linked.lab import lab
from ..server import lessons
from ..show.frozen import freeze
from . import files
from .handout import HandoutExporter
from .notebooks import gather, notebooks_in, page_name, read, reading_order
from .outline import HOME
from .page import page
from .run import Widgets

AT_ONCE = 4  # notebooks; each spends part of its time waiting for its kernel
HOLDS_SOLUTIONS = (b'<main class="lesson">', b'<div class="xt key">')  # a lesson; a worksheet's key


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
    pages = {output / page_name(path): [path] for path in contents}
    folders = [path for path in given if path.is_dir()]
    needs_home = bool(folders) and output / HOME not in pages  # or a notebook is the landing page
    if needs_home:
        pages[output / HOME] = folders
    for target, origins in pages.items():
        _guard(target, origins, not no_solutions, force)
    near = [path for folder in {path.parent for path in contents} for path in notebooks_in(folder)]
    near += lessons.notebooks()
    if no_solutions and (faults := _left_with_solutions(output, near, spared=list(pages))):
        raise ValueError("\n".join(faults))
    if not notebooks:
        print("Exporting the lessons that come with xgbteach. To export yours, name their folder.")

    config = Config(ExecutePreprocessor=Config(allow_errors=allow_errors, timeout=timeout))
    exporter = HandoutExporter(config, solutions=not no_solutions, code=not no_code)
    print(*(f"Running {path}" for path in contents), sep="\n", flush=True)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        jobs = [pool.submit(exporter.handout, nb, path) for path, nb in contents.items()]
        figure = freeze(lab()) if needs_home else None  # while the kernels work
    handouts = [job.result() for job in jobs if not job.exception()]

    entries = {handout.entry.page: handout.entry for handout in handouts}
    for path in near:  # pages written earlier keep their links
        sources = [_source([path], either) for either in (False, not no_solutions)]
        name = page_name(path)
        if name not in entries and files.is_from(output / name, *sources):
            with suppress(ValueError):  # it has been damaged since
                entries[name] = exporter.handout(read(path), path, lambda *_: Widgets()).entry
    course = [entries[name] for name in sorted(entries.keys() - {HOME}, key=reading_order)]
    has_home = bool(folders) or (output / HOME).is_file()

    for handout in handouts:
        html, context = handout.render(course, has_home), handout.context
        for line in context.removal_lines():
            print(line)
        for line in context.warnings:
            warnings.warn(line, stacklevel=1)
        files.write(output / handout.entry.page, html, _source([context.path], not no_solutions))
    if figure and handouts:
        html = page(HOME, "XGBoost's feature importances", course=course, lab=figure)
        files.write(output / HOME, html, _source(folders, solutions=True))  # it has none to lose
    if faults := [str(job.exception()) for job in jobs if job.exception()]:
        left = _left_with_solutions(output, near, spared=[]) if no_solutions else []
        raise ValueError("\n".join(faults + left))


def _source(origins: Sequence[Path], solutions: bool) -> str:
    """That of a packaged lesson stays the same, wherever the package is installed."""
    packaged = lessons.packaged_folder().resolve()
    names = [
        f"the packaged lessons/{path.relative_to(packaged).as_posix()}"
        if path.is_relative_to(packaged)
        else str(path)
        for path in map(Path.resolve, origins)
    ]
    return "\n".join(sorted(names)) + ("" if solutions else " without solutions")


def _guard(target: Path, origins: Sequence[Path], solutions: bool, force: bool) -> None:
    """A page may lose its solutions, but students' pages never gain them by accident."""
    had_solutions = not files.is_from(target, _source(origins, solutions=False))
    files.guard(target, _source(origins, had_solutions), force)
    if solutions and not had_solutions and not force:
        advice = "give --no-solutions, or add them with --force"
        raise ValueError(f"{target} has no solutions in it: {advice}.")


def _left_with_solutions(output: Path, near: Sequence[Path], spared: Sequence[Path]) -> list[str]:
    """A line for each such page of ours. An older page says only in its mark that it has none."""
    unsolved = [_source([path], solutions=False) for path in near]
    return [
        f"{path} may hold solutions: move it out of the folder, or choose another output."
        for path in sorted(set(output.glob("*.html")) - set(spared))
        if any(sign in files.content_of(path) for sign in HOLDS_SOLUTIONS)
        if not files.is_from(path, *unsolved)
    ]
