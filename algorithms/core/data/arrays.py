"""Names for the array types, and ways to take parts of arrays.

No NumPy call can be cancelled, and some keep the window's thread waiting, so work on a whole
table goes a block at a time. That also keeps its temporary arrays small.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from algorithms.core.contract.cancelling import cancellable

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Order = Literal["C", "F"]

CELLS_AT_ONCE = 1_000_000
# For a block that is passed over many times, and so should stay in the processor's cache.
CACHED_CELLS = 100_000
OBJECTS_AT_ONCE = 10_000
PAGE_BYTES = 4096


def read_only(array: Array) -> Array:
    """A view that cannot be written to, so that datasets can be shared between threads."""
    if not array.flags.writeable:
        return array
    view = array.view()
    view.flags.writeable = False
    return view


def chunks(count: int, size: int) -> Iterator[slice]:
    """Spans of `size` rows, and of at least one, that together hold `count`."""
    size = max(size, 1)
    return cancellable(slice(start, min(start + size, count)) for start in range(0, count, size))


def row_blocks(count: int, cells: int) -> Iterator[slice]:
    """`chunks` of a moment's work, for `count` rows that hold so many cells in all."""
    return chunks(count, CELLS_AT_ONCE * count // max(cells, 1))


def types_in(cells: Sequence[object] | Array) -> set[type]:
    found: set[type] = set()
    for some in chunks(len(cells), OBJECTS_AT_ONCE):
        found.update(map(type, cells[some]))
    return found


def allocated(shape: tuple[int, ...], dtype: DTypeLike = float, order: Order = "C") -> Array:
    """`np.empty`, for an array that is filled across its order. The system supplies memory when
    it is first written to, so the first block would otherwise wait for all of it."""
    array = np.empty(shape, dtype, order)
    cells = array.ravel(order)
    for some in chunks(cells.size, CELLS_AT_ONCE):
        cells[some][:: PAGE_BYTES // array.itemsize] = 0
    return array


def by_rows(function: Callable[..., Array], *arrays: Array, width: int = 0) -> Array:
    """`function(*arrays)`, for a function that treats each row by itself. `width` is the cells
    that it works on for a row, if they are more than the first array has."""
    count = len(arrays[0])
    cells = max(arrays[0].size, count * width)
    if cells <= CELLS_AT_ONCE:
        return function(*arrays)
    for rows in row_blocks(count, cells):
        block = function(*(array[rows] for array in arrays))
        if rows.start == 0:
            order: Order = "F" if np.isfortran(block) else "C"
            whole = allocated((count, *block.shape[1:]), block.dtype, order)
        whole[rows] = block
    return whole


def take_rows(matrix: Array, positions: Ints) -> Array:
    """`matrix[positions]`."""
    return by_rows(matrix.__getitem__, positions, width=matrix.shape[1])


def repeated(values: Array, offsets: Ints) -> Array:
    """For lists stored end to end: each list's value, for every one of its members."""
    lengths = offsets[1:] - offsets[:-1]
    if offsets[-1] <= CELLS_AT_ONCE:
        return values.repeat(lengths)
    whole = np.empty(offsets[-1], values.dtype)
    for some in row_blocks(len(values), len(whole)):
        whole[offsets[some.start] : offsets[some.stop]] = values[some].repeat(lengths[some])
    return whole


def take_ragged(offsets: Ints, positions: Ints) -> tuple[Ints, Ints]:
    """For lists stored end to end: the offsets of the chosen ones, and where their members lie."""
    lengths = offsets[positions + 1] - offsets[positions]
    taken = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    members = repeated(offsets[positions] - taken[:-1], taken)
    for some in chunks(len(members), CELLS_AT_ONCE):
        members[some] += np.arange(some.start, some.stop)
    return taken, members


def quotient(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def are_whole(numbers: Floats) -> bool:
    """Gaps apart. The first few settle it for most measurements."""
    return not any((part > np.floor(part)).any() for part in (numbers[:100], numbers))


def distinct_ids(ids: Ints) -> Ints:
    """`np.unique`, which hashes whole numbers: many times slower than a sort if most differ."""
    return np.unique(ids, return_counts=True)[0]
