"""Real JupyterLab and JupyterHub in real Chromium, for the browser tests and the benchmarks."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import nbformat

WINDOW = {"width": 1280, "height": 720}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell can be searched
}
# The first two load two pages of Chromium's own into every window, which doubles what a page costs.
# This flag replaces Playwright's, whose entries the rest are.
LEAN = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,PreconnectToSearch,"
    "OptimizationHints,NetworkTimeServiceQuerying,MediaRouter,LensOverlay,HttpsUpgrades,"
    "PaintHolding,DestroyProfileOnBrowserClose,AvoidUnnecessaryBeforeUnloadCheckSync"
)
KERNEL_READY = """() => {
  const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
  return context?.isReady && context.session?.kernel?.status === "idle";
}"""
CLOSE_ALL = "[...jupyterapp.shell.widgets('main')].forEach((tab) => tab.dispose())"
COMMAND = """([name, args]) => new Promise((done, fail) => {
  jupyterapp.commands.execute(name, args).then(() => done(), fail);
  setTimeout(() => fail(new Error(`${name} did not finish`)), 90000);
})"""


def find_chromium():
    names = ["chromium", "chromium-browser", "google-chrome"]
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[LEAN, *flags])


class Server:
    """`xgbteach lab` on a free loopback port, with Jupyter's own files kept under `home`."""

    def __init__(self, home, program, opens_browser=False):
        self.home, self.program, self.opens_browser = home, program, opens_browser
        self.folder, self.port = home / "my lessons é", free_port()
        self.address = f"http://127.0.0.1:{self.port}"

    def start(self):
        log = self.home / "jupyter.log"
        places = {
            "JUPYTER_CONFIG_DIR": self.home / "config",
            "JUPYTER_DATA_DIR": self.home / "data",
        }
        options = ["--port", str(self.port), "--expose-app-in-browser"]
        options += [] if self.opens_browser else ["--no-browser"]
        options.append("--JupyterNotebookApp.expose_app_in_browser=True")
        self.process = launch([*self.program, self.folder, *options], log, places)
        self.token = logged(self.process, log, rf"{self.address}\S*token=(\w+)")[1]

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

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
        if cells:
            self.write(name, *cells)
        if page.url.startswith(f"{self.address}/lab"):  # JupyterLab takes seconds to load
            page.evaluate(CLOSE_ALL)
            command(page, "docmanager:open", path=name)
            page.wait_for_function(KERNEL_READY, timeout=90_000)
        else:
            self.open(page, name)
        self.run_all(page)
        return page.locator(".xt-live")


def delay_kernel(page, milliseconds):
    """Hold back each message to the kernel, as a network would, until the page is left."""
    page.evaluate(
        """(delay) => {
          const send = (window.sendAtOnce ??= WebSocket.prototype.send);
          WebSocket.prototype.send = delay === 0 ? send : function (data) {
            setTimeout(() => send.call(this, data), delay);
          };
        }""",
        milliseconds,
    )


def command(page, name, **args):
    page.evaluate(COMMAND, [name, args])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def launch(arguments, log, environment):
    with log.open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        return subprocess.Popen(arguments, env=os.environ | environment, cwd=log.parent, **streams)


def until(holds, why=lambda: "", seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, why()
        time.sleep(0.05)
    return result


def logged(process, log, pattern):
    def found():
        assert process.poll() is None, log.read_text("utf-8")
        return re.search(pattern, log.read_text("utf-8"))

    return until(found, lambda: log.read_text("utf-8"))


def write_settings(config, settings=SETTINGS):
    for name, values in settings.items():
        path = config / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


@contextmanager
def serve(home, start=(sys.executable, "-m", "xgbteach"), settings=SETTINGS):
    write_settings(home / "config", settings)
    server = Server(home, [*start, "lab"])
    try:
        server.start()
        yield server
    finally:
        server.stop()


class Hub:
    """A real JupyterHub, whose every port is on loopback. Students' homes are under `home`."""

    def __init__(self, home):
        self.home, self.password, self.token = home, secrets.token_hex(), secrets.token_hex()
        self.address = f"http://127.0.0.1:{free_port()}"

    def config(self):
        scopes = ["admin:users", "admin:servers", "access:servers"]
        return {
            "Spawner": {
                "cmd": ["xgbteach", "lab"],  # the one line of docs/teaching.md
                "args": ["--LabApp.expose_app_in_browser=True"],
                "env_keep": ["PATH", "PYTHONPATH", "OMP_NUM_THREADS"],
                "http_timeout": 120,
            },
            "SimpleLocalProcessSpawner": {"home_dir_template": f"{self.home}/{{username}}"},
            "DummyAuthenticator": {"password": self.password, "allow_all": True},
            "ConfigurableHTTPProxy": {
                "api_url": f"http://127.0.0.1:{free_port()}",
                "command": ["configurable-http-proxy", "--proxy-timeout", "600000"],  # not 20 s
            },
            "JupyterHub": {
                "authenticator_class": "dummy",
                "spawner_class": "simple",
                "bind_url": self.address,
                "hub_bind_url": f"http://127.0.0.1:{free_port()}",
                "services": [{"name": "teacher", "api_token": self.token}],
                "load_roles": [{"name": "teacher", "services": ["teacher"], "scopes": scopes}],
            },
        }

    def ask(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {self.token}"}
        request = Request(f"{self.address}/{path}", data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
            return json.loads(reply.read() or "null")

    def enrol(self, student):
        write_settings(self.home / student / ".jupyter")
        self.ask("POST", f"hub/api/users/{student}")

    def start(self, student):
        self.ask("POST", f"hub/api/users/{student}/server")
        until(lambda: self.ask("GET", f"hub/api/users/{student}")["server"], self.log)

    def stop(self, student):
        self.ask("DELETE", f"hub/api/users/{student}/server")
        until(lambda: not self.ask("GET", f"hub/api/users/{student}")["servers"], self.log)

    def log(self):
        return (self.home / "hub.log").read_text("utf-8")


@contextmanager
def serve_hub(home):
    hub, config, log = Hub(home), home / "hub.json", home / "hub.log"
    config.write_text(json.dumps(hub.config()))
    path = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    hub.process = launch([sys.executable, "-m", "jupyterhub", "-f", config], log, path)
    try:
        logged(hub.process, log, "JupyterHub is now running")
        yield hub
    finally:
        hub.process.terminate()  # it stops its proxy and its students' servers
        hub.process.wait(120)
