import numpy as np

import orebench
from algorithms.core.show.figures import Switchable
from algorithms.core.show.working import ROW, Decision, Subject
from tests.support import table


def split():
    x = [1, 2, 3, 4, 50, 7, 7, 7, 7, None, 9]
    return table({"x": x, "y": range(11), "class": [*"aaaaabbbbb", None]}, "class")


def test_each_attribute_has_a_panel_with_a_box_per_class():
    panels = orebench.run("boxplot", split()).result.figures["boxplot"]
    assert [plot.title for plot in panels.plots] == ["x", "y"]
    boxes, outliers = panels.plots[0].layers
    assert panels.plots[0].x.categories == ("a", "b", "(missing)")
    assert boxes.colour.tolist() == [0, 1, -1]
    assert (boxes.q1.tolist(), boxes.q3.tolist()) == ([2, 7, 9], [4, 7, 9])
    assert boxes.high.tolist() == [4, 7, 9]
    assert (outliers.y.tolist(), outliers.keys.tolist()) == ([50], [4])


def test_a_box_names_its_rows_and_an_outlier_is_explained():
    result = orebench.run("boxplot", split().take(np.arange(11)[::-1])).result
    assert sorted(result.rows(Subject("box", 1))) == [5, 6, 7, 8]
    verdict = result.explain(Subject(ROW, 4))[0].blocks[-1]
    assert verdict == Decision("In row 5, x is 50: above the upper fence, an outlier.")


def test_the_split_can_be_switched_off():
    assert orebench.run("boxplot", split(), by="none").tables["boxes"]["n"].tolist() == [10, 11]


def test_many_attributes_are_paged_and_none_is_lost():
    names = [f"a{i}" for i in range(21)]
    figure = orebench.run("boxplot", table(dict.fromkeys(names, (1, 2)))).result.figures["boxplot"]
    assert isinstance(figure, Switchable)
    pages = range(len(figure.pickers()[0].options))
    assert [plot.title for page in pages for plot in figure.draw((page,)).plots] == names
