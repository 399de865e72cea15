"""Arguments in, one call out. Each command imports only what it needs."""

import argparse
import io
import sys
from pathlib import Path
from typing import Any


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="xgbteach", description="Lessons on where XGBoost's feature importances come from."
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str, output: str = "", **more: Any) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text, **more)
        if output:
            sub.add_argument("-o", "--output", type=Path, required=True, metavar=output)
        return sub

    lab = command(
        "lab",
        "copy the lessons that DIR lacks, and open lesson 1 in JupyterLab",
        epilog="Further arguments, such as --port 9000, go to JupyterLab. Give DIR before them.",
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, default="xgbteach-lessons", metavar="DIR",
        help="default: %(default)s",
    )  # fmt: skip

    handout = command("handout", "export notebooks as offline pages whose figures work", "DIR")
    handout.add_argument(
        "notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: the whole course"
    )
    handout.add_argument("--no-solutions", action="store_true", help="leave out answers and notes")
    handout.add_argument("--no-code", action="store_true", help="leave out the code")

    worksheet = command("worksheet", "write a different worksheet for each student", "DIR")
    worksheet.add_argument("--count", type=int, default=30, help="default: %(default)s")
    worksheet.add_argument("--seed", type=int, default=0, help="the same seed gives the same set")

    report = command("report", "trace a model's or a table's importances in a page", "FILE.html")
    report.add_argument(
        "file", type=Path, metavar="FILE", help="json, ubj, csv, tsv, xlsx, parquet"
    )
    table = report.add_argument_group("for a table").add_argument
    table("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    table("--task", choices=["classification", "regression"], help="default: from the target")
    table("--rounds", type=int, help="default: 100")
    table("--max-depth", type=int, help="default: 4")
    table("--decimal", choices=[".", ","], metavar="MARK", help=". or , where 1,234 is ambiguous")
    table("--dates", choices=["dmy", "mdy"], help="the order, where 01/02/2024 is ambiguous")
    table("--text", action="append", metavar="COLUMN", help="read this column as text; repeatable")
    table("--encoding", help="such as cp1252, where names come out garbled")
    return root


def main() -> None:
    argv = sys.argv[1:]
    ours = len(argv)
    if argv[:1] == ["lab"] and not {"-h", "--help"} & set(argv):
        ours = 1 if argv[1:] and argv[1].startswith("-") else 2
    options = vars(parser().parse_args(argv[:ours]))
    command = options.pop("command")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path's letters on any console
    try:
        if command == "lab":
            from .course.lessons import open_lab

            open_lab(options["folder"], [a for a in argv[ours:] if a != "--"])
        elif command == "handout":
            from .export.handout import write_handouts

            write_handouts(**options)
        elif command == "worksheet":
            from .export.worksheet import write_worksheets

            write_worksheets(**options)
        else:
            from .export.report import write_report

            write_report(**{name: value for name, value in options.items() if value is not None})
    except (ValueError, OSError) as error:
        sys.exit(f"xgbteach {command}: {error}")
