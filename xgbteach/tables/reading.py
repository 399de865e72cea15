"""What the steps of reading one file share: the limits, the options, and the notes for the user."""

import encodings
import shlex
from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import dataclass, field

MAX_MB, MAX_COLUMNS, MAX_CELLS = 500, 2000, 250_000_000
GLANCE = 200  # rows at the top, or at the end, by which the form of a table is judged
READING = ("decimal", "dates", "text", "encoding", "header")  # the options of read_table
IN_TERMINAL = ContextVar("in_terminal", default=False)


@dataclass
class Reading:
    """The options of `read_table`. `decimal` and `dates` are filled in once the file settles them.

    A report prints the `notes`, so they never quote a cell.
    """

    decimal: str | None
    dates: str | None
    text: Collection[str]
    encoding: str | None
    header: bool | None
    usual_decimal: str | None = "."  # the mark that goes with the separator, if one does
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.dates not in (None, "dmy", "mdy"):
            raise ValueError(f"dates must be 'dmy' or 'mdy', not {self.dates!r}.")
        if type(self.header) is int:  # to pandas, header=0 means the opposite of False
            raise ValueError(f"header must be True or False, not {self.header}.")
        if self.encoding and not encodings.search_function(self.encoding.lower()):
            raise ValueError(f"There is no encoding called {self.encoding!r}.")


def require_within(size: float, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"The table has {size:,.0f} {unit}, and the limit is {limit:,}.")


def option(name: str, value: str | bool = "…") -> str:
    """`header=False` and `decimal=','` in Python are `--no-header` and `--decimal ,` outside."""
    if not IN_TERMINAL.get():
        return f"{name}=…" if value == "…" else f"{name}={value!r}"
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name.replace('_', '-')} {value if value == '…' else shlex.quote(value)}"
