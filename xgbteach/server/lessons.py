"""The lessons that ship with the package, and JupyterLab opened on a learner's copy of them."""

import json
import os
import signal
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..saving import save_whole

COPIED = ".xgbteach-copied.json"  # in a learner's folder: which text each copy started from
CONNECTION = "kernel_websocket_connection_class"


def packaged_folder() -> Path:
    """A wheel holds the lessons inside the package, and a clone beside it."""
    package = Path(__file__).parents[1]
    inside = package / "notebooks"
    return inside if inside.is_dir() else package.parent / "notebooks"


def notebooks() -> list[Path]:
    """In course order."""
    return sorted(packaged_folder().glob("*.ipynb"))


def copy_missing(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    copied = {}
    for notebook in notebooks():
        with suppress(FileExistsError), (folder / notebook.name).open("xb") as copy:
            copy.write(notebook.read_bytes())
            copied[notebook.name] = _edition(notebook)
    if copied:
        save_whole(folder / COPIED, json.dumps(_editions(folder) | copied, indent=1).encode())


def older_copies(folder: Path) -> list[str]:
    """Those that lack some of the package's text, and not because their owner has edited it."""
    editions, older = _editions(folder), []
    for notebook in notebooks():
        if editions.get(notebook.name) == _edition(notebook):
            continue
        with suppress(OSError, ValueError, LookupError, TypeError):  # it is not a notebook at all
            if not set(_prose(notebook)) <= set(_prose(folder / notebook.name)):
                older.append(notebook.name)
    return older


def _editions(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / COPIED).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _edition(notebook: Path) -> str:
    return sha256(json.dumps(_prose(notebook)).encode()).hexdigest()[:16]


def _prose(notebook: Path) -> list[str]:
    cells = json.loads(notebook.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]


def open_lab(folder: Path, arguments: list[str]) -> None:
    first = f"/lab/tree/{notebooks()[0].name}"
    if "JUPYTERHUB_SERVICE_URL" in os.environ:  # a hub has started us, as a student's server
        from jupyterhub.singleuser.extension import JupyterHubSingleUser as App

        folder = Path(os.environ.get("JUPYTERHUB_ROOT_DIR", "")).expanduser() / folder
        os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", first)
    else:
        from jupyterlab.labapp import LabApp as App

    copy_missing(folder)
    ours = {
        "--ServerApp.root_dir": folder.resolve(),
        "--ServerApp.contents_manager_class": f"{__package__}.contents.LessonContents",
        "--LabApp.default_url": first,
    }
    given = {argument.partition("=")[0] for argument in arguments}
    argv = [f"{option}={value}" for option, value in ours.items() if option not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        argv.append("--allow-root")

    # jupyter/labconfig/ turns on the saving of widgets. A user's own setting still wins.
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    on_interrupt = signal.getsignal(signal.SIGINT)
    server = App.initialize_server([*argv, *arguments])
    if signal.getsignal(signal.SIGINT) is on_interrupt:
        # With no terminal to ask in, Ctrl-C is Jupyter's own stop: its kernels, and no browser.
        signal.signal(signal.SIGINT, signal.getsignal(signal.SIGTERM))
    # kept.js tells one folder's waiting answers from another's by this, which Notebook 7 lacks.
    settings = server.web_app.settings
    settings["page_config_data"]["serverRoot"] = settings["server_root_dir"].replace(os.sep, "/")
    settings[CONNECTION] = _without_delay(settings[CONNECTION])
    if older := older_copies(folder):
        # Once the server has started, so that its log does not push this out of sight.
        server.io_loop.call_later(1, print, _how_to_renew(folder, older), flush=True)
    server.start()


def _without_delay(usual: type) -> type:
    """TCP would hold a figure's answer back for up to 40 ms, behind the kernel's "busy"."""

    class Connection(usual):
        def connect(self) -> object:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return Connection


def _how_to_renew(folder: Path, older: list[str]) -> str:
    return (
        f"\nThese notebooks in {folder} are older than the package's, and were left as they are:\n"
        + "".join(f"  {name}\n" for name in older)
        + "To get a new one, rename yours in JupyterLab and run this command again. To get them "
        "all, give another folder: xgbteach lab new-lessons\n"
    )
