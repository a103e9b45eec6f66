import re

import pytest

import orebench
from algorithms.catalogue import METHODS
from algorithms.core.show.formula import constant, quantity, sqrt, total
from algorithms.core.show.notation import written
from algorithms.core.show.working import Equation, Grid, Step
from orebench.export.latex import as_latex, mathematics, text
from orebench.samples import load_example


def test_a_formula_is_written_as_a_person_would():
    formula = sqrt(quantity("σ^2", 9) / quantity("n", 4))
    assert mathematics(formula.symbols.notation) == r"\sqrt{\frac{{\sigma }^{2}}{n}}"
    assert mathematics(written("x̄_i ≤ 1")) == r"{\overline{x}}_{i}\le 1"


def test_a_long_sum_is_broken_into_lines_even_under_a_root():
    formula = sqrt(total([constant(each) for each in range(100_001, 100_013)]))
    latex = as_latex([Step("Sum", [Equation(written("s"), formula, 1, show_symbols=False)])])
    lines = latex.partition("align*}")[2].split("\\\\")
    assert len(lines) > 1 and all(line.count("+") < 8 for line in lines)
    assert re.findall(r"1000\d\d", latex) == list(map(str, range(100_001, 100_013)))


def test_users_text_is_never_a_command():
    assert text("<b>性别 & x_1") == r"\textless{}b\textgreater{}性别 \& x\_1"
    name = r"\input{x} $5 #1 100%"
    escaped = r"\textbackslash{}input\{x\} \$5 \#1 100\%"
    equation = Equation(written("f(@)", name), quantity("@", 1, name), 1, name)
    latex = as_latex([Step(name, [name, equation, Grid([name], [[name]])])])
    assert latex.count(escaped) == 7 and r"\input" not in latex


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_every_example_needs_no_sign_that_latex_lacks(method):
    data, settings = load_example(method)
    latex = as_latex(orebench.run(method.id, data, **settings).working)
    assert re.findall(r"[^\x00-\xff“”‘’–—…\u3000-\u9fff]", latex) == []
    assert len(re.findall(r"(?<!\\)\{", latex)) == len(re.findall(r"(?<!\\)\}", latex))
