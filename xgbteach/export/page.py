"""One self-contained HTML page."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..show.assets import data_address, script, static, styles


def font(name: str) -> str:
    return data_address("font/woff2", (files("xgbteach") / f"static/fonts/{name}").read_bytes())


TEMPLATES = Environment(
    loader=PackageLoader("xgbteach.export"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(static=static, styles=styles, script=script, font=font)


def page(template: str, title: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(title=title, **values)
