"""A figure as a picture, for where widgets cannot run."""

from markupsafe import Markup

from ..draw.markup import classes, html, svg, tag
from ..figures.scene import Scene
from .assets import data_address, styles

WIDTH = 820
HINT = "choose Run → Run All Cells in Jupyter."
# Jupyter puts "model not found" in the place of a widget that it cannot restore, above the still.
NO_ERROR = html(
    "<style>.jp-OutputArea-child:has(> .jupyter-widgets):has(+ * > * > .xt-still) {{"
    " display: none }}</style>"
)


def still(scene: Scene, parts: Markup) -> Markup:
    """An image is all that an untrusted notebook keeps whole, so the markup goes inside one."""
    if not scene.height:
        words = html("<p><em>{} To work it, {}</em></p>", scene.caption, HINT)
        return tag("div", words, NO_ERROR, class_="xt-still")
    view = tag("div", parts, xmlns="http://www.w3.org/1999/xhtml", class_=classes("xt", scene.kind))
    picture = svg(
        tag("style", styles()),
        tag("foreignObject", view, width="100%", height="100%"),
        width=WIDTH,
        height=scene.height,
        style="background:white",
    )
    source = data_address("image/svg+xml", picture.encode())
    words = html("<p><em>{} This is a still picture. To work it, {}</em></p>", scene.caption, HINT)
    image = tag("img", alt=scene.caption, src=source)
    return tag("div", image, words, NO_ERROR, class_="xt-still")
