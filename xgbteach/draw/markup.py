"""HTML and SVG that escape by construction: a plain string is always text, and never markup."""

from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape
from typing import LiteralString, TypeAlias
from unicodedata import bidirectional

from markupsafe import Markup

# Text, a number, markup, nothing, or any nesting of those in lists and generators.
Content: TypeAlias = "str | float | Iterable[Content] | None"

VOID = ("br", "col", "img", "input")  # the HTML elements that have no closing tag


def html(template: LiteralString, *values: Content, **named: Content) -> Markup:
    """Markup typed in our source, with each `{}` or `{name}` filled in as text."""
    filled = {name: _escaped(value) for name, value in named.items()}
    return Markup(template.format(*map(_escaped, values), **filled))


def tag(name: LiteralString, /, *content: Content, **attributes: object) -> Markup:
    """An element, well-formed as XML too. `class_` is `class`, and `data_lit` is `data-lit`.

    An attribute that is True is written empty, and one that is False or None is left out.
    """
    opening = name
    for key, value in attributes.items():
        if value is True:
            opening += f' {_attribute(key)}=""'
        elif value is not None and value is not False:
            opening += f' {_attribute(key)}="{_as_text(str(value))}"'
    if name in VOID:
        return Markup(f"<{opening}/>")
    return Markup(f"<{opening}>{_escaped(content)}</{name}>")


def each(name: LiteralString, items: Iterable[Content]) -> Markup:
    """An element around each of the `items`."""
    return Markup("".join(f"<{name}>{_escaped(item)}</{name}>" for item in items))


def svg(*content: Content, **attributes: object) -> Markup:
    """With the namespace that it needs inside a still, which is XML."""
    return tag("svg", *content, xmlns="http://www.w3.org/2000/svg", **attributes)


def together(*content: Content) -> Markup:
    """Pieces one after another, with no element around them."""
    return Markup(_escaped(content))


def classes(*names: str | None) -> str | None:
    """The value of a `class` attribute. Empty names are skipped."""
    return " ".join(name for name in names if name) or None


def reads_leftwards(text: str) -> bool:
    """Whether it has letters that run from right to left, as Arabic and Hebrew do."""
    return any(bidirectional(letter) in ("R", "AL") for letter in text)


def isolated(text: str) -> str:
    """`text`, such that the words and numbers around it keep their order."""
    return f"\u2068{text}\u2069" if reads_leftwards(text) else text


def _escaped(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else _as_text(content)
    if content is None:
        return ""
    if hasattr(content, "__iter__"):
        return "".join(map(_escaped, content))
    return _as_text(str(content))


_as_text = lru_cache(4096)(escape)  # a figure writes the same words and numbers in every frame


@cache
def _attribute(key: str) -> str:
    return key.rstrip("_").replace("_", "-")
