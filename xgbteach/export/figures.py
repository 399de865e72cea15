"""A frozen figure for a page without solutions."""

from markupsafe import Markup

from .prose import parsed


def without_secrets(html: str) -> Markup:
    soup = parsed(html)
    for secret in soup.select(".xt-secret"):
        secret.extract()
    for note in soup.select(".xt-no-solutions"):
        note["class"] = " ".join(set(note["class"]) - {"xt-no-solutions"})
        del note["hidden"]
    return Markup(str(soup))
