"""What a cell has drawn, without the folds, and without the answers that our own figures hold."""

from markupsafe import Markup

from ...show.frozen import pack, unpack
from ..prose import parsed

SECRET, INSTEAD = "xt-secret", "xt-no-solutions"  # classes: left out, and shown in its place
FOLDS = "details:not(.xt-frozen *, .selected)"  # an open tab is no secret


def without_secrets(html: str, folds: str = f", {FOLDS}") -> Markup:
    """The very same text, if it holds none."""
    if not folds and SECRET not in html and INSTEAD not in html:  # as most of a figure's states
        return Markup(html)
    soup = parsed(html)
    before = str(soup)
    for element in soup.select(f".{SECRET}{folds}"):
        element.extract()
    for element in soup.select(f".{INSTEAD}"):
        element["class"] = " ".join(element.get_attribute_list("class")).replace(INSTEAD, "")
        del element["hidden"]
    for script in soup.select('script[type="application/gzip"]'):
        plan, parts = unpack(script.text)
        public = [{key: without_secrets(own[key], folds="") for key in own} for own in parts]
        if public != parts:
            script.string = pack(plan, public)
    return Markup(html if str(soup) == before else str(soup))
