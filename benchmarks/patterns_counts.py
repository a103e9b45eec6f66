"""The miners' counts on public data, against those of pyfim, Orange, mlxtend and prefixspan.

    python -m benchmarks.patterns_counts FOLDER

FOLDER holds baskets/ and sequences/. Exits with 1 if any count differs.
"""

import argparse
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

import orebench
from algorithms.patterns.apriori import IMPROVEMENTS
from algorithms.patterns.common.tables import RuleTable

# Set, count, confidence: frequent, closed and maximal itemsets; rules, those with one item on the
# right, and those exactly at the confidence.
ITEMSETS = {
    ("chess", 2557, "0.95"): (8227, 5083, 226, 145035, 36776, 71),
    ("chess", 2238, "0.95"): (48731, 23892, 891, 1064128, 238966, 693),
    ("mushroom", 3250, "0.9"): (565, 140, 41, 2404, 1137, 0),
    ("mushroom", 1625, "0.9"): (53583, 1197, 158, 11523965, 342054, 79104),
    ("retail", 882, "0.5"): (159, 159, 78, 124, 110, 0),
    ("retail", 89, "0.5"): (7589, 7572, 3452, 6192, 5731, 16),
    ("T10I4D100K", 1000, "0.5"): (385, 385, 370, 7, 6, 0),
    ("T10I4D100K", 100, "0.5"): (27532, 26806, 4054, 333757, 72054, 109),
    ("groceries", 99, "0.5"): (333, 333, 243, 15, 15, 1),
    ("groceries", 10, "0.5"): (13492, 13464, 7794, 5829, 5668, 482),
}
SEQUENCES = {
    ("SIGN", 365): 173,
    ("SIGN", 219): 1928,
    ("LEVIATHAN", 584): 651,
    ("LEVIATHAN", 292): 3698,
}


def counts(method: str, data: object, count: int, confidence: Fraction) -> tuple[object, ...]:
    settings = {"min_support": count, "max_results": 20_000_000}
    outcome = orebench.run(method, data, min_confidence=confidence, **settings)
    table = outcome.result.tables["rules"]
    assert isinstance(table, RuleTable)
    rules = table.rules
    left_counts = rules.left_counts.astype(np.int64)
    exactly = rules.counts() * confidence.denominator == left_counts * confidence.numerator
    condensed = (
        orebench.run(method, data, patterns=kind, rules=False, **settings).values["itemsets"]
        for kind in ("closed", "maximal")
    )
    single = int(np.sum(np.bitwise_count(rules.right) == 1))
    return outcome.values["itemsets"], *condensed, len(rules), single, int(exactly.sum())


def checks(folder: Path) -> Iterator[tuple[str, object, object]]:
    """What was mined, the counts found, and the counts expected."""
    for (name, count, confidence), expected in ITEMSETS.items():
        data = orebench.load(next(folder.glob(f"baskets/{name}.*")))
        for method in ("fp-growth", "apriori"):
            yield (
                f"{method} {name} {count}",
                counts(method, data, count, Fraction(confidence)),
                expected,
            )
        for improvement in list(IMPROVEMENTS)[1:]:
            outcome = orebench.run(
                "apriori", data, min_support=count, rules=False, improvement=improvement
            )
            yield f"  {outcome.notes[0]}", outcome.values["itemsets"], expected[0]
    for (name, count), patterns in SEQUENCES.items():
        outcome = orebench.run("gsp", next(folder.glob(f"sequences/{name}.*")), min_support=count)
        yield f"gsp {name} {count}", outcome.values["patterns"], patterns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    wrong = 0
    for work, found, expected in checks(parser.parse_args().folder):
        wrong += found != expected
        print(work, found, "matches" if found == expected else f"SHOULD BE {expected}", flush=True)
    print(f"{wrong} differ")
    raise SystemExit(bool(wrong))


if __name__ == "__main__":
    main()
