"""A frozen figure for a page without solutions: what it shows, and every state packed in it."""

import gzip
import json
from base64 import b64decode, b64encode
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup

from .prose import parsed

SECRET, INSTEAD = "xt-secret", "xt-no-solutions"  # classes: left out, and shown in its place


def without_secrets(html: str) -> Markup | None:
    """None, for a figure that holds no secret."""
    soup = parsed(html)
    found = _clean(soup)
    for script in soup.select('script[type="application/gzip"]'):
        text = gzip.decompress(b64decode(script.text)).decode()
        if SECRET in text:
            cleaned = json.dumps(_clean_states(json.loads(text)), ensure_ascii=False)
            script.string = b64encode(gzip.compress(cleaned.encode(), 6, mtime=0)).decode()
            found = True
    return Markup(str(soup)) if found else None


def _clean(soup: BeautifulSoup) -> bool:
    marked = soup.select(f".{SECRET}, .{INSTEAD}")
    for element in marked:
        names = element.get_attribute_list("class")
        if SECRET in names:
            element.extract()
        else:
            element["class"] = " ".join(name for name in names if name != INSTEAD)
            del element["hidden"]
    return bool(marked)


def _clean_states(packed: dict[str, Any]) -> dict[str, Any]:
    """A state is a list of numbered pieces. One with a secret becomes a single new piece."""
    kept: dict[str, int] = {}

    def renumbered(numbers: list[int]) -> list[int]:
        pieces = [packed["pieces"][number] for number in numbers]
        if any(SECRET in piece or INSTEAD in piece for piece in pieces):
            soup = parsed("".join(pieces))
            _clean(soup)
            pieces = [str(soup)]
        return [kept.setdefault(piece, len(kept)) for piece in pieces]

    parts = [[(key, renumbered(numbers)) for key, numbers in part] for part in packed["parts"]]
    return packed | {"parts": parts, "pieces": list(kept)}
