import os
from threading import Event

import pytest
from hypothesis import settings

from algorithms.core.contract.cancelling import watching

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def cancel():
    """Set it to press Cancel on what the test is running."""
    with watching(pressed := Event()):
        yield pressed
