"""k-medoids clustering: PAM, CLARA, or the row nearest to each k-means centre."""

from dataclasses import replace

import numpy as np

from algorithms.cluster.common.dissimilarity import (
    Dissimilarity,
    check_comparable,
    fit_dissimilarity,
)
from algorithms.cluster.common.result import present
from algorithms.cluster.common.settings import K, check_k, given_start
from algorithms.cluster.common.sparse_rows import without_empty_rows
from algorithms.cluster.common.sweep import SWEEP, sweep, with_sweep
from algorithms.cluster.k_means import DEFAULTS
from algorithms.cluster.k_means.algorithm import best_run, starting_rows
from algorithms.cluster.k_medoids.algorithm import Pam, assign, cheapest_of, clara, pam, shortlisted
from algorithms.cluster.k_medoids.working import (
    ClaraWorking,
    Medoids,
    NearestMeanWorking,
    PamWorking,
)
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.limits import check_rows
from algorithms.core.contract.method import Analysis, Example
from algorithms.core.contract.parameters import SEED, Choice, Integer, Names, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.encoder import scale_setting
from algorithms.core.data.table import Table
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import ROW
from algorithms.shared.measures import MEASURE, H
from algorithms.shared.neighbours.euclidean import TIE, first_least, squared_errors
from algorithms.shared.plane import Space

CLARA_ABOVE = 5000
MAX_PAM_ROWS = 10_000
SAMPLE_ROWS = 1000
# An exercise asks for the best medoids, and on so few rows one outlier can mislead BUILD.
RESTARTS_UP_TO = 30
# With so many rows, and so many for each medoid, starts among a shortlist cost little.
SHORTLIST_FROM, SHORTLIST_FROM_EACH, SHORTLIST_STARTS = 1000, 200, 5


def _check(data: Table, params: Params) -> None:
    check_comparable(data, params)
    check_k(data, params["k"], params["start"])
    if params["algorithm"] == "pam":
        check_rows(data, MAX_PAM_ROWS, "PAM holds the distance of every pair", "choose CLARA")
    most = max(params["k"], params["sweep"] or 0)
    if params["algorithm"] == "clara" and (params["sample_size"] or most) < most:
        raise SettingError(
            "sample_size", f"A sample must hold the {most} medoids. Make it {most} rows or more."
        )


