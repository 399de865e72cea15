"""A figure opens on its question. Its answer shows when the learner gets there, or asks.

An answer has keys, with spaces between them, and any one of them reveals it. reveal.js remembers
the keys that have been reached. On paper, and in a still picture, every answer shows.
"""

from markupsafe import Markup

from ..draw.markup import Content, tag


def question(*words: Content, reached: str = "") -> Markup:
    """The first line of a figure. `reached` holds the keys that this state reveals."""
    button = tag("button", "Show the answer", type="button", data_reveal=True)
    return tag("p", tag("span", words), button, class_="xt-prompt", data_reached=reached)


def answer(*content: Content, keys: str = "answer") -> Markup:
    """A part of a line, with a question mark in its place."""
    return tag("span", content, data_answer=keys)


def covered(*content: Content, keys: str = "answer") -> Markup:
    """Lines or a table, with an empty box in their place."""
    return tag("div", content, data_answer=keys)
