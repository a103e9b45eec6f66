"""Sequential patterns as a table, and one pattern's matches marked in the sequences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.show.figures import Axis, Bars, Colour, Labels, Layer, Picker, Plot, Switchable
from algorithms.core.show.text import counted
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored
from algorithms.patterns.common.tables import PatternTable
from algorithms.patterns.gsp.algorithm import Timed
from algorithms.shared.itemsets.itemsets import Itemsets

PATTERN = "sequential-pattern"
PATTERNS_OFFERED = 100
SEQUENCES_DRAWN = 8
ELEMENTS_LABELLED = 12
CHARACTERS_ACROSS = 120


@stored("sequential-pattern-table")
class SequenceTable(PatternTable):
    timed: Timed
    itemsets: Itemsets
    order: Ints

    title = "Patterns"
    subject = PATTERN
    text_column = "pattern"

    @property
    def total(self) -> int:
        return len(self.timed.data)

    @property
    def items(self) -> tuple[str, ...]:
        """Each item twice, as a pattern's tokens index them."""
        return tuple(item for item in self.timed.data.items for _ in range(2))

    def texts(self, patterns: Itemsets) -> list[str]:
        return [self.timed.text(patterns[i]) for i in range(len(patterns))]

    def text_keys(self, patterns: Itemsets) -> Ints:
        return patterns.alphabetical_keys(2 * len(self.timed.data.items))


@stored("sequence-matches")
class Matches(Switchable):
    """Offers the patterns `offered`, and opens on the first."""

    timed: Timed
    patterns: Itemsets
    offered: Ints

    title = "Matches"

    def pickers(self) -> tuple[Picker, ...]:
        texts = (
            f"{self.timed.text(self.patterns[i])}: {self.patterns.counts[i]}" for i in self.offered
        )
        return (Picker("Pattern", tuple(texts)),)

    def draw(self, picked: tuple[int, ...]) -> Plot:
        """A row of boxes for each of a few sequences; of many, for the first that match."""
        data, pattern = self.timed.data, self.patterns[self.offered[picked[0]]]
        holders = self.timed.containing(pattern)
        drawn = np.arange(len(data)) if len(data) <= SEQUENCES_DRAWN else holders[:SEQUENCES_DRAWN]
        drawn = drawn[::-1]
        marks = [
            self.timed.marked(pattern if sequence in holders else pattern[:0], int(sequence))
            for sequence in drawn
        ]
        longest = max(len(elements) for elements, _ in marks)
        widest = max((len(text) for elements, _ in marks for text in elements), default=0)
        across = Axis("element", ("", *map(str, range(1, longest + 1))))
        if longest > ELEMENTS_LABELLED or longest * widest > CHARACTERS_ACROSS:
            marks = [_gaps_closed(*each) for each in marks]
            across = Axis(hidden=True)
        lengths = np.array([len(elements) for elements, _ in marks])
        y = np.repeat(np.arange(len(drawn)), lengths)
        x = np.concatenate([np.arange(length) + 1.0 for length in lengths])
        texts = np.array([text for elements, _ in marks for text in elements], object)
        matched = np.concatenate([np.isin(np.arange(len(e)), places) for e, places in marks])

        def boxes(which: Bools, colour: Colour, name: str) -> Bars:
            cx, cy, tips = x[which], y[which], tuple(texts[which])
            sides, rows = (cx - 0.45, cx + 0.45, cy - 0.3, cy + 0.3), data.row_ids[drawn[cy]]
            return Bars(*sides, colour=colour, name=name, subject=ROW, keys=rows, tips=tips)

        layers: list[Layer] = [
            boxes(matched, 1, "matched"),
            boxes(~matched & (texts != ""), "muted", "other"),
        ]
        room = max(CHARACTERS_ACROSS // lengths.max(), 4)
        short = tuple(text if len(text) <= room else text[: room - 1] + "…" for text in texts)
        layers.append(Labels(x, y * 1.0, short, "centre", colour="ink"))
        across = replace(across, span=(0.5, x.max() + 0.5))
        title = f"{self.timed.text(pattern)} is in {len(holders):,} of {len(data):,} sequences"
        if len(holders) > len(drawn):
            title += f"; the first {len(drawn)}"
        names = tuple(data.row_name(sequence) for sequence in drawn)
        return Plot(title, across, Axis("sequence", names), tuple(layers))


def _gaps_closed(elements: Sequence[str], places: Sequence[int]) -> tuple[list[str], list[int]]:
    """The matched elements, with one box for each run of others, so that the matches line up."""
    texts, start = [], 0
    for place in [*sorted(set(places)), len(elements)]:
        texts.append(counted(place - start, "other") if place > start else "")
        texts += elements[place : place + 1]
        start = place + 1
    return texts, list(range(1, len(texts), 2))


def most_telling(patterns: Itemsets) -> Ints:
    """The longest patterns, the most frequent first."""
    tail = np.arange(len(patterns))[-100 * PATTERNS_OFFERED :]
    return tail[np.lexsort((-patterns.counts[tail], -patterns.sizes[tail]))][:PATTERNS_OFFERED]
