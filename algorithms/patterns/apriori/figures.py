"""The itemset lattice, coloured by what Apriori did with each itemset."""

from enum import Enum
from functools import cached_property
from itertools import combinations

import numpy as np

from algorithms.core.data.sequences import are_letters
from algorithms.core.show.figures import Colour, Drawing, Graph, Picker, Switchable
from algorithms.core.storage.stored import stored
from algorithms.patterns.common.figures import level_bars
from algorithms.patterns.common.findings import Task
from algorithms.shared.itemsets.level_wise import NOT_COUNTED, Round

LATTICE_NODE = "lattice-node"
WHOLE_LATTICE_ITEMS = 5
WIDEST_ROW = 21

Itemset = tuple[int, ...]


class Fate(Enum):
    MAXIMAL = "maximal"
    CLOSED = "closed"
    FREQUENT = "frequent"
    INFREQUENT = "counted, not frequent"
    SPARED = "ruled out uncounted"
    CANDIDATE = "to be counted"
    PRUNED = "pruned"
    UNREACHED = "not generated"


COLOURS: dict[Fate, Colour] = {
    Fate.FREQUENT: 0,
    Fate.CLOSED: 2,
    Fate.MAXIMAL: 3,
    Fate.INFREQUENT: 1,
    Fate.SPARED: 5,
    Fate.CANDIDATE: "ink",
    Fate.PRUNED: 4,
    Fate.UNREACHED: "muted",
}


@stored("apriori-search")
class Search(Switchable):
    """The lattice, if it is small enough to draw, and the number of candidates at each level.
    It is drawn as it stood when C_`generated` was made and L_`scanned` was known."""

    task: Task
    rounds: tuple[Round, ...]
    generated: int
    scanned: int

    @property
    def title(self) -> str:  # type: ignore[override]
        return "Lattice" if self.has_lattice else "Candidates"

    @property
    def has_lattice(self) -> bool:
        return all(story.complete and story.joined <= WIDEST_ROW for story in self.rounds)

    @cached_property
    def joined(self) -> dict[Itemset, tuple[Round, int]]:
        """Each itemset that the join gave, with its round and its row there."""
        return {
            tuple(itemset): (story, row)
            for story in self.rounds
            for row, itemset in enumerate(story.first.tolist())
        }

    @cached_property
    def nodes(self) -> list[Itemset]:
        """Every itemset of a few items; of more, those that were joined."""
        items = self.rounds[0].first[:, 0].tolist()
        if len(items) > WHOLE_LATTICE_ITEMS:
            return list(self.joined)
        return [itemset for k in range(len(items)) for itemset in combinations(items, k + 1)]

    def count(self, itemset: Itemset) -> int:
        if itemset not in self.joined:
            return NOT_COUNTED
        story, row = self.joined[itemset]
        return int(story.counts[row])

    def fate(self, itemset: Itemset) -> Fate:
        if itemset not in self.joined or len(itemset) > self.generated:
            return Fate.UNREACHED
        story, row = self.joined[itemset]
        count = self.count(itemset)
        if story.infrequent[row].any():
            return Fate.PRUNED
        if len(itemset) > self.scanned:
            return Fate.CANDIDATE
        if count == NOT_COUNTED:
            return Fate.SPARED
        if count < self.task.min_count:
            return Fate.INFREQUENT
        if self.task.kind == "all" or self.scanned < len(self.rounds):
            return Fate.FREQUENT
        most = max((self.count(n) for n in self.joined if set(itemset) < set(n)), default=0)
        if most < self.task.min_count:
            return Fate.MAXIMAL
        return Fate.CLOSED if most < count else Fate.FREQUENT

    def pickers(self) -> tuple[Picker, ...]:
        shown = Picker("Show", ("Itemset lattice", "Candidates by level"), printed=False)
        return (shown,) if self.has_lattice else ()

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return self._lattice() if picked == (0,) else level_bars(self.rounds, "itemsets")

    def _lattice(self) -> Graph:
        data, fates = self.task.data, [self.fate(itemset) for itemset in self.nodes]
        position = {itemset: i for i, itemset in enumerate(self.nodes)}
        edges = [
            (position[subset], i)
            for i, itemset in enumerate(self.nodes)
            for subset in combinations(itemset, len(itemset) - 1)
            if subset in position
        ]
        names = data.names(self.rounds[0].first[:, 0])
        short = all(len(name) <= 3 and " " not in name for name in names)
        gap = "" if are_letters(names) else " " if short else "\n"
        labels, tips = [], []
        for itemset, fate in zip(self.nodes, fates, strict=True):
            count = self.count(itemset)
            shown = count != NOT_COUNTED and len(itemset) <= self.scanned
            labels.append(gap.join(data.names(np.array(itemset))) + (f"\n{count}" if shown else ""))
            tips.append(f"{data.braced(np.array(itemset))}: {fate.value}")
        return Graph(
            "Itemset lattice",
            tuple(labels),
            np.array(edges, int).reshape(-1, 2),
            levels=np.array([len(itemset) - 1 for itemset in self.nodes]),
            directed=False,
            colours=tuple(COLOURS[fate] for fate in fates),
            tips=tuple(tips),
            legend=tuple((COLOURS[fate], fate.value) for fate in Fate if fate in fates),
            subject=LATTICE_NODE,
        )
