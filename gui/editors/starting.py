"""What an editor of a learner starts from."""

from collections.abc import Mapping
from typing import Any

from algorithms.core.contract.method import Configured, Learner, Method
from algorithms.core.contract.parameters import Params
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Table
from algorithms.running import why_not
from algorithms.settings import configure
from algorithms.validation.fitting import training_rows


def checked(method: Method, given: Mapping[str, Any], data: Dataset) -> Configured:
    """The form's settings, or the refusal that Run would give."""
    configured = configure(method, given, data)
    if refusal := why_not(configured, data):
        raise refusal
    return configured


def learner_input(
    learner: Learner, given: Mapping[str, Any], data: Dataset
) -> tuple[Params, Table, Table]:
    """The settings, the table and its training rows."""
    configured = checked(learner, given, data)
    assert isinstance(data, Table)
    return configured.params, data, training_rows(learner, data)
