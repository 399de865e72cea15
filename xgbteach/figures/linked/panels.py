"""The sizes of a linked view's panels. The table decides them, and no edit or slider does."""

from dataclasses import dataclass

from ...core.example import Example
from ...core.trace import Model
from ...draw.layout import SPARE, extent, lay_out
from ...draw.text import width

WIDTH, HEIGHT = 848, 590  # pixels of a JupyterLab output, in a window of 1280 × 720
BAR, HEADING, STRIP, GAP = 30, 22, 104, 6  # heights, as in linked.css
PLOT, PLOT_ALONE, LEAST_TREE = 220, 340, 300  # widths


@dataclass(frozen=True)
class Panels:
    names: int  # the width of the metrics' first column
    line: int  # the height of one feature's metrics
    side: int  # the width of the rows
    both: bool  # whether the plot stands beside the rows, or shares their place
    middle: int  # the height of the rows, plot and tree

    @classmethod
    def of(cls, example: Example, rows: int, bars: int = 1) -> "Panels":
        """The rows need a width of `rows`, and the controls take `bars` lines."""
        longest = max(map(width, example.names))
        line = min(max(116 // len(example.names), 21), 42)
        middle = HEIGHT - bars * BAR - HEADING - line * len(example.names) - STRIP - 2 * GAP
        tree, _ = extent(lay_out(Model(example).tree().root, detail=SPARE))
        both = rows + PLOT + max(LEAST_TREE, tree) + 2 * GAP <= WIDTH and longest < 13
        names = min(max(round(15 * longest) + 22, 70), 290)
        return cls(names, line, rows if both else max(rows, PLOT_ALONE), both, middle)

    @property
    def plot(self) -> tuple[int, int]:
        return (PLOT, self.middle) if self.both else (self.side, self.middle - HEADING)

    @property
    def tree(self) -> tuple[int, int]:
        beside = self.side + PLOT + GAP if self.both else self.side
        return WIDTH - beside - GAP, self.middle
