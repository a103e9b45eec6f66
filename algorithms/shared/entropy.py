"""Entropy and information gain, in bits, from tables of (weighted) class counts."""

import numpy as np

from algorithms.core.data.arrays import Array, Floats
from algorithms.core.show.formula import Formula, constant, log2, quantity, series


def ln(probabilities: Floats) -> Floats:
    """−∞ for 0."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def x_log_x(counts: Array) -> Floats:
    """To base 2, and 0 for 0."""
    return counts * np.log2(np.maximum(counts, 1e-300))


def _per_tuple(bits: Floats, tuples: Array) -> Floats:
    return np.maximum(bits, 0) / np.where(tuples > 0, tuples, 1)


def total_info(counts: Array) -> Floats:
    """|D| × Info(D), the classes being the last axis."""
    return x_log_x(counts.sum(axis=-1)) - x_log_x(counts).sum(axis=-1)


def info(counts: Array) -> Floats:
    """Info(D) for `counts[..., class]`; 0 where there are no tuples."""
    return _per_tuple(total_info(counts), counts.sum(axis=-1))


def expected_info(partitions: Array) -> Floats:
    """Info_A(D) for `partitions[..., part, class]`."""
    return _per_tuple(total_info(partitions).sum(axis=-1), partitions.sum(axis=(-2, -1)))


def gain(partitions: Array) -> Floats:
    """Gain(A) for `partitions[..., part, class]`."""
    return np.maximum(info(partitions.sum(axis=-2)) - expected_info(partitions), 0)


def info_formula(counts: Array) -> Formula:
    """−Σ p_i log2(p_i), over the classes that are present."""
    present, size = counts[counts > 0], counts.sum()

    def term(i: int) -> Formula:
        share = (constant(present[i]) / size).called("p_i")
        return share * log2(share)

    return -series(term, x_log_x(present / (size or 1)))


def expected_info_formula(partitions: Array) -> Formula:
    """Σ |D_j|/|D| × Info(D_j), over the parts that hold tuples."""
    parts = partitions[partitions.sum(axis=1) > 0]
    sizes, infos = parts.sum(axis=1), info(parts)

    def term(j: int) -> Formula:
        share = quantity("|D_j|", sizes[j]) / quantity("|D|", sizes.sum())
        return share * info_formula(parts[j]).as_quantity("Info(D_j)")

    return series(term, sizes * infos / (sizes.sum() or 1), "j")
