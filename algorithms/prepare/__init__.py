"""Cleaning, integrating and transforming data."""

from algorithms.core.contract.method import Method
from algorithms.prepare.aggregate import AGGREGATE
from algorithms.prepare.append import APPEND
from algorithms.prepare.chi_square import CHI_SQUARE
from algorithms.prepare.correlation import CORRELATION
from algorithms.prepare.deduplicate import DEDUPLICATE
from algorithms.prepare.discretize import DISCRETIZE
from algorithms.prepare.encode import ENCODE
from algorithms.prepare.filter_rows import FILTER_ROWS
from algorithms.prepare.impute import IMPUTE
from algorithms.prepare.join import JOIN
from algorithms.prepare.normalize import NORMALIZE
from algorithms.prepare.remove_outliers import REMOVE_OUTLIERS
from algorithms.prepare.sample import SAMPLE
from algorithms.prepare.smooth import SMOOTH

METHODS: tuple[Method, ...] = (
    *(IMPUTE, DEDUPLICATE, REMOVE_OUTLIERS, SMOOTH),
    *(JOIN, APPEND, CHI_SQUARE, CORRELATION),
    *(FILTER_ROWS, SAMPLE, AGGREGATE),
    *(NORMALIZE, ENCODE, DISCRETIZE),
)
