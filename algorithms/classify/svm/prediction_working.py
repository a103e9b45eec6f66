"""The working of a support vector machine for one tuple."""

from collections.abc import Iterator

import numpy as np

from algorithms.classify.svm.machines import Machine, Machines
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Table
from algorithms.core.show.formula import Formula, function, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.vectors import SCALED, tidy, vector
from algorithms.core.show.working import GRID_ROWS, Block, Decision, Equation, Grid, Step


def weighted_sum(machine: Machine, symbol: str, values: Floats) -> Formula:
    """Σ y α × these values, one for each support vector."""
    y, alphas = machine.y, machine.alphas

    def term(i: int) -> Formula:
        return quantity("y_i", y[i]) * quantity("α_i", alphas[i]) * quantity(symbol, values[i])

    return series(term, machine.signed * values)


def contest_name(machine: Machine, classes: tuple[str, ...]) -> str:
    return f"{classes[machine.positive]} against {classes[machine.negative]}"


class Verdict:
    """Of several machines, the winning class's closest contest is worked in full."""

    def __init__(self, model: Machines, row: Table) -> None:
        self.model, self.row, self.classes = model, row, model.support.classes
        self.decisions = model.decisions(row)[0]
        self.scores = model.probabilities(row)[0]
        self.winner = int(self.scores.argmax())

    def steps(self) -> Iterator[Step]:
        machines, winner = self.model.machines, self.winner
        if not machines:
            said = f"Every training tuple is “{self.classes[winner]}”, so that is the prediction."
            yield Step("There is no boundary", [Decision(said)])
            return
        favour = {
            m: d if machine.positive == winner else -d
            for m, (machine, d) in enumerate(zip(machines, self.decisions, strict=True))
            if winner in (machine.positive, machine.negative)
        }
        closest = min(favour, key=favour.__getitem__)
        machine, d = machines[closest], self.decisions[closest]
        x, vectors = self.model.encoder.encode(self.row), self.model.points[machine.vectors]
        kernels = self.model.kernel.matrix(x, vectors)[0]
        yield Step("The kernel with each support vector", [*self._kernels(machine, x[0], kernels)])
        yield Step("The sign of d(X)", [*self._sign(machine, kernels, d)])
        if len(machines) > 1:
            yield Step("Every pair of classes votes", [*self._votes()])

    def _kernels(self, machine: Machine, x: Floats, kernels: Floats) -> Iterator[Block]:
        model, terms = self.model, machine.signed * kernels
        said = f"As numbers{SCALED[model.encoder.scale]}, X = {vector(x)}."
        if gaps := [a.name for a in model.encoder.attributes if self.row.missing(a.name)[0]]:
            said += f" Missing, and taken at the training mean: {listed(gaps)}."
        if len(model.machines) > 1:
            said += (
                f" Each of {len(model.machines)} pairs of classes has a machine. This is the "
                f"winner's closest contest, {contest_name(machine, self.classes)}."
            )
        order = np.arange(len(terms))
        if len(terms) > GRID_ROWS:
            order = np.argsort(-np.abs(terms), kind="stable")
            said += " The largest terms come first."
        yield said
        names = [model.support.row_name(i) for i in machine.vectors[order[:GRID_ROWS]]]
        first = model.kernel.formula(model.points[machine.vectors[order[0]]], x)
        yield Equation(written("K(@, X)", names[0]), first, kernels[order[0]])
        columns = machine.y, machine.alphas, tidy(kernels), tidy(terms)
        yield Grid.of(
            ("Support vector Xᵢ", "yᵢ", "αᵢ", "K(Xᵢ, X)", "yᵢ αᵢ K(Xᵢ, X)"),
            len(terms),
            lambda i: (names[i], *(column[order[i]] for column in columns)),
        )

    def _sign(self, machine: Machine, kernels: Floats, d: float) -> Iterator[Block]:
        formula = weighted_sum(machine, "K(X_i, X)", kernels) + quantity("b", machine.b)
        yield Equation(written("d(X)"), formula, d)
        side = self.classes[machine.positive if d > 0 else machine.negative]
        why = f"d(X) {'>' if d > 0 else '<'} 0"
        if d == 0:
            why = "X is on the boundary, where the first class is taken"
        elif abs(d) < 1:
            why += " (X is inside the margin)"
        if len(self.model.machines) > 1:
            yield Decision(f"{why}, so this machine votes for “{side}”.")
            return
        yield Decision(f"{why}, so the SVM predicts “{side}”.")
        angle = function("arctan", np.arctan, abs(quantity("d(X)", d)))
        score = 0.5 + angle / quantity("π", np.pi)
        remark = "it ranks tuples, and is not a probability"
        yield Equation(written("score(@)", side), score, self.scores[self.winner], remark)

    def _votes(self) -> Iterator[Block]:
        model, classes = self.model, self.classes
        (votes,), (worst,) = model.contests(self.decisions[None])
        trained = model.trained
        order = trained[np.lexsort((-self.scores[trained], -votes[trained]))].tolist()
        beaten: dict[int, list[str]] = {c: [] for c in order}
        for machine, d in zip(model.machines, self.decisions, strict=True):
            loser, winner = (machine.negative, machine.positive)[:: 1 if d > 0 else -1]
            beaten[winner].append(f"{classes[loser]} by {number(abs(d))}")

        def line(i: int) -> tuple[object, ...]:
            c = order[i]
            return classes[c], votes[c], listed(beaten[c], 3), worst[c], self.scores[c]

        heads = ("Class", "Votes", "Beats, by |d(X)|", "Its worst d(X)", "Score")
        yield Grid.of(heads, len(order), line, marked=[0])
        most = counted(votes[self.winner], "vote")
        tied = np.count_nonzero(votes == votes[self.winner]) > 1
        why = f"of the classes with {most}, its worst d(X) is best" if tied else f"it has {most}"
        yield Decision(f"The SVM predicts “{classes[self.winner]}”: {why}.")
