"""The wheel, used outside the checkout, and the shape of the package."""

import ast
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import jedi
import pytest
from build import ProjectBuilder
from helpers import cli, train_t

import xgbteach as xt
from xgbteach.server import lessons

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "xgbteach"
LAYERS = ["saving", "tables", "core", "models", "fitting", "draw", "figures", "exercises", "show"]
LAYERS += ["server", "export", "worksheets", "public", "cli", "__init__", "__main__"]


@pytest.mark.slow
def test_the_wheel_holds_the_course_and_runs_every_export(tmp_path):
    with ZipFile(ProjectBuilder(ROOT).build("wheel", tmp_path)) as wheel:
        wheel.extractall(site := tmp_path / "site é")
    shipped = sorted(path.name for path in site.rglob("*.ipynb"))
    assert shipped == [path.name for path in lessons.notebooks()] and shipped
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "PATH": ""}}
    code = "from xgbteach.server import lessons; assert 'site' in lessons.notebooks()[0].parts[-4]"
    subprocess.run([sys.executable, "-c", code], check=True, **options)
    train_t().save_model(tmp_path / "m.json")
    for arguments in [
        ["handout", next(site.rglob("01_*.ipynb")), "-o", "out"],
        ["worksheet", "--count", 1, "-o", "out"],
        ["report", "m.json", "-o", "out/report.html"],
    ]:
        result = cli(*arguments, **options)
        assert (result.returncode, result.stderr) == (0, "")
    assert len(list((tmp_path / "out").iterdir())) == 5


def test_help_and_import_load_nothing_heavy():
    code = "import sys, xgbteach.cli; assert not {'numpy', 'xgboost'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert "worksheet" in cli("--help").stdout


def test_a_lesson_figure_loads_nothing_that_only_reports_need():
    code = """
import sys, xgboost
before = set(sys.modules)
import xgbteach as xt
xt.lab()
assert not {"sklearn", "scipy.stats", "matplotlib.pyplot", "chardet"} & set(sys.modules) - before
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def imports(path):
    """The folder or module of ours that each import in a file leads to."""
    depth = len(path.relative_to(PACKAGE).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
        else:
            continue
        level = getattr(node, "level", 0)
        for name in names:
            assert level or name.split(".")[0] != "xgbteach", f"{path} imports {name} absolutely"
            if level == depth:
                yield name.split(".")[0]


def test_imports_are_relative_and_point_one_way():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).with_suffix("").parts[0]
        assert not re.search(r"import_module|__import__", path.read_text("utf-8")), path
        assert all(LAYERS.index(target) < LAYERS.index(layer) for target in imports(path)), path


def is_typed_out(node):
    if isinstance(node, ast.IfExp):
        return is_typed_out(node.body) and is_typed_out(node.orelse)
    return isinstance(node, ast.Constant)


def test_markup_is_made_only_from_templates_typed_in_the_source():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            called = isinstance(node, ast.Call) and getattr(node.func, "id", "")
            if called in ("html", "tag", "Markup") and node.args:
                trusted = path.name == "markup.py" or path.is_relative_to(PACKAGE / "export")
                assert is_typed_out(node.args[0]) or trusted, (path, node.lineno)


def test_an_editor_completes_the_public_names_with_their_arguments():
    def script(code):
        return jedi.Script(f"import xgbteach as xt\n{code}", project=jedi.Project(ROOT))

    assert set(xt.__all__) <= {name.name for name in script("xt.").complete()}
    assert "target" in [p.name for p in script("xt.Example(").get_signatures()[0].params]
    shown = inspect.signature(xt.lab)
    assert "example" in shown.parameters and shown.return_annotation is type(xt.lab())
    assert "controls" in {name.name for name in script("xt.lab().").complete()}


def test_every_public_name_loads_and_is_documented():
    documented = re.findall(
        r"(?:`|xt\.)(\w+)\(", " ".join(p.read_text("utf-8") for p in ROOT.glob("docs/*.md"))
    )
    assert all(getattr(xt, name).__doc__ for name in xt.__all__)
    assert set(xt.__all__) <= set(documented)


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py"))
    names = [n.name for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ClassDef)]
    assert [name for name in set(names) if names.count(name) > 1] == []
    assert isinstance(xt.new_rows().example, xt.Example)
