"""Orebench without its window. See docs/scripting.md."""

from algorithms.core.contract.errors import Refusal
from orebench.api import outcomes, predict, run
from orebench.files import load
from orebench.project import open_project
from orebench.samples import load_sample
from orebench.version import VERSION

__all__ = ["Refusal", "load", "load_sample", "open_project", "outcomes", "predict", "run"]
__version__ = VERSION