class _Search:
    """Each way to find k medoids gives them, with its own part of the result."""

    def __init__(self, apart: Dissimilarity, space: Space, params: Params) -> None:
        self.apart, self.space, self.params = apart, space, params
        self._points = space.encoder.encode(space.data, order="C")
        self._distances: Floats | None = None

    def between(self, rows: Ints, others: Ints) -> Floats:
        if self._distances is None:
            return self.apart.between(rows, others)
        return self._distances[rows].take(others, axis=1)

    def find(self, k: int, start: Ints | None, ctx: Context) -> tuple[Ints, Result]:
        # This refuses if too few rows are distinct.
        different = starting_rows(self._points, k, "random", ctx.rng())
        large = len(self.apart.data) > CLARA_ABOVE
        algorithm = self.params["algorithm"] or ("clara" if large else "pam")
        if algorithm == "pam":
            medoids, own = self._pam(k, start, ctx)
        elif algorithm == "clara":
            medoids, own = self._clara(different if start is None else start, start is None, ctx)
        else:
            medoids, own = self._nearest_to_means(k, start, ctx)
        return medoids, replace(own, values={**own.values, "algorithm": algorithm})

    def _pam(self, k: int, start: Ints | None, ctx: Context) -> tuple[Ints, Result]:
        if self._distances is None:
            rows = self.apart.everyone
            self._distances = self.apart.between(rows, rows, ctx.child(0.0, 0.4))
        starts, n, rng = [start], len(self._points), ctx.rng()
        if start is None:
            restarts = self.params["restarts"] or (10 if n <= RESTARTS_UP_TO else 1)
            starts += (np.sort(rng.choice(n, k, replace=False)) for _ in range(restarts - 1))
        share = 0.4 / len(starts)
        runs = [
            pam(self._distances, k, each, ctx.child(0.4 + i * share, 0.4 + (i + 1) * share))
            for i, each in enumerate(starts)
        ]
        run, built = cheapest_of(runs), runs[0]
        how = "the chosen rows" if start is not None else "BUILD's greedy choice"
        worse = f"as BUILD's choice ends at the higher cost {number(built.costs[-1])}"
        if run is not built:
            how = f"random rows, {worse}"
        large = n >= max(SHORTLIST_FROM, SHORTLIST_FROM_EACH * k)
        if large and k > 1 and start is None and not self.params["restarts"]:
            trial = shortlisted(
                self._distances, run.medoids[-1], SHORTLIST_STARTS, ctx.child(0.8, 0.95)
            )
            if trial.costs[-1] < run.costs[-1] * (1 - TIE):
                run = pam(self._distances, k, trial.medoids[-1], ctx.child(0.95))
                how = f"the best of {SHORTLIST_STARTS} searches among the likeliest rows, {worse}"
        said = f"PAM starts from {how}. Each round takes the best swap."
        return run.medoids[-1], Result(
            headline={"Swaps": f"{len(run.costs) - 1:,}"},
            values={"swaps": len(run.costs) - 1, "starting_cost": float(run.costs[0])},
            tables={"swaps": self._swaps(run)},
            notes=(said,),
            working=(PamWorking(self.apart, self.space, run, n, said),),
        )

    def _swaps(self, run: Pam) -> ColumnTable:
        changed, name = run.medoids[1:] != run.medoids[:-1], self.apart.data.row_name
        out, into = (
            (None, *map(name, side[changed])) for side in (run.medoids[:-1], run.medoids[1:])
        )
        swaps = np.arange(len(run.costs))
        return ColumnTable("Swaps", {"swap": swaps, "out": out, "in": into, "cost": run.costs})

    def _clara(self, first: Ints, drawn: bool, ctx: Context) -> tuple[Ints, Result]:
        n, samples = len(self.apart.data), self.params["samples"]
        size = self.params["sample_size"] or max(40 + 2 * len(first), min(SAMPLE_ROWS, n // 5))
        run, record = clara(self.apart, first, not drawn, samples, min(size, n), ctx)
        said = (
            f"CLARA ran PAM on {counted(samples, 'sample')} of {counted(record.size, 'row')} and "
            "kept the medoids that cost least over all the rows."
        )
        return run.medoids[-1], Result(
            headline={"Samples": f"{samples:,}"},
            values={"samples": samples, "sample_size": record.size},
            notes=(said,),
            working=(
                ClaraWorking(self.apart.data, record),
                PamWorking(self.apart, self.space, run, record.size, ""),
            ),
        )

    def _nearest_to_means(self, k: int, start: Ints | None, ctx: Context) -> tuple[Ints, Result]:
        run = best_run(self._points, k, start, DEFAULTS, ctx)[0]
        errors = squared_errors(self._points, run.centres, run.labels)
        medoids = np.array(
            [first_least(np.where(run.labels == j, errors, np.inf)) for j in range(k)]
        )
        said = "The row nearest to a mean is not always the medoid, so PAM may find a lower cost."
        working = NearestMeanWorking(self.space, run.labels, run.centres, medoids)
        return medoids, Result(notes=(said,), working=(working,))


def _run(data: Table, params: Params, ctx: Context) -> Result:
    start = given_start(data, params["start"]) if params["start"] else None
    main = ctx.child(0.0, 0.3 if params["sweep"] else 1.0)
    apart, space, notes = fit_dissimilarity(data, params, main.child(0.0, 0.05))
    search = _Search(apart, space, params)
    medoids, own = search.find(params["k"], start, main.child(0.05, 0.85))
    labels, nearest = assign(apart, medoids, main.child(0.85, 0.9))
    found = Medoids(apart, space, medoids, labels, float(nearest.sum()))
    names = tuple(map(data.row_name, medoids))
    own = replace(
        own,
        headline={"Cost": number(found.cost), **own.headline},
        values={"cost": found.cost, "k": params["k"], "medoids": ", ".join(names), **own.values},
        tables={"medoids": _medoid_table(found, nearest), **own.tables},
        notes=(f"The medoid{'s are' if names[1:] else ' is'} {listed(names)}.", *own.notes),
        working=(*own.working, found),
    )
    result = apart.named_in(present(own, found.scatter(), search.between, main.child(0.9)), notes)
    if not params["sweep"]:
        return result

    def cluster(k: int, part: Context) -> tuple[Ints, float]:
        labels, nearest = assign(apart, search.find(k, None, part)[0], part.child(1.0))
        return labels, nearest.sum()

    swept = sweep(data, "cost", params["sweep"], cluster, search.between, ctx.child(0.3))
    return with_sweep(result, swept, "cost")


def _medoid_table(found: Medoids, nearest: Floats) -> ColumnTable:
    data, medoids = found.apart.data, found.medoids
    columns = {
        "cluster": tuple(range(1, len(medoids) + 1)),
        "medoid": tuple(map(data.row_name, medoids)),
        "cost": tuple(np.bincount(found.labels, nearest).tolist()),
    }
    for attribute in data.features():
        name = attribute.name
        while name in columns:
            name += " (attribute)"
        columns[name] = tuple(data.cells(attribute.name, medoids))
    return ColumnTable("Medoids", dict(columns), ROW, data.row_ids[medoids])


K_MEDOIDS = Analysis(
    id="k-medoids",
    title="k-medoids",
    summary="Splits the rows into k clusters, each gathered round one of its own rows.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §10.2.2; "
    "L. Kaufman and P. J. Rousseeuw, Finding Groups in Data (1990)",
    parameters=(
        K,
        Names(
            "start",
            "Start rows",
            auto="chosen for you",
            help="The k rows that are the first medoids, by id (X2, X8) or by row number.",
        ),
        Choice(
            "algorithm",
            "Algorithm",
            options={"pam": "PAM", "clara": "CLARA", "nearest-mean": "nearest to the mean"},
            auto="PAM; CLARA if large",
            told="algorithm",
            help=f"Left alone, it is PAM up to {CLARA_ABOVE:,} rows and CLARA above. Nearest to "
            "the mean runs k-means and takes the row closest to each centre.",
            convention=True,
        ),
        MEASURE,
        H,
        scale_setting("auto"),
        SWEEP,
        Integer(
            "restarts",
            "Restarts",
            minimum=1,
            maximum=1000,
            auto="to suit the size",
            advanced=True,
            when=("algorithm", None, "pam"),
            help="How many starts PAM tries when none is named: BUILD's, then random ones. Left "
            f"alone, from {SHORTLIST_FROM:,} rows it adds five among the likeliest rows.",
        ),
        Integer(
            "samples",
            "Samples",
            5,
            minimum=1,
            maximum=1000,
            advanced=True,
            when=("algorithm", "clara"),
            help="How many samples CLARA draws.",
        ),
        Integer(
            "sample_size",
            "Sample size",
            minimum=1,
            maximum=MAX_PAM_ROWS,
            advanced=True,
            when=("algorithm", "clara"),
            help=f"Left alone, a fifth of the rows, up to {SAMPLE_ROWS:,} and at least 40 + 2k.",
        ),
        SEED,
    ),
    example=Example(
        "pam10", {"k": 2, "start": "X2, X8"}, {"starting_cost": 17.0486, "cost": 14.3585}
    ),
    check=_check,
    run=without_empty_rows(_run, _check),
    dataset_on_request=True,
)
