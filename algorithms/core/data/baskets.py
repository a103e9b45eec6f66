"""Transactions, as flat arrays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.data.arrays import Ints, take_ragged
from algorithms.core.data.ordering import in_natural_order
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored


@stored("baskets")
class Baskets:
    """Basket i is `codes[offsets[i]:offsets[i + 1]]`: distinct positions in `items`, in the
    order they were written. `items` are in natural order. `labels` are the transaction ids,
    where the file has them."""

    items: tuple[str, ...]
    codes: Ints
    offsets: Ints
    row_ids: Ints
    labels: tuple[str, ...] = ()
    name: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, baskets: Iterable[Iterable[str]], **details: Any) -> Baskets:
        distinct = [dict.fromkeys(basket) for basket in baskets]
        items = in_natural_order({item for basket in distinct for item in basket})
        code = {item: i for i, item in enumerate(items)}
        codes = np.array([code[item] for basket in distinct for item in basket], np.int32)
        offsets = np.cumsum([0, *map(len, distinct)], dtype=np.int64)
        return cls(tuple(items), codes, offsets, np.arange(len(distinct)), **details)

    def __len__(self) -> int:
        return len(self.row_ids)

    def __repr__(self) -> str:
        return f"<Baskets {self.name!r}: {self.size}>"

    @property
    def size(self) -> str:
        return f"{counted(len(self), 'basket')} · {counted(len(self.items), 'item')}"

    def basket(self, position: int) -> list[str]:
        codes = self.codes[self.offsets[position] : self.offsets[position + 1]]
        return [self.items[code] for code in codes]

    def row_name(self, position: int) -> str:
        return self.labels[position] if self.labels else f"T{self.row_ids[position] + 1}"

    def take(self, positions: Ints) -> Baskets:
        offsets, members = take_ragged(self.offsets, positions)
        used, codes = np.unique(self.codes[members], return_inverse=True)
        return replace(
            self,
            items=tuple(self.items[code] for code in used),
            codes=codes.astype(np.int32),
            offsets=offsets,
            row_ids=self.row_ids[positions],
            labels=tuple(self.labels[i] for i in positions) if self.labels else (),
        )
