"""The sizes of a linked view's panels. The table decides them, and no edit or slider does."""

from dataclasses import dataclass
from math import ceil

from ...core.example import Example
from ...core.metrics import Scores
from ...core.trace import Model
from ...draw.layout import SPARE, extent, lay_out
from ...draw.text import BOLD, nums, width

WIDTH, HEIGHT = 848, 590  # pixels of a JupyterLab output, in a window of 1280 × 720
BAR, HEADING, STRIP, GAP = 30, 22, 104, 6  # heights, as in linked.css
PLOT, PLOT_ALONE, LEAST_TREE = 220, 340, 300  # widths
SHARES = {"weight": 0.15, "gain": 0.235, "cover": 0.18, "total_gain": 0.245, "total_cover": 0.19}


def ems_of(scores: Scores) -> int:
    """How many ems the five columns would take, if the most crowded one were just full."""
    widest = {metric: max(map(width, nums(own.tolist()))) for metric, own in scores.items()}
    widest["cover"] = max(widest["cover"], width("6.667"))  # as a step soon makes it
    return ceil(max((BOLD * widest[metric] + 1.1) / share for metric, share in SHARES.items()))


@dataclass(frozen=True)
class Panels:
    names: int  # the width of the metrics' first column
    line: int  # the height of one feature's metrics
    ems: int  # their width, in their own type
    side: int  # the width of the rows
    both: bool  # whether the plot stands beside the rows, or shares their place
    middle: int  # the height of the rows, plot and tree

    @classmethod
    def of(cls, example: Example, rows: int, bars: int = 1) -> "Panels":
        """The rows need a width of `rows`, and the controls take `bars` lines."""
        longest = max(map(width, example.names))
        line = min(max(116 // len(example.names), 21), 42)
        middle = HEIGHT - bars * BAR - HEADING - line * len(example.names) - STRIP - 2 * GAP
        model = Model(example)
        tree, _ = extent(lay_out(model.tree().root, detail=SPARE))
        both = rows + PLOT + max(LEAST_TREE, tree) + 2 * GAP <= WIDTH and longest < 13
        names = min(max(round(15 * longest) + 22, 70), 290)
        side = rows if both else max(rows, PLOT_ALONE)
        return cls(names, line, ems_of(model.scores()), side, both, middle)

    @property
    def plot(self) -> tuple[int, int]:
        return (PLOT, self.middle) if self.both else (self.side, self.middle - HEADING)

    @property
    def tree(self) -> tuple[int, int]:
        beside = self.side + PLOT + GAP if self.both else self.side
        return WIDTH - beside - GAP, self.middle
