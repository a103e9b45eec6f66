import numpy as np
from PySide6.QtGui import QColor

from algorithms.core.show.formula import constant, quantity, sqrt, total
from algorithms.core.show.notation import written
from algorithms.core.show.working import Equation
from gui.working.typesetting import equation_box, equation_image


def long_equation(name="x"):
    squares = total([(quantity("x_i", 1000 + i) - quantity("x̄", 58.25)) ** 2 for i in range(14)])
    deviation = sqrt(squares / constant(14))
    return Equation(written("σ_@", name), deviation, deviation.value)


def test_a_long_formula_wraps_to_its_room(theme):
    wide, narrow = equation_box(long_equation(), 9000), equation_box(long_equation(), 400)
    assert narrow.width <= 400 < wide.width
    assert narrow.height > 3 * wide.height


def test_no_ink_is_cut_off_at_any_scale(theme):
    for ratio in (1, 2.5):
        image = equation_image(long_equation("<b>性别 & x"), 600, QColor("black"), ratio)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        ink = pixels[..., 3] > 0
        assert ink.any()
        assert not (ink[0].any() or ink[-1].any() or ink[:, 0].any() or ink[:, -1].any())
