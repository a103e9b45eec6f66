"""Starting weights as an exercise prints them: w14 = 0.2, θ4 = −0.4."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from algorithms.classify.neural_network.passes import Weights
from algorithms.core.contract.errors import SettingError
from algorithms.core.data.arrays import Floats
from algorithms.core.show.text import listed

MAX_TYPED = 500
_ENTRY = re.compile(
    r"(w|θ|theta|b)_?(\d+(?:[,_]\d+(?=\s*[=:]))?)(?:\s*[=:,]\s*|\s+)([-+]?(?:\d+\.?\d*|\.\d+))",
    re.IGNORECASE,
)


def named(weights: Weights) -> Iterator[tuple[str, Floats, tuple[int, ...]]]:
    """Each weight and bias: its name, its array and its place there."""
    for k, w in enumerate(weights.w, 1):
        for i, j in product(*map(range, w.shape)):
            yield f"w{weights.subscript(k, i, j)}", w, (i, j)
    for k, theta in enumerate(weights.theta, 1):
        for j in range(len(theta)):
            yield f"theta{weights.unit(k, j)}", theta, (j,)


def typed_values(text: str) -> dict[str, float]:
    text = text.replace("−", "-")
    if stray := re.search(r"[^\s,;]+", _ENTRY.sub(" ", text)):
        raise SettingError("start", f"“{stray[0]}” is not like w14=0.2 or theta4=-0.4.")
    return {
        f"{'w' if kind.lower() == 'w' else 'theta'}{units.replace('_', ',')}": float(value)
        for kind, units, value in _ENTRY.findall(text)
    }


def typed_weights(text: str, sizes: Sequence[int]) -> Weights:
    shape = "–".join(map(str, sizes))
    if sum(a * b for a, b in pairwise(sizes)) > MAX_TYPED:
        raise SettingError("start", f"A {shape} network has too many weights to type.")
    values = typed_values(text)
    if sum(sizes) < 10:
        values = {name.replace(",", ""): value for name, value in values.items()}
    weights = Weights(tuple(map(np.zeros, pairwise(sizes))), tuple(map(np.zeros, sizes[1:])))
    places = {name: (array, place) for name, array, place in named(weights)}
    if unknown := [name for name in values if name not in places]:
        raise SettingError("start", f"A {shape} network has no {listed(unknown, last='or')}.")
    if absent := [name for name in places if name not in values]:
        raise SettingError("start", f"A {shape} network also needs {listed(absent)}.")
    for name, (array, place) in places.items():
        array[place] = values[name]
    return weights
