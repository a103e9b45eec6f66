"""The methods for few labels at default settings, each against its rival, over ten seeds.

    python -m benchmarks.few_labels FOLDER [METHOD ...]

FOLDER holds the ARFF files and the two wine-quality tables. Self-training and co-training keep 10%
of the training labels; active learning starts from one of each class and asks for 20. All three
are tested by ten-fold cross-validation. TrAdaBoost has all the white wines as its source and a few
random red ones as its target, and is tested on the other reds. A wine is good from quality 6.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import orebench
from algorithms.catalogue import find
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.settings import configure
from algorithms.validation.confusion_matrix import accuracy_of
from algorithms.validation.division import divide
from algorithms.validation.fitting import Task
from algorithms.validation.trial import run_trial
from benchmarks.timing import print_table

SEEDS = range(1, 11)
SETS = (
    *("breast-w", "diabetes", "credit-g", "glass", "heart-statlog", "ionosphere", "iris"),
    *("labor", "tic-tac-toe", "wine", "zoo"),
)
RIVALS = {
    "self-training": ("labelled only",),
    "co-training": ("labelled only",),
    "active-learning": ("random queries",),
    "tradaboost": ("target only", "pooled"),
}
RED_WINES = (10, 20, 50, 200)
GOOD_FROM = 6


def load(path: Path) -> Table:
    data = orebench.load(path)
    assert isinstance(data, Table)
    return data


def good_or_not(path: Path) -> Table:
    wines = load(path)
    good = np.array(wines.cells("quality"), float) >= GOOD_FROM
    quality = Attribute("quality", Kind.NOMINAL, Role.TARGET, ("not good", "good"))
    return wines.with_columns([(quality, good.astype(np.int32))])


def cross_validated(method: str, data: Table, seed: int) -> Floats:
    """The percentages of the method and then of its rival, without the figures of a whole run."""
    configured = configure(find(method), {"seed": seed}, data)
    task = Task(data)
    tested = run_trial(
        task, configured, divide(task, configured.params), Context(seed, recording=False)
    )
    return 100 * np.array(
        [accuracy_of(counts) for counts in (tested.tally, *tested.rivals.values())]
    )


def on_each_set(method: str, folder: Path) -> Iterator[tuple[str, Floats]]:
    every = []
    for name in SETS:
        data = load(folder / f"{name}.arff")
        every.append(np.array([cross_validated(method, data, seed) for seed in SEEDS]))
        yield name, every[-1]
    yield "mean", np.concatenate(every)


def white_to_red(method: str, folder: Path) -> Iterator[tuple[str, Floats]]:
    white, red = (good_or_not(folder / f"winequality-{kind}.csv") for kind in ("white", "red"))

    def trial(size: int, seed: int) -> Floats:
        order = np.random.default_rng(seed).permutation(len(red))
        target, test = red.take(order[:size]), red.take(order[size:])
        values = orebench.run(method, target, source=white, evaluation="test", test=test).values
        names = ("accuracy", "target_only_accuracy", "pooled_accuracy")
        return 100 * np.array([values[name] for name in names], float)

    for size in RED_WINES:
        yield f"{size} red wines", np.array([trial(size, seed) for seed in SEEDS])


def summary(name: str, seeds: Floats) -> tuple[str, ...]:
    gains = seeds[:, 0] - seeds[:, 1]
    means = (f"{mean:.1f}" for mean in seeds.mean(axis=0))
    return name, *means, f"{gains.mean():+.1f}", f"{sum(gains > 0)}–{sum(gains < 0)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", default=list(RIVALS))
    given = parser.parse_args()
    for method in given.methods:
        rows = white_to_red if method == "tradaboost" else on_each_set
        rivals = RIVALS[method]
        headings = ("data", method, *rivals, f"gain on {rivals[0]}", "seeds won–lost")
        print_table(headings, (summary(*row) for row in rows(method, given.folder)))


if __name__ == "__main__":
    main()
