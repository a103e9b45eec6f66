"""The working of attribute selection."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.contract.context import UNWATCHED
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Attribute, Table
from algorithms.core.show.formula import Formula, function, quantity, series, sqrt
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import (
    Block,
    Decision,
    Equation,
    Grid,
    Hinted,
    Step,
    Subject,
    Working,
)
from algorithms.core.storage.stored import stored
from algorithms.reduce.select_features.algorithm import Selection, labelled_rows
from algorithms.reduce.select_features.figures import (
    ROUND,
    SCORES,
    path_figure,
    score_name,
    scored_so_far,
)
from algorithms.reduce.select_features.scores import Partitions, partitions
from algorithms.shared.association import correlation_parts
from algorithms.shared.columns import ATTRIBUTE, attributes_worked
from algorithms.shared.contingency import chi_square_formula, p_value
from algorithms.shared.cuts import interval_labels, midpoint
from algorithms.shared.entropy import expected_info, expected_info_formula, info, info_formula

ROUNDS_WORKED = 60
CLASSES_LISTED = 10
CHANCE = (
    "So many values would fit any class in part. “chance” is what they reach on average when the "
    "class is shuffled, with a margin of three standard deviations. It is taken off."
)


@stored("selection-working")
class SelectionWorking(Working):
    before: Table
    fitted: Selection
    method: str

    def steps(self) -> Iterator[Step]:
        fitted = self.fitted
        data = labelled_rows(self.before)
        worked = np.sort(fitted.order[: attributes_worked(self.before)])
        so_far = partial(scored_so_far, fitted, self.method, worked)
        if self.method == "gain":
            counts = np.bincount(data.y, data.weights)
            entropy = Equation(written("Info(D)"), info_formula(counts), float(info(counts)))
            yield Step("The information in the class", [entropy], "ranking", partial(so_far, 0))
        if not fitted.path:
            for done, j in enumerate(worked, 1):
                yield replace(self._score(data, j), figure=partial(so_far, done))
        yield self._ranking()
        yield from (self._round(i) for i in range(min(len(fitted.path), ROUNDS_WORKED)))
        if fitted.path:
            kept = listed(fitted.names[j] for j in fitted.kept)
            blocks: list[Block] = [Decision(f"Keep {kept}.")]
            if len(fitted.path) > ROUNDS_WORKED:
                later = "The later rounds go the same way."
                blocks.insert(0, Hinted(later, "Click a point of the search path for one."))
            yield Step("The chosen subset", blocks, "path")

    def explain(self, subject: Subject) -> Iterator[Step]:
        if subject.kind == ATTRIBUTE:
            yield self._score(labelled_rows(self.before), subject.key)
        elif subject.kind == ROUND:
            yield self._round(subject.key)

    def _ranking(self) -> Step:
        fitted = self.fitted
        grid = Grid.of(
            ("Rank", "Attribute", score_name(self.method)),
            len(fitted.names),
            lambda i: (i + 1, fitted.names[fitted.order[i]], fitted.scores[fitted.order[i]]),
            marked=() if fitted.path else range(min(len(fitted.kept), 30)),
        )
        if fitted.path:
            rule = (
                "A good subset correlates with the class, and its members little with each other."
            )
            return Step("Correlate each attribute with the class", [rule, grid], "ranking")
        kept = listed(fitted.names[j] for j in fitted.kept)
        blocks: list[Block] = [grid, Decision(f"Keep the best {len(fitted.kept):,}: {kept}.")]
        if len(fitted.names) > attributes_worked(self.before):
            blocks.append(Hinted("Only the best were worked.", "Click another for its score."))
        return Step("Rank the attributes", blocks, "ranking")

    def _score(self, data: Table, j: int) -> Step:
        attribute, score = data.attribute(self.fitted.names[j]), self.fitted.scores[j]
        chance = 0.0 if self.fitted.chance is None else float(self.fitted.chance[j])
        if self.method not in SCORES:
            blocks = _correlation(data, attribute, score, chance)
        else:
            part = next(partitions(data, [attribute], self.method, UNWATCHED))
            counts = part.counts[0]
            blocks = [_counts_grid(attribute, part, data.classes, self.method == "gain")]
            if not counts.any():
                blocks = ["It has no values, so its score is 0."]
            elif self.fitted.freedom is None:
                blocks += _gain(attribute.name, counts, data.weights.sum(), score, chance)
            else:
                freedom = self.fitted.freedom[j]
                p = number(float(p_value(score, freedom)))
                blocks.append(Equation(written("χ^2"), chi_square_formula(counts), score))
                blocks.append(f"With {counted(freedom, 'degree')} of freedom, p = {p}.")
        if chance:
            blocks.insert(0, CHANCE)
        rank = int(np.flatnonzero(self.fitted.order == j)[0]) + 1
        fate = "kept" if j in self.fitted.kept else "dropped"
        blocks.append(Decision(f"It ranks {rank:,} of {len(self.fitted.names):,}, and is {fate}."))
        title = f"{score_name(self.method)} of {attribute.name}"
        return Step(title, blocks, "ranking", highlight=[Subject(ATTRIBUTE, int(j))])

    def _round(self, i: int) -> Step:
        fitted, reached = self.fitted, self.fitted.path[i]
        size, scores = len(reached.members), fitted.scores[reached.members]
        members = listed(fitted.names[j] for j in reached.members)
        relevance = series(lambda m: quantity("r_cf", scores[m]), scores, "f")
        formula = relevance / sqrt(quantity("k", size) + 2 * quantity("∑ r_ff", reached.redundancy))
        blocks: list[Block] = [Equation(written("merit"), formula, reached.merit, members)]
        verb = "Add" if self.method == "forward" else "Remove"
        if len(reached.rivals):
            names = (fitted.names[j] for j in reached.rivals)
            lines = list(zip(names, reached.rival_merits, strict=True))
            blocks.insert(0, Grid((verb, "Merit"), lines, marked=(0,)))
            title, verdict = f"Try {counted(size, 'attribute')}", f"{verb} {lines[0][0]}."
            if i == len(fitted.path) - 1 and size != len(fitted.kept):
                verdict = f"Even the best does not beat {number(fitted.path[i - 1].merit)}: stop."
        elif self.method == "backward":
            title, verdict = "Start with every attribute", "Now try removing each in turn."
        else:
            subsets = counted(math.comb(len(fitted.names), size), "subset")
            title, verdict = f"The best subset of {size}", f"Of {subsets}, this has most merit."
        figure = partial(path_figure, fitted, self.method, i + 1)
        return Step(title, [*blocks, Decision(verdict)], "path", figure, [Subject(ROUND, i)])


def _counts_grid(
    attribute: Attribute, part: Partitions, classes: tuple[str, ...], with_info: bool
) -> Grid:
    counts = part.counts[0]
    present = np.flatnonzero(counts.sum(axis=1))
    if part.tops is None or part.bottoms is None:
        labels = tuple(attribute.values[p] for p in present)
    else:
        cuts = [midpoint(part.tops[0, p], part.bottoms[0, p]) for p in present[:-1]]
        labels = interval_labels(np.array(cuts), "right")
    headings, cells = classes[:CLASSES_LISTED], counts[present, :CLASSES_LISTED]
    if with_info:
        headings, cells = (*headings, "Info"), np.column_stack([cells, info(counts[present])])
    return Grid.of((attribute.name, *headings), len(present), lambda i: (labels[i], *cells[i]))


def _less(formula: Formula, chance: float) -> Formula:
    if not chance:
        return formula
    rest = formula - quantity("chance", chance)
    return rest if rest.value >= 0 else function("max", max, 0, rest)


def _gain(name: str, counts: Floats, tuples: float, score: float, chance: float) -> list[Block]:
    before, after = float(info(counts.sum(axis=0))), float(expected_info(counts))
    formula = quantity("Info(D)", before) - quantity("Info_@(D)", after, name)
    formula = _less(formula, chance)
    remark = ""
    if not math.isclose(counts.sum(), tuples):
        formula = quantity("known", counts.sum()) / quantity("n", tuples) * formula
        remark = "D is the tuples whose value is known"
    return [
        Equation(written("Info_@(D)", name), expected_info_formula(counts), after),
        Equation(written("Gain(@)", name), formula, score, remark),
    ]


def _correlation(data: Table, attribute: Attribute, score: float, chance: float) -> list[Block]:
    assert data.target is not None
    above, below = correlation_parts(data, data.target, [attribute], UNWATCHED)[:, 0]
    if below <= 0:
        return ["It or the class does not vary, so the correlation is taken as 0."]
    symbol, top, bottom, meaning = {
        0: ("|r|", "SS_line", "SS_total", "The squared deviations that a straight line explains"),
        1: ("η", "SS_between", "SS_total", "The squared deviations that the groups' means explain"),
        2: ("V", "χ^2", "n(min(r, c) − 1)", "Cramér's V: the table's χ²"),
    }[attribute.is_categorical + data.target.is_categorical]
    formula = sqrt(_less(quantity(top, above), chance) / quantity(bottom, below))
    return [f"{meaning}, over the most there can be.", Equation(written(symbol), formula, score)]
