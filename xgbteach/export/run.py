"""Run a notebook, and keep the state of its widgets and its frozen figures with it."""

import asyncio
import logging
import os
from pathlib import Path

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbclient.output_widget import OutputWidget
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from traitlets.config import Config

from .widgets import Widgets

FREEZE = """
import IPython.display, xgbteach.show.live
IPython.display.publish_display_data({{"application/json": xgbteach.show.live.freeze_open({})}})
"""
QUIET = logging.Logger(__name__, logging.CRITICAL)  # each fault is raised, and so said once


class ListeningOutput(OutputWidget):
    def sync_state(self) -> None:
        """Sending while a cell runs can make nbclient miss the cell's reply, and wait for ever."""


def run(notebook: NotebookNode, path: Path, config: Config) -> Widgets:
    """Fill in the outputs of `notebook`, which runs in the folder of `path`."""
    client = ExecutePreprocessor(
        config=config, log=QUIET, coalesce_streams=True, record_timing=False
    )
    client.nb = notebook
    client.km = _kernel(client.kernel_name)
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = ListeningOutput
    with client.setup_kernel(cwd=path.parent, env=_environment(), cleanup_kc=True):
        for index, cell in enumerate(notebook.cells):
            line = cell.source.strip().partition("\n")[0]
            _execute(client, index, f"{path.name}, cell {cell.number} ({line})")
        widgets = Widgets(client.widget_state, client.widget_buffers)
        if shown := widgets.shown_in(notebook.cells):
            widgets.figures = _freeze(client, shown, f"{path.name}, while its figures were saved")
    return widgets


def _environment() -> dict[str, str]:
    # Kernels run side by side, so XGBoost's idle threads should sleep, and not spin.
    environment = {"OMP_WAIT_POLICY": "passive", **os.environ}
    # With this set, figures would take the notebook to be open, and show its saved answers.
    environment.pop("JPY_SESSION_NAME", None)
    return environment


def _kernel(name: str) -> AsyncKernelManager:
    if name:
        return AsyncKernelManager(kernel_name=name)
    # With no folders to search, the kernel is this Python, which is known to have xgbteach.
    return AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )


def _execute(client: ExecutePreprocessor, index: int, where: str) -> None:
    try:
        client.execute_cell(client.nb.cells[index], index)
    except CellExecutionError as error:
        raise ValueError(f"{where}: {error.ename}: {error.evalue}") from None
    except CellTimeoutError:
        client.shutdown_kernel = "immediate"
        _stop_listening()
        raise ValueError(f"{where}: timed out after {client.timeout} s.") from None
    except DeadKernelError:
        raise ValueError(f"{where}: the kernel died.") from None


@run_sync
async def _stop_listening() -> None:
    """After a timeout nbclient leaves a task waiting, of which Python would complain at exit."""
    waiting = asyncio.all_tasks() - {asyncio.current_task()}
    for task in waiting:
        task.cancel()
    await asyncio.gather(*waiting, return_exceptions=True)


def _freeze(client: ExecutePreprocessor, ids: list[str], where: str) -> dict[str, str]:
    """Run one more cell, to which the limits for the notebook's own cells do not apply."""
    client.timeout = None
    client.force_raise_errors = True
    cells = client.nb.cells
    cells.append(new_code_cell(FREEZE.format(ids)))
    _execute(client, len(cells) - 1, where)
    shown = [output for output in cells.pop().outputs if output.output_type == "display_data"]
    return dict(shown[-1].data["application/json"])
