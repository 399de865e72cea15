"""The lessons that ship with the package, and JupyterLab opened on a learner's copy of them."""

import os
from contextlib import suppress
from pathlib import Path


def notebooks() -> list[Path]:
    """In course order. A wheel holds them inside the package, and a clone beside it."""
    package = Path(__file__).parents[1]
    return sorted(package.glob("notebooks/*.ipynb")) or sorted(
        package.parent.glob("notebooks/*.ipynb")
    )


def copy_missing(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in notebooks():
        with suppress(FileExistsError), (folder / notebook.name).open("xb") as copy:
            copy.write(notebook.read_bytes())


def open_lab(folder: Path, arguments: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    copy_missing(folder)
    ours = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{notebooks()[0].name}",
    }
    given = {argument.partition("=")[0] for argument in arguments}
    argv = [f"{option}={value}" for option, value in ours.items() if option not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        argv.append("--allow-root")
    LabApp.launch_instance([*argv, *arguments])
