"""The quick way through the body of a large file: regular rows are cut into columns, and plain
numbers are read, by array operations. Whatever is irregular is left to the ordinary way."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.data.arrays import Array, Bools, Floats, Ints

# Short cells of one column: `letters[k, i]` is byte k of cell i in UTF-8, or 0 past its end.
Letters = Array
FEWEST_ROWS = 400
_LONGEST = 48
_EXACT_DIGITS = 15
_MOST_DIGITS = 19
_POWERS = np.array([float(10**k) for k in range(_MOST_DIGITS + 1)])
_ORDINALS = np.arange(1, _LONGEST + 1, dtype=np.uint8)[:, None]
_NEWLINE, _SPACE, _QUOTE, _MINUS, _ZERO = b'\n "-0'


def even_columns(piece: str, delimiter: str) -> list[Letters | list[bytes]] | None:
    """The columns of lines that all have as many cells, none blank, and only simple quotes."""
    if not delimiter.isascii() or not piece.endswith("\n"):
        return None
    raw = piece.encode(errors="surrogatepass")
    data = np.frombuffer(raw + bytes(_LONGEST), np.uint8)
    breaks = data == _NEWLINE
    rows = np.count_nonzero(breaks)
    if rows < FEWEST_ROWS:
        return None
    if delimiter:
        breaks |= data == ord(delimiter)
    quoted = b'"' in raw
    if quoted:
        quotes = data == _QUOTE
        breaks &= ~np.logical_xor.accumulate(quotes)
    ends = np.flatnonzero(breaks)
    width, extra = divmod(len(ends), rows)
    if extra or not width or (data[ends[width - 1 :: width]] != _NEWLINE).any():
        return None
    starts = np.empty_like(ends)
    starts[0] = 0
    np.add(ends[:-1], 1, out=starts[1:])
    if b" " in raw:
        starts += data.take(starts) == _SPACE
    if quoted:
        wrapped = quotes.take(starts) & quotes.take(ends - 1)
        if 2 * np.count_nonzero(wrapped) != np.count_nonzero(quotes):
            return None
        starts += wrapped
        ends -= wrapped
    lengths = np.subtract(ends, starts, out=ends)
    blank = np.arange(0, len(starts), width)
    for i in range(width):
        blank = blank[(lengths[blank + i] == 0) | (data[starts[blank + i]] <= _SPACE)]
        if not len(blank):
            return [_column(raw, data, starts[k::width], lengths[k::width]) for k in range(width)]
    return None


def _column(raw: bytes, data: Array, starts: Ints, lengths: Ints) -> Letters | list[bytes]:
    starts, lengths = starts.copy(), lengths.copy()
    shortest, longest = int(lengths.min()), int(lengths.max())
    if longest > _LONGEST:
        return [raw[a:b] for a, b in zip(starts.tolist(), (starts + lengths).tolist(), strict=True)]
    width = max(longest, 1)
    # Every run of `width` bytes as one element, so that a cell is fetched in a single step.
    windows = np.ndarray(len(raw), f"V{width}", data, strides=1)
    letters = windows[starts].view(np.uint8).reshape(-1, width).T.copy()
    letters[shortest:] *= (_ORDINALS[shortest:width] <= lengths.astype(np.uint8)).view(np.uint8)
    return letters


def texts_of(letters: Letters) -> list[bytes]:
    return np.ascontiguousarray(letters.T).view(f"S{len(letters)}").ravel().tolist()


def few_texts(letters: Letters) -> tuple[list[bytes], Ints]:
    """The cells with most repeats left out, and each cell's position among those that are left."""
    own = np.arange(letters.shape[1])
    hashes = np.zeros(len(own), np.uint16)
    for plane in letters:
        hashes *= np.uint16(167)
        hashes += plane
    holder = np.empty(1 << 16, np.intp)
    holder[hashes] = own
    twin = holder.take(hashes)
    twin = np.where((letters == letters.take(twin, axis=1)).all(axis=0), twin, own)
    kept = twin == own
    return texts_of(letters[:, kept]), (np.cumsum(kept) - 1).take(twin)


