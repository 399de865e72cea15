"""Real JupyterLab in real Chromium, for the browser tests and the benchmarks."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat

WINDOW = {"width": 1280, "height": 720}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell can be searched
}
KERNEL_READY = """() => {
  const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
  return context?.isReady && context.session?.kernel?.status === "idle";
}"""
COMMAND = """([name, args]) => new Promise((done, fail) => {
  jupyterapp.commands.execute(name, args).then(() => done(), fail);
  setTimeout(() => fail(new Error(`${name} did not finish`)), 90000);
})"""


def find_chromium():
    names = ["chromium", "chromium-browser", "google-chrome"]
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


class Server:
    def __init__(self, folder, address, token):
        self.folder, self.address, self.token = folder, address, token

    def write(self, name, *cells):
        code = [nbformat.v4.new_code_cell(cell) for cell in cells]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), self.folder / name)
        return name

    def open(self, page, name=None, app="lab"):
        """Open a notebook or, without a name, whatever the server opens by default."""
        path = f"lab/workspaces/{time.time_ns()}/tree/{name}" if name else ""
        if app == "notebook":
            path = f"notebooks/{name}"
        page.goto(f"{self.address}/{path}?token={self.token}")
        page.wait_for_function(KERNEL_READY, timeout=90_000)

    def run_all(self, page):
        command(page, "notebook:run-all-cells")

    def run(self, page, name, *cells):
        """Run a notebook, written from `cells` if there are any, and give its figures."""
        self.open(page, self.write(name, *cells) if cells else name)
        self.run_all(page)
        return page.locator(".xt-live")


def delay_kernel(page, milliseconds):
    """Hold back each message to the kernel, as a network would. Call it before opening a page."""
    page.add_init_script(
        f"""const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {{
          setTimeout(() => send.call(this, data), {milliseconds});
        }};"""
    )


def command(page, name, **args):
    page.evaluate(COMMAND, [name, args])


@contextmanager
def serve(home, start=(sys.executable, "-m", "xgbteach"), settings=SETTINGS):
    """`xgbteach lab` on a free loopback port, with Jupyter's own files kept under `home`."""
    for name, values in settings.items():
        path = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder, log = home / "my lessons é", home / "jupyter.log"
    places = {"JUPYTER_CONFIG_DIR": home / "config", "JUPYTER_DATA_DIR": home / "data"}
    options = ["--no-browser", "--port", str(port), "--expose-app-in-browser"]
    options.append("--JupyterNotebookApp.expose_app_in_browser=True")
    with log.open("w") as output:
        process = subprocess.Popen(
            [*start, "lab", folder, *options],
            env=os.environ | places,
            cwd=home,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 90
        while not (
            url := re.search(r"(http://127.0.0.1:\d+)\S*token=(\w+)", log.read_text("utf-8"))
        ):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.2)
        yield Server(folder, *url.groups())
    finally:
        process.terminate()
        process.wait(60)
