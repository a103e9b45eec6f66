"""Ten-fold accuracy at default settings, against the figures of Weka 3.6.14 (defaults, seed 1).

    python -m benchmarks.accuracy FOLDER [METHOD ...]

FOLDER holds the ARFF files. The folds differ from Weka's, so compare the means, not single sets.
Time is given as a ratio to scikit-learn's learner of the same kind on the same table.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import orebench
from algorithms.core.data.encoder import fit_encoder
from algorithms.core.data.table import Table
from benchmarks.timing import print_table, timed

SEEDS = (1, 2, 3, 4, 5)
# Each method's counterpart in Weka, and its peer for time.
METHODS = {
    "decision-tree": ("J48", DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)),
    "naive-bayes": ("NaiveBayes", GaussianNB()),
    "knn": ("IBk", make_pipeline(MinMaxScaler(), KNeighborsClassifier(3))),
    "svm": ("SMO", make_pipeline(StandardScaler(), SVC())),
}
WEKA = {
    "weather.nominal": (50.00, 57.14, 64.29, 64.29),
    "weather.numeric": (64.29, 64.29, 42.86, 57.14),
    "contact-lenses": (83.33, 70.83, 79.17, 70.83),
    "iris": (96.00, 96.00, 95.33, 96.00),
    "vote": (96.32, 90.11, 92.64, 96.09),
    "credit-g": (70.50, 75.40, 73.30, 75.10),
    "diabetes": (73.83, 76.30, 72.66, 77.34),
    "labor": (73.68, 89.47, 91.23, 89.47),
    "glass": (66.82, 48.60, 71.96, 56.07),
    "ionosphere": (91.45, 82.62, 86.61, 88.60),
    "segment-challenge": (95.73, 81.07, 95.07, 91.93),
    "segment-test": (93.46, 86.42, 92.59, 92.22),
    "tic-tac-toe": (84.55, 69.62, 98.96, 98.33),
    "wine": (93.82, 96.63, 94.94, 98.31),
    "zoo": (92.08, 95.05, 92.08, 96.04),
    "heart-statlog": (76.67, 83.70, 78.89, 84.07),
    "breast-w": (94.56, 95.99, 96.85, 97.00),
    "soybean": (91.51, 92.97, 91.36, 93.85),
}


def mean_accuracy(method: str, data: Table) -> tuple[float, float]:
    """The percentage over the seeds, and the seconds that ten folds take."""
    runs = (orebench.run(method, data, seed=seed).values["accuracy"] for seed in SEEDS)
    accuracies, seconds = timed(lambda: np.fromiter(runs, float))
    return 100 * accuracies.mean(), seconds / len(SEEDS)


def peer_seconds(method: str, data: Table) -> float:
    matrix, folds = fit_encoder(data, "none").encode(data), min(10, np.bincount(data.y).max())
    with warnings.catch_warnings(action="ignore"):  # some classes have fewer rows than folds
        return timed(lambda: cross_val_predict(METHODS[method][1], matrix, data.y, cv=folds))[1]


def rows(method: str, folder: Path) -> Iterator[tuple[str, ...]]:
    found = {}
    for name, figures in WEKA.items():
        data = orebench.load(folder / f"{name}.arff")
        assert isinstance(data, Table)
        weka = figures[list(METHODS).index(method)]
        found[name] = (weka, *mean_accuracy(method, data), peer_seconds(method, data))
    found["mean"] = tuple(np.mean(list(found.values()), axis=0))
    for name, (weka, accuracy, ours, peer) in found.items():
        yield name, f"{accuracy:.2f}", f"{weka:.2f}", f"{ours:.2f}", f"{ours / peer:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    given = parser.parse_args()
    for method in given.methods:
        headings = ("Set", method, METHODS[method][0], "Seconds", "× scikit-learn")
        print_table(headings, rows(method, given.folder))


if __name__ == "__main__":
    main()
