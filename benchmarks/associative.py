"""Ten-fold accuracy of the rule and pattern classifiers at default settings, against Table 3 of
Li, Han and Pei, "CMAR", ICDM 2001.

    python -m benchmarks.associative FOLDER [METHOD ...]

FOLDER holds the ARFF files. The folds differ from the paper's, so compare the means.
"""

import argparse
from pathlib import Path

import numpy as np

import orebench
from algorithms.core.data.table import Table
from benchmarks.accuracy import mean_accuracy
from benchmarks.timing import print_table

COLUMNS = ("CBA", "CMAR")
# The paper has no column for the last three.
METHODS = {"cba": "CBA", "cmar": "CMAR", "cpar": "CBA", "foil": "CBA", "pattern-classifier": "CBA"}
PUBLISHED = {
    "breast-w": (96.3, 96.4),
    "diabetes": (74.5, 75.8),
    "credit-g": (73.4, 74.9),
    "glass": (73.9, 70.1),
    "heart-statlog": (81.9, 82.2),
    "ionosphere": (92.3, 91.5),
    "iris": (94.7, 94.0),
    "labor": (86.3, 89.7),
    "tic-tac-toe": (99.6, 99.2),
    "wine": (95.0, 95.0),
    "zoo": (96.8, 97.1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    given = parser.parse_args()
    for method in given.methods:
        rows = {}
        for name, figures in PUBLISHED.items():
            data = orebench.load(given.folder / f"{name}.arff")
            assert isinstance(data, Table)
            accuracy, seconds = mean_accuracy(method, data)
            rows[name] = (accuracy, figures[COLUMNS.index(METHODS[method])], seconds)
        rows["mean"] = tuple(np.mean(list(rows.values()), axis=0))
        print_table(
            ("Set", method, f"The paper's {METHODS[method]}", "Seconds"),
            ((name, *(f"{figure:.2f}" for figure in row)) for name, row in rows.items()),
        )


if __name__ == "__main__":
    main()
