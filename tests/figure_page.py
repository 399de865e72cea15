"""Figures on a page of their own, as a handout would hold them, without running a notebook."""

from markupsafe import Markup

from xgbteach.export.page import TEMPLATES
from xgbteach.export.solutions.drawn import without_secrets
from xgbteach.show.frozen import freeze

PAGE = '{% extends "page.html" %}{% block main %}<h1>Figures</h1>{{ figures }}{% endblock %}'


def page_of(path, *figures, solutions=True):
    """Write the page, and give its address."""
    frozen = [freeze(figure.scene, figure.state) for figure in figures]
    if not solutions:
        frozen = [without_secrets(figure) for figure in frozen]
    html = TEMPLATES.from_string(PAGE).render(title="Figures", figures=Markup().join(frozen))
    path.write_text(html, "utf-8")
    return path.as_uri()
