"""GSP against the course's examples and against brute force."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import orebench
from algorithms.core.contract.errors import SettingError
from algorithms.core.data.sequences import Sequences, are_letters, sequence_text
from algorithms.core.show.working import Subject
from algorithms.patterns.gsp.figures import PATTERN
from orebench.samples import load_sample
from tests.support import outline

elements = st.sets(st.sampled_from("abc"), min_size=1, max_size=2).map(sorted)
timed_sequences = st.lists(st.tuples(st.integers(1, 3), elements), min_size=1, max_size=4)


def mined(sample, **settings):
    return orebench.run("gsp", load_sample(sample), **{"min_support": 2, **settings})


def patterns(outcome):
    table = outcome.result.tables["patterns"]
    texts, counts = (table.cells(name, np.arange(len(table))) for name in ("pattern", "count"))
    assert len(set(texts)) == outcome.values["patterns"]
    return dict(zip(texts, counts, strict=True))


def contained(times, elements, window=0, min_gap=0, max_gap=None):
    """Every pattern in one sequence, straight from the definition."""
    spans = combinations_with_replacement(range(len(times)), 2)
    spans = [(low, high) for low, high in spans if times[high] - times[low] <= window]

    def follows(a, b):
        close = max_gap is None or times[b[1]] - times[a[0]] <= max_gap
        return close and times[b[0]] - times[a[1]] > min_gap

    def subsets(span):
        items = sorted(set().union(*elements[span[0] : span[1] + 1]))
        return [s for k in range(len(items)) for s in combinations(items, k + 1)]

    chains = (c for k in range(len(times)) for c in combinations(spans, k + 1))
    chains = (c for c in chains if all(follows(*pair) for pair in pairwise(c)))
    return {
        sequence_text(p, are_letters(p[0]))
        for chain in chains
        for p in product(*map(subsets, chain))
    }


@pytest.mark.usefixtures("every_way")
@given(
    st.lists(timed_sequences, min_size=2, max_size=4),
    st.integers(1, 2),
    st.integers(0, 3),
    st.integers(0, 1),
    st.none() | st.integers(2, 5),
)
def test_patterns_are_those_of_brute_force(sequences, count, window, min_gap, max_gap):
    times = [np.cumsum([gap for gap, _ in sequence]) for sequence in sequences]
    itemsets = [[element for _, element in sequence] for sequence in sequences]
    limits = {"window": window, "min_gap": min_gap, "max_gap": max_gap}
    held = [contained(t, e, **limits) for t, e in zip(times, itemsets, strict=True)]
    expected = {p: n for p, n in Counter(p for each in held for p in each).items() if n >= count}

    # In tenths, floating point would put some differences on the wrong side of a limit.
    tenths = {name: limit and limit / 10 for name, limit in limits.items()}
    data = Sequences.of(itemsets, np.concatenate(times) / 10)
    outcome = orebench.run("gsp", data, min_support=count, **tenths)
    assert patterns(outcome) == expected
    table = outcome.result.tables["patterns"]
    for row, text in list(enumerate(patterns(outcome)))[-2:]:
        subject = Subject(PATTERN, table.key(row))
        holders = [i for i, each in enumerate(held) if text in each]
        assert outcome.result.rows(subject).tolist() == holders
        pattern, timed = table.itemsets[subject.key], table.timed
        for i in holders:
            marked = [(place, data.items[item]) for place, item in timed.match(pattern, i)]
            only = [[x for x in e if (j, x) in marked] for j, e in enumerate(itemsets[i])]
            assert text in contained(times[i], only, **limits)


@pytest.mark.usefixtures("every_way")
def test_many_items():
    rng = np.random.default_rng(0)
    sequences = [[[f"w{i}"] for i in rng.integers(0, 40, 5)] for _ in range(80)]
    counts = Counter(p for sequence in sequences for p in contained(range(5), sequence))
    outcome = orebench.run("gsp", Sequences.of(sequences), min_support=2)
    assert patterns(outcome) == {pattern: n for pattern, n in counts.items() if n >= 2}


@pytest.mark.parametrize(
    ("sample", "joined", "candidates", "frequent", "longest"),
    [
        ("prefixspan4", [7, 51, 85, 12, 0], [7, 51, 64, 6, 0], [6, 22, 21, 4, 0], "<a(bc)a>"),
        ("gsp5", [8, 51, 71, 18, 1], [8, 51, 48, 10, 1], [6, 19, 20, 7, 1], "<(bd)cba>"),
    ],
)
def test_the_courses_levels(sample, joined, candidates, frequent, longest):
    outcome = mined(sample)
    levels = outcome.tables["levels"][:5]
    assert levels["joined"].tolist() == joined
    assert levels["candidates"].tolist() == candidates
    assert levels["frequent"].tolist() == frequent
    assert patterns(outcome)[longest] == 2


@pytest.mark.parametrize(("sample", "candidates"), [("prefixspan4", [82, 12]), ("gsp5", [64, 16])])
def test_a_max_gap_prunes_on_contiguous_subsequences_only(sample, candidates):
    assert mined(sample, max_gap=99).tables["levels"]["candidates"][2:4].tolist() == candidates


@pytest.mark.parametrize(
    ("limit", "prefixspan4", "gsp5"),
    [
        ({"max_gap": 1}, [6, 11, 6], [6, 9, 3, 1]),
        ({"max_gap": 2}, [6, 18, 17, 4], [6, 16, 16, 6, 1]),
        ({"min_gap": 1}, [6, 13, 2], [6, 16, 5]),
        ({"window": 1}, [6, 30, 51, 25, 3], [6, 24, 36, 18, 3]),
    ],
)
def test_the_courses_gaps_and_window(limit, prefixspan4, gsp5):
    for sample, expected in (("prefixspan4", prefixspan4), ("gsp5", gsp5)):
        assert (
            np.bincount(mined(sample, **limit).tables["patterns"]["length"])[1:].tolist()
            == expected
        )


def test_a_match_is_marked_in_each_sequence():
    outcome = mined("gsp5")
    key = outcome.result.tables["patterns"].key(list(patterns(outcome)).index("<(bd)cba>"))
    marked = outcome.result.explain(Subject(PATTERN, key))[0].blocks[-1]
    assert [row[:2] for row in marked.rows] == [
        ("S1", "<([b] [d]) [c] [b] ([a] c)>"),
        ("S5", "<a ([b] [d]) b [c] [b] ([a] d e)>"),
    ]


def test_the_cap_ends_in_a_support_that_finishes():
    outcome = mined("gsp5", min_support=1, max_results=60)
    assert (outcome.values["complete"], outcome.values["suggested_support"]) == (False, 2)
    outline(outcome.result)


@pytest.mark.parametrize(
    ("sequences", "expected"),
    [
        ([[], [["a"], ["a"]], []], {"<a>": 1, "<aa>": 1}),
        ([[["a"]], [["b"]]], {"<a>": 1, "<b>": 1}),
        ([[]], {}),
    ],
)
def test_empty_and_unrelated_sequences(sequences, expected):
    outcome = orebench.run("gsp", Sequences.of(sequences))
    assert patterns(outcome) == expected
    outline(outcome.result)


def test_gaps_that_nothing_could_meet_are_refused():
    with pytest.raises(SettingError, match="max gap"):
        mined("gsp5", min_gap=2, max_gap=2)


def test_long_sequences_open_on_long_patterns_and_draw_only_the_match():
    sequences = [[["a"], *([f"{name}{i}"] for i in range(20)), ["b"]] for name in "xy"]
    outcome = orebench.run("gsp", Sequences.of(sequences))
    assert outcome.tables["patterns"]["length"].tolist() == [2, 1, 1]
    labels = outcome.result.figures["matches"].draw((0,)).layers[-1].texts
    assert [text for text in labels if text] == ["[a]", "20 others", "[b]"] * 2
