"""LaTeX as MathML, which browsers draw without scripts or a network."""

import re

from markupsafe import Markup
from math_core import LatexToMathML

from ..draw.markup import tag
from .folds import CODE

# What is no formula comes first. A formula holds no empty line, and `$5 or $6` is two prices.
FORMULA = re.compile(
    rf"""{CODE} | <!--.*?--> | \]\([^)\s]*\) | \\\$
    | (?P<formula>
        \$\$.+?\$\$ | \\\\\[.+?\\\\\] | \\\\\(.+?\\\\\)
      | \\begin\{{(?P<name>[a-z]+\*?)\}}.*?\\end\{{(?P=name)\}}
      | \$(?>\\text\w*\{{[^{{}}]*\}} | \\. | (?!\n\s*\n)[^$`])+\$(?!\d)
    )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
ASIDE = re.compile(r"xtmath((?:[0-9a-f]{2})+)x")
DELIMITERS = re.compile(r"\A(\$\$?|\\\\[\[(])|((?<!\\)\$\$?|\\\\[\])])\Z")

# JupyterLab's MathJax is more lenient than LaTeX. Each pattern is rewritten in its strict form.
RESPELLED = {
    r"\n(> ?)+": "\n",  # the margin of a quotation
    r"\\(begin|end)\{(align|gather|equation|multline)\}": r"\\\1{\2*}",  # it numbers nothing
    r"\\(begin|end)\{split\}": r"\\\1{aligned}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{darray}",
    r"\\[mh]box\b": r"\\text",
    r"\\DeclareMathOperator(\*?)\{(\\\w+)\}\{([^{}]*)\}": r"\\def\2{\\operatorname\1{\3}}",
    r"\\(tiny|small|normalsize|large|Large|LARGE|huge|Huge)\b": "",
}
DEFINITION = re.compile(r"\\(?:re)?newcommand\s*\{?(\\[a-zA-Z]+)\}?(?:\[(\d)\])?\s*")
TEXT = re.compile(r"(\\text(?:rm|bf|it|tt|sf)?)\{([^{}]*)\}")
WHOLE_LINE = re.compile(r"\\begin\{(align|gather|equation|multline)")


def typesetter() -> LatexToMathML:
    """One for each notebook, since a command that one formula defines holds in the next."""
    return LatexToMathML(global_group=True, fancy_error=False, allow_unreliable_rendering=True)


def set_aside(text: str) -> str:
    """Each formula as a word that spells it in hexadecimal, which Markdown leaves as it is."""
    return FORMULA.sub(lambda m: f"xtmath{m[0].encode().hex()}x" if m["formula"] else m[0], text)


def as_typed(aside: re.Match[str]) -> str:
    return bytes.fromhex(aside[1]).decode()


def mathml(typed: str, converter: LatexToMathML) -> Markup:
    """Raises `LatexError` for a formula that it cannot set."""
    latex = DELIMITERS.sub("", typed)
    for lenient, strict in RESPELLED.items():
        latex = re.sub(lenient, strict, latex)
    latex = TEXT.sub(_strict_text, DEFINITION.sub(_definition, latex))
    if r"\tag" in latex and not WHOLE_LINE.search(latex):
        latex = rf"\begin{{equation*}}{latex}\end{{equation*}}"
    is_block = typed.startswith(("$$", r"\\[", r"\begin"))
    formula = Markup(converter.convert_with_global_state(latex, displaystyle=is_block))
    return tag("span", formula, class_="formula", tabindex=0) if is_block else formula


def _definition(found: re.Match[str]) -> str:
    r"""`\def` does not mind whether the command exists."""
    count = int(found[2] or 0)
    return rf"\def{found[1]}" + "".join(f"#{number + 1}" for number in range(count))


def _strict_text(found: re.Match[str]) -> str:
    """Text may hold a bare underscore, and formulas of its own between dollar signs."""
    pieces = re.split(r"(?<!\\)\$", found[2])
    for place in range(0, len(pieces), 2):
        words = re.sub(r"(?<!\\)([_&%]|#(?!\d))", r"\\\1", pieces[place])
        pieces[place] = f"{found[1]}{{{words}}}"
    return "".join(pieces)