@dataclass(frozen=True)
class Decimals:
    """`values` hold where `read`, and the `marked` cells have one of `marks`. That is `proved`
    to be the decimal mark by any cell in which it cannot be grouping thousands."""

    values: Floats
    read: Bools
    marked: Bools
    marks: str
    proved: bool


def decimals(letters: Letters) -> Decimals:
    """Cells such as -12.5, each as the nearest float, as float() would give it."""
    digits = letters - np.uint8(_ZERO)
    is_digit, negative = digits < 10, letters[0] == _MINUS
    found = {mark: at for mark in ".," if (at := letters == ord(mark)).any()}
    lengths, count = _count(letters != 0), _count(is_digit)
    marks, places = np.zeros_like(count), np.zeros_like(count)
    for at in found.values():
        here = _count(at)
        marks += here
        places += here * lengths - _count(at.view(np.uint8) * _ORDINALS[: len(letters)])
    zero_first = (letters[0] == _ZERO) | (negative & (letters[min(1, len(letters) - 1)] == _ZERO))
    read = (count + marks + negative == lengths) & (marks <= 1) & (count >= 1)
    # Whole numbers that are long or start with 0 may be codes.
    uncoded = (count <= _EXACT_DIGITS) & ~(zero_first & (count > 1))
    read &= (count <= _MOST_DIGITS) & (uncoded | (marks == 1))

    whole = _whole_numbers(digits, is_digit)
    if not found:
        values = whole.astype(float)
    elif (count * read).max() <= _EXACT_DIGITS:
        values = whole / _POWERS.take(places * read)
    else:
        values, sure = _long_quotients(whole.astype(np.uint64) * read, _POWERS.take(places * read))
        read &= sure
    if negative.any():
        values *= 1 - 2 * negative.view(np.int8)
    proved = (read & (marks == 1) & ((places != 3) | (count > 6) | (count == 3) | zero_first)).any()
    values[lengths == 0] = np.nan
    return Decimals(values, read | (lengths == 0), marks > 0, "".join(found), bool(proved))


def _count(planes: Array) -> Array:
    return planes.view(np.uint8).sum(axis=0, dtype=np.uint8)


def _whole_numbers(digits: Letters, is_digit: Bools) -> Array:
    """Each cell's digits as one number. Neighbours are joined in the narrowest type that fits."""
    values: Array = digits * is_digit.view(np.uint8)
    scales: Array = is_digit.view(np.uint8) * np.uint8(9) + np.uint8(1)
    for width in (np.uint8, np.uint16, np.uint32, np.uint64, np.uint64, np.uint64):
        if len(values) == 1:
            break
        pairs = len(values) // 2
        later_values, later_scales = values[1::2], scales[1::2].astype(width)
        values, scales = values[::2].astype(width), scales[::2].astype(width)
        values[:pairs] *= later_scales
        values[:pairs] += later_values
        scales[:pairs] *= later_scales
    return values[0]


def _long_quotients(whole: Array, scale: Floats) -> tuple[Floats, Bools]:
    """whole / scale, where `whole` has more bits than a float. The rough quotient is corrected by
    its exact remainder (Dekker's product); the result is not sure where it lies next to a tie."""
    rough = whole.astype(float)
    lost = (whole - rough.astype(np.uint64)).view(np.int64)
    quotient = rough / scale
    product = quotient * scale
    (a, b), (c, d) = _halves(quotient), _halves(scale)
    product_error = a * c - product + a * d + b * c + b * d
    correction = (rough - product - product_error + lost) / scale
    values = quotient + correction * (1 + 1e-9)
    return values, values == quotient + correction * (1 - 1e-9)


def _halves(x: Floats) -> tuple[Floats, Floats]:
    """Two parts of 26 bits each, whose products are exact."""
    spread = x * (2.0**27 + 1)
    high = spread - (spread - x)
    return high, x - high
