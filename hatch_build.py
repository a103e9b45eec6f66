"""Makes the wheel hold one package, so that a user's own algorithms.py or gui.py hides nothing.

The repository's `algorithms` and `gui` are installed as `orebench.algorithms` and `orebench.gui`,
and the imports are rewritten to match. Line numbers stay as they are.
"""

import ast
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NESTED = ("algorithms", "gui")


class OnePackage(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._staging = tempfile.TemporaryDirectory()
        if version == "editable":  # which points at the checkout as it is
            return
        package, caches = Path(self._staging.name), shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(self.root, "orebench"), package, ignore=caches, dirs_exist_ok=True)
        for folder in (*NESTED, "resources"):
            shutil.copytree(Path(self.root, folder), package / folder, ignore=caches)
        for file in package.rglob("*.py"):
            file.write_bytes(with_nested_imports(file.read_bytes()))
        build_data["force_include"][str(package)] = "orebench"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()


def with_nested_imports(source: bytes) -> bytes:
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and not node.level and _is_nested(node.module or ""):
            row = node.lineno - 1
            lines[row] = re.sub(rb"\bfrom ", b"from orebench.", lines[row], count=1)
        elif isinstance(node, ast.Import) and any(_is_nested(each.name) for each in node.names):
            # It would bind the name `orebench` in place of the one that the code uses.
            raise ValueError(f"Write “from … import …” in place of “{ast.unparse(node)}”.")
    return b"".join(lines)


def _is_nested(module: str) -> bool:
    return module.partition(".")[0] in NESTED
