"""Frequent patterns and association rules."""

from algorithms.core.contract.method import Method
from algorithms.patterns.apriori import APRIORI
from algorithms.patterns.fp_growth import FP_GROWTH
from algorithms.patterns.gsp import GSP

METHODS: tuple[Method, ...] = (APRIORI, FP_GROWTH, GSP)
