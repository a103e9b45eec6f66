"""The wheel holds one package, which a user's own files cannot hide."""

import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from bundle import ROOT
from hatch_build import with_nested_imports

HOMEWORK = """
import math, sys
sys.path.insert(1, sys.argv[1])
import algorithms, gui, orebench
from orebench.algorithms.core.contract.isolation import isolated

assert orebench.__file__.startswith(sys.argv[1])
tree = orebench.run("decision-tree", orebench.load_sample("buys_computer"))
assert "PySide6" not in sys.modules
orebench.write_report(tree, "tree.pdf")
assert isolated(math.gcd, 12, 18) == 6
assert algorithms.MINE and gui.MINE
sys.argv[1:] = ["--version"]
sys.exit(orebench.main())
"""


def test_the_wheel_works_beside_files_named_like_our_folders(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert [each.name for each in site.iterdir() if each.suffix != ".dist-info"] == ["orebench"]

    for name in ("algorithms.py", "gui.py"):
        (tmp_path / name).write_text("MINE = True")
    (tmp_path / "homework.py").write_text(HOMEWORK)
    subprocess.run([sys.executable, "homework.py", site], cwd=tmp_path, check=True, timeout=120)
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("source", "installed"),
    [
        ("from algorithms import running", "from orebench.algorithms import running"),
        ("if x:\r\n    from gui.a import b\r\n", "if x:\r\n    from orebench.gui.a import b\r\n"),
        ("from guide import gui", "from guide import gui"),
        ("from .gui import a", "from .gui import a"),
        ('"""\nfrom gui import a\n"""', '"""\nfrom gui import a\n"""'),
    ],
)
def test_only_imports_of_the_nested_packages_are_rewritten(source, installed):
    assert with_nested_imports(source.encode()) == installed.encode()


def test_an_import_that_would_bind_another_name_stops_the_build():
    with pytest.raises(ValueError, match=r"import gui\.theme"):
        with_nested_imports(b"import gui.theme")
