"""There are few colours and may be many features, so each picture shares them out again."""

from collections.abc import Mapping

from .text import COLOURS, colour


def distinct(wishes: Mapping[int, int]) -> dict[int, str]:
    """Each feature gets the colour whose number it wishes for or, if that is taken, the next."""
    places: dict[int, int] = {}
    for feature, wish in wishes.items():
        nearby = list(places.values())[1 - len(COLOURS) :]
        place = wish % len(COLOURS)
        while place in nearby:
            place = (place + 1) % len(COLOURS)
        places[feature] = place
    return {feature: colour(place) for feature, place in places.items()}
