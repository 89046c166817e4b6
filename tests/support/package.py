"""What the tests of the Python package share. They use the one that `make python` lays out."""
import importlib.util
import sys
import unittest
from pathlib import Path

from cli import SANITIZED, TILESIM

PACKAGE = Path(TILESIM).parent / "python"


def needs(*modules):
    missing = [name for name in modules if not importlib.util.find_spec(name)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}; scripts/setup.sh test has them")


def needs_package(case):
    return unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")(
        needs("numpy", "gymnasium")(case))


if SANITIZED or not importlib.util.find_spec("gymnasium"):
    gym = np = tilesim = None
else:
    sys.path.insert(0, str(PACKAGE))
    gym, np, tilesim = map(importlib.import_module, ("gymnasium", "numpy", "tilesim"))
