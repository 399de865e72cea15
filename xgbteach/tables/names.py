"""What is said when the names of a table's columns are at fault."""

from collections import Counter
from collections.abc import Iterable
from typing import Any


def listing(names: Iterable[Any], most: int = 8) -> str:
    quoted = [repr(name) for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most} more"
    return ", ".join(quoted)


def no_such_column(name: str, names: Iterable[str]) -> ValueError:
    return ValueError(f"There is no column {name!r}. The columns: {listing(names, 60)}.")


def require_different(names: Iterable[str]) -> None:
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"Two columns are named {listing(twice)}: rename one.")
