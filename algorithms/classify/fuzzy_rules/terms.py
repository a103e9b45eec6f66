"""What a fuzzy rule can say of a tuple: that a number is in a set, or that a label holds."""

from __future__ import annotations

import numpy as np

from algorithms.classify.common.items import GAP, Items
from algorithms.classify.fuzzy_rules.sets import FuzzySets
from algorithms.core.contract.cancelling import cancellable, stop_if_cancelled
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import MISSING, Attribute, Kind, Table
from algorithms.core.storage.stored import stored
from algorithms.shared.ties import settled


@stored("fuzzy-terms")
class Terms(Items):
    """An item is a fuzzy set of a number, or a label, which is a crisp set. So is GAP, the last
    item of each attribute in `gaps`."""

    sets: dict[str, FuzzySets]
    gaps: tuple[str, ...]

    @classmethod
    def of(cls, data: Table, sets: dict[str, FuzzySets]) -> Terms:
        used = [a for a in data.features() if a.is_categorical or a.name in sets]
        gaps = tuple(a.name for a in used if data.missing(a.name).any())

        def termed(a: Attribute) -> Attribute:
            names = sets[a.name].names if a.name in sets else a.values
            values = (*names, GAP) if a.name in gaps else names
            return Attribute(a.name, Kind.NOMINAL, values=values)

        return cls(tuple(map(termed, used)), {}, sets, gaps)

    def name(self, item: int) -> str:
        a = self.attribute_of[item]
        return f"{self.attributes[a].name} is {self.attributes[a].values[item - self.starts[a]]}"

    def memberships(self, data: Table) -> Floats:
        """Items × rows."""
        degrees = np.zeros((len(self), len(data)))
        for a, attribute in enumerate(self.attributes):
            stop_if_cancelled()
            name, own = attribute.name, degrees[self.starts[a] : self.starts[a + 1]]
            if name in self.sets:
                own[: len(self.sets[name].names)] = self.sets[name].memberships(data.column(name))
            else:
                known = np.flatnonzero(data.column(name) != MISSING)
                own[data.column(name)[known], known] = 1
            if name in self.gaps:
                own[-1] = data.missing(name)
        return degrees

    def strongest(self, degrees: Floats) -> Ints:
        """Rows × attributes: the item that each row is most in."""
        strongest = np.zeros((degrees.shape[1], len(self.attributes)), np.int32)
        for a, start in enumerate(cancellable(self.starts[:-1])):
            own = settled(degrees[start : self.starts[a + 1]])
            strongest[:, a] = start + own.argmax(axis=0)
        return strongest
