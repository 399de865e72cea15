"""What one cell looks like, before its column has been read."""

import re

# These are blanks in any column.
BLANKS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"]
# These, in any letter case, are blanks among numbers or dates.
NO_VALUE = {
    *(blank.lower() for blank in BLANKS),
    *("?", "-", "–", "—", "--", ".", "none", "missing"),
    *("#div/0!", "#value!", "#num!", "#ref!"),
}
VALUE = re.compile(
    r"""
      \W* \d[\d.,'’\s]* ([eE][-+]?\d+)? [%)€]?   # a number, however it is written
    | \d+ [-/.] \w+ [-/.] \d+ .*                 # a date
    """,
    re.VERBOSE,
)
YEAR = re.compile(r"(18|19|20)\d\d")


def is_gap(cell: str) -> bool:
    return cell.lower() in NO_VALUE


def is_value(cell: str) -> bool:
    """A number or a date, as opposed to a word."""
    return VALUE.fullmatch(cell) is not None


def is_year(cell: str) -> bool:
    return YEAR.fullmatch(cell) is not None
