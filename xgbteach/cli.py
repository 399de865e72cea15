"""Arguments in, one call out. Each command imports only what it needs."""

import io
import os
import signal
import sys
import warnings
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

from .tables.reading import IN_TERMINAL

INTERRUPTED = 130  # the shell's exit status for Ctrl-C


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="xgbteach", description="Lessons on where XGBoost's feature importances come from."
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str) -> ArgumentParser:
        """An option that is not given is not passed on, so the function's own default holds."""
        return commands.add_parser(name, help=text, description=text, argument_default=SUPPRESS)

    _lab(command("lab", "copy the lessons that DIR lacks, and open lesson 1 in JupyterLab"))
    _handout(command("handout", "export notebooks as offline pages whose figures work"))
    _worksheet(command("worksheet", "write a different worksheet for each student"))
    _report(command("report", "trace a model's or a table's importances in a page"))
    return root


def _lab(command: ArgumentParser) -> None:
    command.epilog = "Further arguments, such as --port 9000, go to JupyterLab. Give DIR first."
    command.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="xgbteach-lessons",
        metavar="DIR",
        help="default: %(default)s",
    )


def _handout(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "notebooks",
        nargs="*",
        type=Path,
        default=[],
        metavar="NOTEBOOK",
        help="a notebook, or a folder of them (default: the lessons that come with xgbteach)",
    )
    _output(command, "DIR")
    add("--no-solutions", action="store_true", help="leave out answers and notes, and list them")
    add("--no-code", action="store_true", help="leave out the code, and the notebook to download")
    add("--allow-errors", action="store_true", help="show a cell's error, and go on")
    add("--timeout", type=int, metavar="SECONDS", help="for each cell (default: none)")


def _worksheet(command: ArgumentParser) -> None:
    add = command.add_argument
    _output(command, "DIR")
    add("--count", type=int, default=30, help="default: %(default)s")
    add("--seed", type=int, default=0, help="the same seed gives the same set")
    add("--table", type=Path, metavar="FILE", help="take each sheet's rows from your own table")
    _table(command)


def _report(command: ArgumentParser) -> None:
    command.add_argument(
        "file", type=Path, metavar="FILE", help="json, ubj, csv, tsv, txt, xlsx, parquet"
    )
    _output(command, "FILE.html")
    _table(command)
    add = command.add_argument_group("for the model of a table").add_argument
    add("--task", choices=["classification", "regression"], help="default: from the target")
    add("--rounds", type=int, help="default: stop when held-out rows no longer gain")
    add("--max-depth", type=int, help="default: the better of 2 and 4")
    add("--group", metavar="COLUMN", help="rows that share its value stay on one side")
    add("--shuffle", action="store_true", help="the order of the rows means nothing")
    add("--hide", action="append", metavar="COLUMN", help="number its labels; repeatable")


def _table(command: ArgumentParser) -> None:
    add = command.add_argument_group("for a table").add_argument
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--keep", action="append", metavar="COLUMN", help="never set it aside; repeatable")
    add("--drop", action="append", metavar="COLUMN", help="leave this column out; repeatable")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds the names")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , where 1,234 is ambiguous")
    add("--dates", choices=["dmy", "mdy"], help="the order, where 01/02/2024 is ambiguous")
    add("--text", action="append", metavar="COLUMN", help="read this column as text; repeatable")
    add("--encoding", help="such as cp1252, where names come out garbled")


def _output(command: ArgumentParser, kind: str) -> None:
    command.add_argument("-o", "--output", type=Path, required=True, metavar=kind)
    command.add_argument(
        "--force", action="store_true", help="replace files that were edited or made elsewhere"
    )


def main(argv: list[str] | None = None) -> None:
    ours, for_jupyter = _split(sys.argv[1:] if argv is None else argv)
    options = vars(parser().parse_args(ours))
    command = options.pop("command")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path's letters on any console
    try:
        with _plain_lines(f"xgbteach {command}"):
            _call(command, options, for_jupyter)
    except (ValueError, OSError) as error:
        sys.exit(f"xgbteach {command}: {error}")


def _split(argv: list[str]) -> tuple[list[str], list[str]]:
    """Our arguments, and those after `lab [DIR]`, which are JupyterLab's."""
    if argv[:1] != ["lab"] or "-h" in argv or "--help" in argv:
        return argv, []
    has_folder = len(argv) > 1 and not argv[1].startswith("-")
    count = 2 if has_folder else 1
    return argv[:count], [argument for argument in argv[count:] if argument != "--"]


def _call(command: str, options: dict[str, Any], for_jupyter: list[str]) -> None:
    if command == "lab":
        from .server.lessons import open_lab

        open_lab(options["folder"], for_jupyter)
    elif command == "handout":
        from .export.site import write_handouts

        write_handouts(**options)
    elif command == "worksheet":
        from .worksheets.write import write_worksheets

        write_worksheets(**options)
    else:
        from .export.report import write_report

        write_report(**options)


@contextmanager
def _plain_lines(name: str) -> Iterator[None]:
    """One line for each warning, and one for Ctrl-C. Advice names flags, not arguments."""

    def warn(message: Warning | str, *_: Any, **__: Any) -> None:
        line = " ".join(str(message).split())
        sys.stderr.write(f"{name}: {line}\n")

    def stop(*_: Any) -> NoReturn:
        # An exception would wait for threads, and libraries swallow it or wrap it in their own.
        kernels = psutil.Process().children(recursive=True)
        for kernel in kernels:
            with suppress(psutil.NoSuchProcess):
                kernel.kill()
        psutil.wait_procs(kernels, timeout=0.5)
        os.write(2, f"{name}: stopped.\n".encode())
        os._exit(INTERRUPTED)

    earlier = signal.signal(signal.SIGINT, stop)
    IN_TERMINAL.set(True)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = warn
            yield
    finally:
        signal.signal(signal.SIGINT, earlier)
        IN_TERMINAL.set(False)
