"""Refusals cross from one process to another whole."""

from multiprocessing.reduction import ForkingPickler

import pytest

from algorithms.core.contract.errors import Question, Refusal, SettingError


@pytest.mark.parametrize(
    "error",
    [
        Refusal("Too many.", remedy="sample", size="10"),
        SettingError("k", "Too few."),
        Question("decimal", "Which?", {".": "1.5", ",": "15"}),
    ],
)
def test_a_pool_can_send_a_refusal_back(error):
    received = ForkingPickler.loads(ForkingPickler.dumps(error))
    assert (type(received), str(received), vars(received)) == (type(error), str(error), vars(error))
