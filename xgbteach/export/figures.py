"""A frozen figure for a page without solutions: what it shows, and every state packed in it."""

from bs4 import BeautifulSoup
from markupsafe import Markup

from ..show.packing import pack, unpack
from .prose import parsed
from .solutions import INSTEAD, SECRET


def without_secrets(html: str) -> Markup | None:
    """None, for a figure that holds no secret."""
    soup = parsed(html)
    found = _clean(soup)
    for script in soup.select('script[type="application/gzip"]'):
        plan, parts = unpack(script.text)
        public = [{key: _cleaned(markup) for key, markup in part.items()} for part in parts]
        if public != parts:
            script.string = pack(plan, public)
            found = True
    return Markup(str(soup)) if found else None


def _cleaned(markup: str) -> str:
    if SECRET not in markup and INSTEAD not in markup:
        return markup
    soup = parsed(markup)
    _clean(soup)
    return str(soup)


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
