"""What lets a saved notebook reopen with its figures and answers, before any cell has run."""

import json
import os
import re
from pathlib import Path
from typing import Any

WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
WIDGET_ID = re.compile(r"[0-9a-f]{32}")


def save_widgets_by_default() -> None:
    """Jupyter reads jupyter/labconfig/ as defaults, so a user's own setting still wins."""
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))


def drop_unseen_widgets(model: dict[str, Any], **_: Any) -> None:
    """Before a save. Jupyter keeps every widget of every run, so each Run All would add 1 MB."""
    if model.get("type") != "notebook":
        return
    notebook = model["content"]
    saved = notebook.get("metadata", {}).get("widgets", {}).get(WIDGET_STATE, {})
    widgets = saved.get("state", {})

    shown: set[str] = set()
    waiting = [[cell.get("outputs") for cell in notebook.get("cells", [])]]
    while waiting:
        named = set(WIDGET_ID.findall(json.dumps(waiting.pop()))) & widgets.keys()
        waiting += [widgets[name] for name in named - shown]
        shown |= named
    for name in widgets.keys() - shown:
        if WIDGET_ID.fullmatch(name):
            del widgets[name]
