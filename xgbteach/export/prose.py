"""An author's Markdown and HTML, made to stand alone: formulas set, and pictures inside."""

import mimetypes
import re
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Comment, Tag
from markupsafe import Markup
from math_core import LatexError
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath, MathInlineParser
from nbformat import NotebookNode

from ..draw.markup import tag
from ..show.assets import data_address
from .context import PageContext
from .notebooks import page_name, picture_address
from .solutions import SECRET

REMOTE = ("http://", "https://", "//")
TABLE_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
TIGHT_FORMULA = re.compile(r"(?<!\\)\$(?! )[^$]+(?<! )\$(?!\d)")  # and not two prices


class InlineParser(MathInlineParser):
    r"""As in JupyterLab, a dollar sign inside `\text{…}` does not end the formula."""

    FORMULA = r"(?<![$\\])\$(?P<math_inline_tex>(?>\\text\w*\{[^{}]*\}|[\s\S])+?)(?<![$\\])\$"
    SPECIFICATION = MathInlineParser.SPECIFICATION | {"inline_math_tex": FORMULA}


class Renderer(IPythonRenderer):
    def __init__(self, cell: NotebookNode, context: PageContext) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self.cell = cell
        self.context = context

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Pictures are embedded later, together with those written as `<img>`."""
        alt = Markup(text).striptags()
        return str(tag("img", src=url, alt=alt or None, title=title))

    def block_mermaidjs(self, code: str) -> str:
        note = self.context.missing(self.cell, "This Mermaid diagram is drawn only in Jupyter.")
        return str(tag("p", note) + tag("pre", code))

    def inline_math(self, body: str, block: bool = False) -> str:
        try:
            return str(self.context.typesetter.mathml(body, block))
        except LatexError as error:
            reason = str(error).partition(": ")[2]
            note = f"This formula could not be set. {reason}"
            return str(self.context.missing(self.cell, note, " ", tag("code", body)))

    def block_math(self, body: str) -> str:
        mathml = Markup(self.inline_math(body, block=True))
        return str(tag("span", mathml, class_="formula", tabindex=0))

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def markdown(text: str, cell: NotebookNode, context: PageContext) -> Markup:
    text = TABLE_ROW.sub(lambda row: TIGHT_FORMULA.sub(_without_bars, row[0]), text)
    soup = parsed(MarkdownWithMath(Renderer(cell, context), inline=InlineParser()).render(text))
    for element in soup.select("script, style"):  # as JupyterLab does, in prose
        element.decompose()
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "scroll", "tabindex": "0"}))
    for bold in soup.select("p > strong"):
        if bold.text.startswith("Guess") and bold.parent:
            bold.parent["class"] = "guess"
    return offline(soup, cell, context)


def _without_bars(formula: re.Match[str]) -> str:
    """So that a formula's `|` does not end a table's cell."""
    return formula[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")


def parsed(html: str) -> BeautifulSoup:
    """The wrapper keeps a short text from being taken for a file's name."""
    soup = BeautifulSoup(f"<xt-cell>{html}</xt-cell>", "html.parser")
    soup.select("xt-cell")[0].unwrap()
    return soup


def offline(soup: BeautifulSoup, cell: NotebookNode, context: PageContext) -> Markup:
    """`soup` with all its elements closed, and nothing in it that needs another file."""
    for comment in soup.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    for element in soup.select("link, meta, base"):
        element.decompose()
    if not context.shows_answers(cell):
        for secret in soup.select(f"details, .{SECRET}"):
            secret.extract()
            context.removed(cell, "a folded block")
    for element in soup.select("[src], object[data]"):
        _embed(element, cell, context)
    for link in soup.select("a[href]"):
        _relink(link, cell, context)
    for picture in soup.select("img:not([alt])"):
        picture["alt"] = "A picture"
    for heading in soup.select("th:empty"):
        heading.name = "td"
    return Markup(str(soup))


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
        return _attached(address.removeprefix("attachment:"), cell)
    return _from_file(unquote(address.partition("?")[0].partition("#")[0]), cell, context)


def _attached(name: str, cell: NotebookNode) -> str | None:
    attached = cell.get("attachments", {})
    forms = attached.get(name) or attached.get(unquote(name))
    if not forms:
        return None
    kind, content = next(iter(forms.items()))
    return picture_address(kind, content)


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
