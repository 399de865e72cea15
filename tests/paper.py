"""A student who has only a worksheet's printed text, and a calculator that never rounds."""

import re
from fractions import Fraction
from itertools import combinations


def number(text):
    return Fraction(text.replace("−", "-").replace(",", ""))


def squeezed(text):
    """Without spaces and marks of direction, as a line may break anywhere."""
    return re.sub(r"[\s\u200e\u2066-\u2069]", "", text)


def half_a_digit(text):
    return Fraction(1, 2 * 10 ** len(text.partition(".")[2]))


def printed_table(sheet):
    """The heads and the rows, without the column that the student fills in."""
    lines = sheet.select(".xt-rows tr")
    return [[" ".join(cell.text.split()) for cell in line.select("th, td")[:-1]] for line in lines]


def read_test(text, names, rows):
    """A split's feature, and the cells that answer yes. It may have only one reading."""
    readings = []
    for feature, name in enumerate(map(squeezed, names)):
        if not text.startswith(name):
            continue
        test, cells = text.removeprefix(name), {row[feature] for row in rows}
        if test.startswith("<"):
            yes = {c for c in cells - {"blank"} if number(c) < number(test[1:])}
            readings.append((feature, yes))
            continue
        for size in range(1, len(cells) + 1):
            for some in map(set, combinations(cells, size)):
                if _lists(test, some):
                    readings.append((feature, some))
    assert len(readings) == 1, (text, readings)
    return readings[0]


def _lists(test, words, link="is"):
    """Whether `test` is "is a or b", for just these words in some order."""
    if not words:
        return not test
    starts = {word: link + squeezed(word) for word in words}
    return any(
        test.startswith(start) and _lists(test.removeprefix(start), words - {word}, "or")
        for word, start in starts.items()
    )


def solve(sheet):
    """The features, and each split's feature, gain and cover. Every box must fit the rows."""
    (*names, _), *rows = printed_table(sheet)
    start = number(re.search(r"predicting (\S+)", sheet.text)[1])

    def score(group):
        G = sum(start - number(row[-1].rpartition("= ")[2]) for row in group)
        return G**2 / (len(group) + 1)

    labels = (label.text for label in sheet.select(".xt-edge + text"))
    groups, splits = [rows], []
    for box, group in zip(sheet.select(".xt-node"), groups):  # both go level by level
        lines = [line.text for line in box.select("text")]
        assert lines[-1].startswith(f"{len(group)} row")
        if "xt-split" not in box["class"]:
            continue
        feature, yes = read_test(squeezed("".join(lines[:-2])), names, rows)
        sides = []
        for answer, *blanks in (next(labels).split(", "), next(labels).split(", ")):
            others = {row[feature] for row in group} - yes - {"blank"}
            cells = (yes if answer == "yes" else others) | set(blanks)
            sides.append([row for row in group if row[feature] in cells])
        assert sum(map(len, sides)) == len(group)
        groups += sides

        gain = sum(map(score, sides)) - score(group)
        if splits:  # the sheet gives each gain but the top one, as XGBoost stored it in float32
            shown = lines[-2].removeprefix("gain ")
            assert abs(number(shown) - gain) <= half_a_digit(shown) + sum(map(score, sides)) / 1000
            gain = number(shown)
        splits.append((feature, gain, number(lines[-1].rpartition(" ")[2])))
    return names, splits


def importances(names, splits):
    """In the order of the key: weight, gain, cover, total_gain and total_cover."""
    columns = []
    for feature in range(len(names)):
        own = [split for split in splits if split[0] == feature]
        gain, cover = (sum(split[place] for split in own) for place in (1, 2))
        columns.append([len(own), gain / (len(own) or 1), cover / (len(own) or 1), gain, cover])
    return [value for metric in zip(*columns) for value in metric]
