"""An author's Markdown and HTML, made to stand alone: formulas set, and pictures inside."""

import mimetypes
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Comment, Tag
from markupsafe import Markup, escape
from math_core import LatexError
from mistune import create_markdown
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from ..draw.markup import tag
from ..show.assets import data_address
from .context import PageContext
from .maths import ASIDE, as_typed, mathml, set_aside
from .notebooks import page_name, picture_address

REMOTE = ("http://", "https://", "//")


class Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Pictures are embedded later, together with those written as `<img>`."""
        return str(tag("img", src=url, alt=Markup(text).striptags() or None, title=title))


def markdown(text: str, cell: NotebookNode, context: PageContext) -> Markup:
    """As in JupyterLab, the formulas are set aside first, so they may stand in tables and HTML."""
    renderer = Renderer(escape=False, exclude_anchor_links=True)
    render = create_markdown(renderer=renderer, plugins=MarkdownWithMath.DEFAULT_PLUGINS)
    soup = parsed(str(render(set_aside(text))))
    for element in soup.select("script, style"):  # as JupyterLab does, in prose
        element.decompose()
    for diagram in soup.select(".jp-Mermaid"):
        note = context.missing(cell, "This Mermaid diagram is drawn only in Jupyter.")
        diagram.insert_before(parsed(tag("p", note)))
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "scroll", "tabindex": "0"}))
    for paragraph in soup.select("p:has(> strong)"):
        if paragraph.select("strong")[0].text.startswith("Guess"):
            paragraph["class"] = "guess"
    return offline(soup, cell, context)


def parsed(html: str) -> BeautifulSoup:
    """The wrapper keeps a short text from being taken for a file's name."""
    soup = BeautifulSoup(f"<xt-cell>{html}</xt-cell>", "html.parser")
    soup.select("xt-cell")[0].unwrap()
    return soup


def offline(soup: BeautifulSoup, cell: NotebookNode, context: PageContext) -> Markup:
    """`soup` with its elements closed, its formulas set, and nothing that needs another file."""
    for comment in soup.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    for element in soup.select("link, meta, base"):
        element.decompose()
    for words in soup.find_all(string=ASIDE):
        if not words.find_parent(["code", "pre", "script", "style", "svg", "textarea"]):
            html = ASIDE.sub(lambda aside: _formula(as_typed(aside), cell, context), escape(words))
            words.replace_with(parsed(html))
    for element in soup.select("[src], object[data]"):
        _embed(element, cell, context)
    for link in soup.select("a[href]"):
        _relink(link, cell, context)
    for picture in soup.select("img:not([alt])"):
        picture["alt"] = "A picture"
    for heading in soup.select("th:empty"):
        heading.name = "td"
    return Markup(ASIDE.sub(lambda aside: escape(as_typed(aside)), str(soup)))  # such as in code


def _formula(typed: str, cell: NotebookNode, context: PageContext) -> str:
    try:
        return str(mathml(typed, context.converter))
    except LatexError as error:
        note = f"This formula could not be set. {str(error).partition(': ')[2]}"
        return str(context.missing(cell, note, " ", tag("code", typed)))


def _embed(element: Tag, cell: NotebookNode, context: PageContext) -> None:
    address = str(element.get("src") or element.get("data") or "")
    is_media = element.name in ("img", "video", "audio", "source")
    del element["srcset"]
    if is_media and (content := _content(address, cell, context)):
        element["src"] = content
        return
    if address.startswith(REMOTE):
        link = tag("a", element.get("alt") or "Open it", href=address)
        note = context.missing(cell, f"{address} is on the web, and not in the page.", " ", link)
    elif is_media:
        note = context.missing(cell, f"The file {unquote(address)} was not found as a picture.")
    else:
        note = context.missing(cell, "This embedded page needs Jupyter.")
    player = element.parent
    if element.name != "source" or player is None:
        element.replace_with(parsed(note))
    elif len(player.select("source")) > 1:  # another form of the same film may still play
        element.decompose()
    else:
        player.replace_with(parsed(note))


def _content(address: str, cell: NotebookNode, context: PageContext) -> str | None:
    """A picture, sound or film as a `data:` address. No other kind of file is ever embedded."""
    if address.startswith("data:"):
        return address
    if address.startswith(REMOTE):
        return None
    if address.startswith("attachment:"):
        typed, attached = address.removeprefix("attachment:"), cell.get("attachments", {})
        name = typed if typed in attached else unquote(typed)
        context.attachments.add((cell.number, name))
        return next((picture_address(*form) for form in attached.get(name, {}).items()), None)
    return _from_file(unquote(address.partition("?")[0].partition("#")[0]), cell, context)


def _from_file(name: str, cell: NotebookNode, context: PageContext) -> str | None:
    folder = context.path.parent.resolve()
    file = (folder / name).resolve()
    kind = "image/webp" if file.suffix == ".webp" else mimetypes.guess_type(file)[0] or ""
    if not kind.startswith(("image/", "audio/", "video/")) or not file.is_file():
        return None
    if not file.is_relative_to(folder):
        context.warn(cell, f"{name} lies outside the notebook's folder, and is now in the page.")
    return data_address(kind, file.read_bytes())


def _relink(link: Tag, cell: NotebookNode, context: PageContext) -> None:
    """A link to a notebook goes to its page or, where it has none, becomes plain words."""
    address, mark, section = str(link["href"]).partition("#")
    if not address or ":" in address or address.startswith("/"):
        return
    target = PurePosixPath(unquote(address))
    if target.suffix != ".ipynb":
        if str(target) not in context.pages:
            context.warn(cell, f"The link to {target} works only once you copy that file too.")
    elif page_name(target) in context.pages:
        link["href"] = quote(page_name(target)) + mark + section
    else:
        link.unwrap()
