"""The cells of a notebook that has run, as HTML that needs no network."""

import re
from base64 import b64encode
from collections.abc import Collection
from html import escape
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert.filters import ansi2html
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..show.frozen import MIMETYPE


class Typesetter(IPythonRenderer):
    """Formulas become MathML, which browsers draw without scripts or fonts."""

    def block_html(self, html: str) -> str:
        return html  # nbconvert would close each fragment, and so empty every <details>

    inline_html = block_html

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            return convert(body, display=display)
        except Exception:  # latex2mathml's errors share no base class
            return f"<code>{escape(body)}</code>"

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def cell_html(cell: NotebookNode, folder: Path, code: bool) -> str:
    if cell.cell_type == "markdown":
        return _markdown(cell.source, folder, cell.get("attachments"))
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    source = highlight(cell.source, PythonLexer(), HtmlFormatter()) if code else ""
    alt = cell.metadata.get("alt", f"The picture drawn by {cell.source.splitlines()[-1]}")
    return source + "".join(_output(output, folder, alt) for output in cell.outputs)


def _markdown(source: str, folder: Path, attachments: NotebookNode | None = None) -> str:
    renderer = Typesetter(
        escape=False,
        embed_images=True,
        exclude_anchor_links=True,
        path=str(folder),
        attachments=attachments,
    )
    return IPythonRenderer.block_html(renderer, MarkdownWithMath(renderer).render(source))


def _output(output: NotebookNode, folder: Path, alt: str) -> str:
    data = output.get("data", {})
    if MIMETYPE in data:
        return data[MIMETYPE]
    if "text/html" in data:
        return _scrolling(data["text/html"])
    for kind in ("image/svg+xml", "image/png", "image/jpeg"):
        if kind in data:
            image = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
            return _scrolling(f'<img alt="{escape(alt)}" src="data:{kind};base64,{image}">')
    if prose := data.get("text/markdown") or data.get("text/latex"):
        return _markdown(prose, folder)
    text = data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", []))
    return f'<pre class="output">{ansi2html(text)}</pre>' if text else ""


def _scrolling(html: str) -> str:
    return f'<div class="output" tabindex="0">{html}</div>'


def finish(html: str, solutions: bool, siblings: Collection[str]) -> BeautifulSoup:
    """Take out what would use the network and, unless `solutions`, every answer and note.

    Links to the notebooks in `siblings` go to their handouts; links to other notebooks are undone.
    """
    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.select("script[src], link"):
        tag.decompose()
    for tag in soup.select('[src]:not([src^="data:"])'):
        link = soup.new_tag("a", href=str(tag["src"]))
        link.string = str(tag.get("alt") or tag["src"])
        tag.replace_with(link)
    for tag in soup.select('a[href$=".ipynb"]:not([href*="/"])'):
        if unquote(str(tag["href"])) in siblings:
            tag["href"] = str(tag["href"]).removesuffix("ipynb") + "html"
        else:
            tag.unwrap()
    for tag in soup.select("img:not([alt])"):
        tag["alt"] = "A picture"
    for tag in soup.select("table.dataframe th:empty"):
        tag.name = "td"
    if not solutions:
        folded = (
            s.parent for s in soup.select("summary") if re.search("(?i)answer|solution", s.text)
        )
        for secret in [*soup.select(".xt-secret"), *filter(None, folded)]:
            secret.extract()
    return soup
