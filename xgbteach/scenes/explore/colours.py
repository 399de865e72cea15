"""There are few colours and may be many features, so each view shares them out again."""

from collections.abc import Iterable

from ...draw.text import COLOURS, colour
from .study import Study


def as_in_table(study: Study, classes: str, feature: int) -> str:
    """The style that gives one feature the colour of its row."""
    return distinct(study, classes, [feature])


def distinct(study: Study, classes: str, features: Iterable[int]) -> str:
    """The style that gives each feature its colour in the table or, if that is taken, the next."""
    listed = study.listed(classes)
    places: dict[int, int] = {}
    for feature in dict.fromkeys(features):
        place = (listed.index(feature) if feature in listed else feature) % len(COLOURS)
        while place in places.values() and len(places) < len(COLOURS):
            place = (place + 1) % len(COLOURS)
        places[feature] = place
    return ";".join(f"--f{feature}:{colour(place)}" for feature, place in places.items())
