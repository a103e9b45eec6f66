"""From a method's id alone, one can name the files that hold it."""

from importlib import import_module
from pathlib import Path

import pytest

import algorithms
from algorithms.catalogue import METHODS

CODE = Path(algorithms.__file__).parent


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_a_methods_path_is_its_id(method):
    name = method.id.replace("-", "_")
    (path,) = [*CODE.glob(f"*/{name}.py"), *CODE.glob(f"*/{name}/__init__.py")]
    family = path.relative_to(CODE).parts[0]
    assert method is getattr(import_module(f"algorithms.{family}.{name}"), name.upper())
    if path.name == "__init__.py":
        for role in ("algorithm.py", "working.py", "figures.py"):
            assert path.with_name(role).exists() or (CODE / family / "common" / role).exists()
