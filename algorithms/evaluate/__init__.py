"""Scoring predictions, and comparing models."""

from algorithms.core.contract.method import Method
from algorithms.evaluate.compare import COMPARE
from algorithms.evaluate.score import SCORE
from algorithms.evaluate.t_test import T_TEST

METHODS: tuple[Method, ...] = (COMPARE, SCORE, T_TEST)
