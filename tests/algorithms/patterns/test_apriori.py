"""Apriori's levels, lattice and improvements against the book."""

import numpy as np
import pytest

import orebench
from algorithms.core.data.baskets import Baskets
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import Grid, Subject
from algorithms.patterns.apriori.figures import LATTICE_NODE
from orebench.samples import load_sample
from tests.support import outline


def mined(name="allelectronics", min_support=2, **settings):
    return orebench.run("apriori", load_sample(name), min_support=min_support, **settings)


def grid(outcome, title):
    (step,) = (step for step in outcome.working if step.title.startswith(title))
    return next(block for block in step.blocks if isinstance(block, Grid))


def test_the_books_levels():
    outcome = mined()
    levels = outcome.tables["levels"]
    assert levels["joined"].tolist() == [5, 10, 6, 1]
    assert levels["candidates"].tolist() == [5, 10, 2, 0]
    assert levels["frequent"].tolist() == [5, 6, 2, 0]
    assert [row[1] for row in grid(outcome, "Scan 2").rows] == [4, 4, 1, 2, 4, 2, 2, 0, 1, 0]
    assert dict(grid(outcome, "C₃").rows) == {
        "{I1, I3, I5}": "{I3, I5}",
        "{I2, I3, I4}": "{I3, I4}",
        "{I2, I3, I5}": "{I3, I5}",
        "{I2, I4, I5}": "{I4, I5}",
    }
    assert dict(grid(outcome, "C₄").rows) == {"{I1, I2, I3, I5}": "{I1, I3, I5}, {I2, I3, I5}"}


def test_the_slides_levels():
    levels = mined("fcabmp", 3).tables["levels"]
    assert levels["candidates"].tolist()[:4] == [17, 15, 4, 1]
    assert levels["frequent"].tolist()[:4] == [6, 7, 4, 1]


def test_the_lattice_shows_each_itemsets_fate():
    result = mined(patterns="closed").result
    lattice = first_drawing(result.figures["levels"])
    fates = dict(tip.split(": ") for tip in lattice.tips)
    assert len(fates) == 31 and len(lattice.edges) == 75
    assert {name for name in fates if fates[name] == "maximal"} == {
        "{I2, I4}",
        "{I1, I2, I3}",
        "{I1, I2, I5}",
    }
    assert list(fates.values()).count("closed") == 6
    assert fates["{I3, I5}"] == "counted, not frequent"
    assert fates["{I1, I2, I4}"] == "not generated"
    (step,) = result.explain(Subject(LATTICE_NODE, list(fates).index("{I1, I3, I5}")))
    assert "pruned" in step.blocks[0] and "{I3, I5}" in step.blocks[0]


def test_hashing_gives_the_books_buckets():
    outcome = mined(min_support=3, improvement="hashing")
    buckets = grid(outcome, "Hashing")
    assert [row[1] for row in buckets.rows] == [2, 2, 4, 2, 2, 4, 4]
    assert buckets.marked == [0, 1, 3, 4]
    assert mined(improvement="hashing", buckets=97).values["candidates_saved"] == 4


def test_reduction_drops_the_transactions_without_a_frequent_itemset():
    # b, f, h, j, o holds no frequent pair, and b, c, k, s, p no frequent triple.
    outcome = mined("fcabmp", 3, improvement="transaction-reduction")
    assert grid(outcome, "What the").rows[-1][1:] == (20, 5 + 5 + 4 + 3, 3)


def test_partitioning_takes_two_scans():
    values = mined("fcabmp", 3, improvement="partitioning").values
    assert (values["itemsets"], values["scans"], values["scans_saved"]) == (18, 2, 2)


def test_sampling_makes_a_second_scan_only_after_a_miss():
    scans = set()
    for seed in range(12):
        outcome = mined(improvement="sampling", sample=0.4, seed=seed)
        record = outcome.result.working[0].record
        assert outcome.values["itemsets"] == 13
        assert outcome.values["scans"] == 1 or len(record.missed)
        scans.add(outcome.values["scans"])
    assert scans == {1, 2}


@pytest.mark.parametrize("improvement", ["partitioning", "sampling"])
def test_too_many_local_itemsets_fall_back_on_the_plain_search(improvement):
    rng = np.random.default_rng(0)
    data = Baskets.of(map(str, rng.choice(400, 25)) for _ in range(8))
    settings = {"min_support": 2, "max_results": 5000, "rules": False}
    outcome = orebench.run("apriori", data, improvement=improvement, **settings)
    assert "plain Apriori was used" in outcome.notes[0]
    plain = orebench.run("apriori", data, **settings)
    assert outline(outcome.result.tables) == outline(plain.result.tables)
