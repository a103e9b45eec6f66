"""Ten-fold accuracy of case-based reasoning and the genetic, rough and fuzzy classifiers at default
settings, beside that of always predicting the commonest class.

    python -m benchmarks.approaches FOLDER [METHOD ...]

FOLDER holds the ARFF files. Each figure is the mean percentage over five seeds.
"""

import argparse
from pathlib import Path

import numpy as np

import orebench
from algorithms.core.data.table import Table
from benchmarks.accuracy import mean_accuracy

METHODS = ("case-based", "genetic-rules", "rough-sets", "fuzzy-rules")
# The last two are noisy, and show where these methods stop paying.
SETS = ("iris", "wine", "vote", "diabetes", "credit-g")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    given = parser.parse_args()
    print(f"{'set':10} {'majority':>9}", *(f"{method:>14}" for method in given.methods))
    for name in SETS:
        data = orebench.load(given.folder / f"{name}.arff")
        assert isinstance(data, Table)
        majority = 100 * np.bincount(data.y).max() / len(data)
        accuracies = [mean_accuracy(method, data)[0] for method in given.methods]
        print(f"{name:10} {majority:9.1f}", *(f"{each:14.1f}" for each in accuracies))


if __name__ == "__main__":
    main()
