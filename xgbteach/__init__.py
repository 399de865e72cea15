"""Where XGBoost's feature importances come from: number, splits, rows, arithmetic."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that `xgbteach --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
