"""Work done a block at a time gives what it would give at once, and can be cancelled."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

import orebench
from algorithms import running
from algorithms.catalogue import METHODS, find
from algorithms.core.contract.cancelling import watching
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Cancelled
from algorithms.core.contract.method import Analysis, Configured
from algorithms.core.data import arrays
from algorithms.core.data.arrays import (
    allocated,
    by_rows,
    chunks,
    distinct_ids,
    repeated,
    take_ragged,
    take_rows,
)
from algorithms.core.data.grouping import equal_points, first_rows
from orebench.samples import load_example
from tests.support import table

PEOPLE = table({"age": [30, None, 10, 2.5], "ok": list("ynyn")}, "ok")


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "CELLS_AT_ONCE", 24)


@pytest.mark.parametrize("order", "CF")
def test_by_rows_keeps_values_type_and_order(small_blocks, order):
    matrix = np.random.default_rng(0).normal(size=(53, 5)).astype(np.float32, order)
    found = by_rows(np.multiply, matrix, matrix[:, :1])
    assert found.dtype == np.float32 and np.isfortran(found) == (order == "F")
    assert np.array_equal(found, matrix * matrix[:, :1])
    positions = np.random.default_rng(1).integers(0, 53, 70)
    assert np.array_equal(take_rows(matrix, positions), matrix[positions])


@pytest.mark.parametrize("count", [0, 1, 60])
def test_ragged_lists_by_brute_force(small_blocks, count):
    rng = np.random.default_rng(count)
    lengths = rng.choice([0, 1, 3, 40], 30)
    offsets, positions = np.append(0, lengths.cumsum()), rng.integers(0, 30, count)
    taken, members = take_ragged(offsets, positions)
    assert members.tolist() == [i for p in positions for i in range(offsets[p], offsets[p + 1])]
    assert np.diff(taken).tolist() == lengths[positions].tolist()
    assert np.array_equal(repeated(np.arange(30), offsets), np.arange(30).repeat(lengths))


@pytest.mark.parametrize("values", [2, 4, 1000])
def test_equal_points_are_grouped_as_numpy_groups_them(values):
    points = np.random.default_rng(values).integers(0, values, (200, 4)) / 3
    _, firsts, groups = np.unique(points, axis=0, return_index=True, return_inverse=True)
    assert np.array_equal(equal_points(points), groups)
    assert np.array_equal(first_rows(groups), firsts)
    assert distinct_ids(groups).tolist() == sorted(set(groups.tolist()))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((method.id, {}) for method in METHODS if method.id != "tsne"),
        ("apriori", {"improvement": "hashing"}),
    ],
)
def test_the_size_of_a_block_changes_no_example(monkeypatch, name, settings):
    data, given = load_example(find(name))
    whole = orebench.run(name, data, **given | settings).values
    monkeypatch.setattr(arrays, "CELLS_AT_ONCE", 7)
    found = orebench.run(name, data, **given | settings).values
    assert found == pytest.approx(whole, nan_ok=True)


@pytest.mark.parametrize(
    "work",
    [
        lambda: PEOPLE.column("age"),
        lambda: PEOPLE.take(np.arange(2)),
        lambda: list(chunks(5, 2)),
        lambda: allocated((3, 3)),
        lambda: by_rows(np.negative, np.zeros(100)),
    ],
)
def test_work_without_a_context_stops_inside_a_cancelled_run_only(small_blocks, work, cancel):
    def run(data, params, ctx):
        work()
        cancel.set()
        work()
        pytest.fail("The work went on.")

    method = Analysis(id="trial", title="Trial", summary="", run=run)
    with pytest.raises(Cancelled):
        running.run(Configured(method, {}), PEOPLE, Context())
    cancel.clear()
    work()


def test_another_thread_reads_the_table_of_a_cancelled_run():
    cancelled = Event()
    cancelled.set()
    with watching(cancelled), ThreadPoolExecutor(1) as pool:
        assert pool.submit(PEOPLE.column, "age").result()[0] == 30
