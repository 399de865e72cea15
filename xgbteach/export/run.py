"""Run a notebook, and keep the state of its widgets and its frozen figures with it."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_event_loop, run_sync
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbclient.output_widget import OutputWidget
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from traitlets.config import Config

from .notebooks import Cells

VIEW = "application/vnd.jupyter.widget-view+json"  # the output that shows a widget
Watch = Callable[[NotebookNode, Mapping[str, Any]], None]  # hears the kernel's reply to each cell
Runner = Callable[[Cells, Watch | None], "Widgets"]

FREEZE = """
import IPython.display, xgbteach.show.live
IPython.display.publish_display_data({{"application/json": xgbteach.show.live.freeze_open({})}})
"""
QUIET = logging.Logger(__name__, logging.CRITICAL)  # each fault is raised, and so said once


@dataclass
class Widgets:
    states: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    buffers: Mapping[str, Mapping[Any, Mapping[str, str]]] = field(default_factory=dict)
    figures: dict[str, str] = field(default_factory=dict)  # ours, as frozen HTML

    def children(self, model: str) -> list[str]:
        children = self.states.get(model, {}).get("children") or []
        return [str(child).removeprefix("IPY_MODEL_") for child in children]

    def shown_in(self, holders: Iterable[Mapping[str, Any]]) -> list[str]:
        """The widgets in the outputs of these cells or Output widgets, and all inside them."""
        outputs = [output for holder in holders for output in holder.get("outputs", [])]
        models = [model for output in outputs if (model := model_of(output))]
        return [inner for model in models for inner in self._within(model)]

    def _within(self, model: str) -> Iterator[str]:
        yield model
        for child in self.children(model):
            yield from self._within(child)
        yield from self.shown_in([self.states.get(model, {})])


def model_of(output: Mapping[str, Any]) -> str | None:
    return output.get("data", {}).get(VIEW, {}).get("model_id")


class ListeningOutput(OutputWidget):
    def sync_state(self) -> None:
        """Sending while a cell runs can make nbclient miss the cell's reply, and wait for ever."""


def run(path: Path, config: Config, cells: Cells, watch: Watch | None) -> Widgets:
    """Fill in the outputs of `cells`, which run in the folder of `path`."""
    ensure_event_loop(prefer_selector_loop=True)  # pyzmq cannot use Windows' default loop
    client = ExecutePreprocessor(config=config, log=QUIET, coalesce_streams=True)
    client.nb = NotebookNode(cells=list(cells), metadata=NotebookNode())
    # With no folders to search, the kernel is this Python, which is known to have xgbteach.
    own = {"kernel_spec_manager": KernelSpecManager(kernel_dirs=[]), "transport_encryption": "auto"}
    name = client.kernel_name
    client.km = AsyncKernelManager(kernel_name=name) if name else AsyncKernelManager(**own)
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = ListeningOutput
    # Kernels run side by side, so XGBoost's idle threads should sleep, and not spin.
    environment = {"OMP_WAIT_POLICY": "passive", **os.environ}
    # With this set, figures would take the notebook to be open, and show its saved answers.
    environment.pop("JPY_SESSION_NAME", None)
    with client.setup_kernel(cwd=path.parent, env=environment, cleanup_kc=True):
        for index, cell in enumerate(cells):
            line = cell.source.strip().partition("\n")[0]
            _execute(client, index, f"cell {cell.number} ({line})", watch)
        widgets = Widgets(client.widget_state, client.widget_buffers)
        if shown := widgets.shown_in(cells):
            widgets.figures = _freeze(client, shown)
    return widgets


@run_sync
async def _execute(
    client: ExecutePreprocessor, index: int, where: str, watch: Watch | None
) -> None:
    client.on_cell_executed = lambda cell, execute_reply, **_: watch and watch(cell, execute_reply)
    try:
        await client.async_execute_cell(client.nb.cells[index], index)
    except CellExecutionError as error:
        raise ValueError(f"{where}: {error.ename}: {error.evalue}") from None
    except CellTimeoutError:
        client.shutdown_kernel = "immediate"
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()  # nbclient leaves one waiting, of which Python would complain at exit
        raise ValueError(f"{where}: timed out after {client.timeout} s.") from None
    except DeadKernelError:
        raise ValueError(f"{where}: the kernel died.") from None


def _freeze(client: ExecutePreprocessor, ids: list[str]) -> dict[str, str]:
    """Run one more cell, to which the limits for the notebook's own cells do not apply."""
    client.timeout, client.force_raise_errors = None, True
    cells = client.nb.cells
    cells.append(new_code_cell(FREEZE.format(ids)))
    _execute(client, len(cells) - 1, "while its figures were saved", None)
    shown = [output for output in cells[-1].outputs if output.output_type == "display_data"]
    return dict(shown[-1].data["application/json"])
