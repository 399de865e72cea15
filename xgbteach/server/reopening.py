"""What lets a saved notebook reopen with its figures, before any cell has run."""

import json
import re
from itertools import pairwise
from typing import Any

Notebook = dict[str, Any]

WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_ID = re.compile(r"[0-9a-f]{32}")
RETIRED = (
    "xgbteach.show.live.View"  # its saved script would show a stale answer, and lose a new one
)


def keep_shown_widgets(notebook: Notebook, earlier: Notebook) -> None:
    """Save the widgets that the outputs show, and only those.

    Jupyter saves those of a running kernel instead: none after a restart, and 1 MB more after
    each Run All. What it has left out is in the `earlier` save.
    """
    widgets = _widgets(notebook)
    known = _widgets(earlier) | widgets
    shown: set[str] = set()
    waiting = [[cell.get("outputs") for cell in notebook.get("cells", [])]]
    while waiting:
        named = set(WIDGET_ID.findall(json.dumps(waiting.pop()))) & known.keys()
        waiting += [known[name] for name in named - shown]
        shown |= named
    widgets |= {name: known[name] for name in sorted(shown)}
    for name in widgets.keys() - shown:
        if WIDGET_ID.fullmatch(name):
            del widgets[name]


def leave_stills(notebook: Notebook) -> None:
    """A figure whose widget was not saved opens as its still, which is the next output."""
    if "widgets" not in notebook["metadata"]:
        return  # its owner saves none, and a running kernel may have them
    widgets = _widgets(notebook)
    usable = {} if RETIRED in json.dumps(widgets) else widgets
    for cell in notebook["cells"]:
        outputs = cell.get("outputs", [])
        for output, following in pairwise(outputs.copy()):
            view = output.get("data", {}).get(WIDGET_VIEW)
            is_ours = 'class="xt-still"' in following.get("data", {}).get("text/html", "")
            if view and is_ours and view["model_id"] not in usable:
                outputs.remove(output)


def _widgets(notebook: Notebook) -> dict[str, Any]:
    return notebook.get("metadata", {}).get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
