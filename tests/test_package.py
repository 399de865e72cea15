"""The wheel, used outside the checkout, and the shape of the package."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from build import ProjectBuilder
from helpers import cli, train_t

import xgbteach as xt
from xgbteach.course import lessons

ROOT = Path(__file__).parents[1]
LAYERS = ["core", "models", "tables", "draw", "scenes", "course", "show", "export", "figures"]
LAYERS += ["cli", "__init__", "__main__"]


def test_the_wheel_holds_the_course_and_runs_every_export(tmp_path):
    with ZipFile(ProjectBuilder(ROOT).build("wheel", tmp_path)) as wheel:
        wheel.extractall(site := tmp_path / "site é")
    shipped = sorted(path.name for path in site.rglob("*.ipynb"))
    assert shipped == [path.name for path in lessons.notebooks()] and shipped
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "PATH": ""}}
    code = "from xgbteach.course import lessons; assert 'site' in lessons.notebooks()[0].parts[-4]"
    subprocess.run([sys.executable, "-c", code], check=True, **options)
    train_t().save_model(tmp_path / "m.json")
    for arguments in [
        ["handout", next(site.rglob("01_*.ipynb")), "-o", "out"],
        ["worksheet", "--count", 1, "-o", "out"],
        ["report", "m.json", "-o", "out/report.html"],
    ]:
        result = cli(*arguments, **options)
        assert (result.returncode, result.stderr) == (0, "")
    assert len(list((tmp_path / "out").iterdir())) == 4


def test_help_and_import_load_nothing_heavy():
    code = "import sys, xgbteach.cli; assert not {'numpy', 'xgboost'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert "worksheet" in cli("--help").stdout


def test_imports_point_one_way():
    for path in (ROOT / "xgbteach").rglob("*.py"):
        parts = path.relative_to(ROOT / "xgbteach").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                target = (node.module or node.names[0].name).split(".")[0]
                assert LAYERS.index(target) < LAYERS.index(parts[0]), path
                assert (parts[0], target) != ("export", "live")


def test_every_public_name_loads_and_is_documented():
    documented = re.findall(r"`(\w+)\(", (ROOT / "docs/api.md").read_text("utf-8"))
    assert all(getattr(xt, name).__doc__ for name in xt.__all__)
    assert set(xt.__all__) <= set(documented)
