"""The headline follows a figure's drop-down lists, in the window and in a report."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel
from sklearn.datasets import load_iris

from algorithms.core.show.text import number
from gui.report.on_screen import on_screen
from orebench.api import Outcome
from orebench.report.document import Facts
from orebench.report.runs import report_of

IRIS = load_iris().data


def headline(user):
    pairs = user.pane.header._pairs
    return dict([label.text() for label in pair.findChildren(QLabel)] for pair in pairs)


def reported(user):
    run = user.pane.run
    seen = on_screen([user.pane], user.window.working)
    document = report_of([Outcome(run.configured, run.entry.data, run.result)], on_screen=seen)
    return document.sections[0].blocks


def pick(user, box, option):
    box = user.pane.view.pane.pickers.boxes[box]
    user.select(box, box.itemText(option))


@pytest.mark.parametrize(("method", "label"), [("scatter", "Correlation r"), ("correlation", "r")])
def test_r_is_that_of_the_pair_that_is_drawn(user, method, label):
    user.click(user.window.start_page.samples["iris"])
    user.run(method)
    user.tab("Scatter")
    first, stored = headline(user), dict(user.values)
    opening = user.pane.view.pane.pickers.picked
    pick(user, 0, 1)
    pick(user, 1, 2)
    r = np.corrcoef(IRIS.T)[1, 2]
    assert float(headline(user)[label].replace("−", "-")) == pytest.approx(r, abs=1e-3)
    facts = next(block for block in reported(user) if isinstance(block, Facts))
    assert dict(facts.pairs) == headline(user)
    assert user.values == stored
    for box, option in enumerate(opening):
        pick(user, box, option)
    assert headline(user) == first


def test_the_quartiles_are_those_of_the_view_in_front(user):
    user.click(user.window.start_page.samples["iris"])
    user.run("quantile-plot")
    pick(user, 0, 2)
    assert headline(user)["Median"] == number(np.median(IRIS[:, 2]))
    user.tab("Q–Q plot")
    assert headline(user)["Median"] == number(np.median(IRIS[:, 0]))
