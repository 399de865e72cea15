"""Every function, figure and command beside its baseline: python benchmarks/run.py [SECTION…]"""

import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import xgboost

SECTIONS = ["sliders", "functions", "scaling", "commands", "classroom"]

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for jupyter_lab.py
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"No section {unknown.pop()!r}. Choose from {', '.join(SECTIONS)}.")
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}, XGBoost {xgboost.__version__}"
    )
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n## {name}\n\n| What | Ours | Baseline | Its time | Speed-up |\n{'|---' * 5}|")
        with tempfile.TemporaryDirectory() as folder:
            import_module(name).run(Path(folder))
