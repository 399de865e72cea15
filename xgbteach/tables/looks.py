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
NUMBER, DAY = r"\W*\d[\d.,'’\s]*([eE][-+]?\d+)?[%)€]?", r"\d+[-/.]\w+[-/.]\d+.*"
is_value = re.compile(f"{NUMBER}|{DAY}").fullmatch  # as opposed to a word
is_year = re.compile(r"(18|19|20)\d\d").fullmatch


def is_gap(cell: str) -> bool:
    return cell.lower() in NO_VALUE
