"""Each feature's colour."""

from collections import deque
from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup

from .markup import tag

# After Okabe and Ito, with a blue that also stands out on a dark page.
COLOURS = ("#1c87c9", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933", "#888888")


def colour(feature: int) -> str:
    return COLOURS[feature % len(COLOURS)]


def tint(feature: int) -> str:
    """The style that gives an element its feature's colour. A parent's `--f3` overrules f3's."""
    return f"--c:var(--f{feature},{colour(feature)})"


@lru_cache(1024)
def chip(feature: int, name: str) -> Markup:
    """A feature's name beside its colour."""
    return tag("span", name, class_="xt-chip", style=tint(feature))


def distinct(wishes: Mapping[int, int]) -> dict[int, str]:
    """Each feature gets the colour whose number it wishes for or, if that is taken, the next.

    There may be more features than colours, so only those of the last few count as taken.
    """
    taken: deque[str] = deque(maxlen=len(COLOURS) - 1)
    found = {}
    for feature, wish in wishes.items():
        while colour(wish) in taken:
            wish += 1
        found[feature] = colour(wish)
        taken.append(colour(wish))
    return found
