"""Sequential covering by a genetic algorithm (Han, Kamber and Pei, §9.6.1)."""

import numpy as np

from algorithms.classify.common.gap_items import distinct, tuples_with_gaps
from algorithms.classify.common.items import BINS
from algorithms.classify.common.rules import TABLE
from algorithms.classify.genetic_rules.algorithm import (
    Encoding,
    Evolution,
    Habitat,
    evolve,
    simplified,
)
from algorithms.classify.genetic_rules.figures import FitnessCurves, rule_table
from algorithms.classify.genetic_rules.model import BredRules
from algorithms.classify.genetic_rules.working import VIEW, GeneticWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.limits import share_within
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import SEED, Integer, Params, Share
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Table
from algorithms.core.show.result_table import ColumnTable

MAX_BITS_BY_TUPLES = 50_000_000
LEAST_SHARE_COVERED = 0.005


def fit(data: Table, params: Params, ctx: Context) -> BredRules:
    tuples = tuples_with_gaps(data, params["bins"], ctx)
    encoding, rng = Encoding(tuples.items, tuples.classes), np.random.default_rng(params["seed"])
    cells, counts = distinct(tuples)
    if len(tuples.items) * len(counts) > MAX_BITS_BY_TUPLES:
        raise Refusal(
            f"Strings of {len(tuples.items):,} bits are too long to try on {len(counts):,} "
            "different tuples. Leave out the attributes with most values, or use a sample.",
            remedy="sample",
            size=share_within(MAX_BITS_BY_TUPLES, len(tuples.items) * len(data)),
        )
    sizes, strings, runs = counts.sum(axis=0), [], list[Evolution]()
    while len(runs) < params["max_rules"] and np.count_nonzero(counts.sum(axis=0)) > 1:
        ctx.progress(1 - counts.sum() / sizes.sum(), f"breeding rule {len(runs) + 1}")
        habitat = Habitat(encoding, cells, counts, ctx)
        run = evolve(habitat, params, rng)
        if run.best[-1] == 0 or run.covered.max() < LEAST_SHARE_COVERED * sizes.sum():
            break
        runs.append(run)
        strings.append(simplified(habitat, run.champions[-1]))
        left = ~encoding.matches(strings[-1], cells)
        cells, counts = cells[:, left], counts[left]
    return BredRules(encoding, tuple(strings), tuple(runs), counts.sum(axis=0))


def present(model: BredRules, data: Table, params: Params, ctx: Context) -> Result:
    encoding, runs = model.encoding, model.runs
    generations = [
        (f"R{r + 1}", g, float(run.best[g]), float(run.mean[g]), encoding.bits(champion))
        for r, run in enumerate(runs)
        for g, champion in enumerate(run.champions)
    ]
    names = ("rule", "generation", "best fitness", "mean fitness", "fittest string")
    note = "Fitness is sensitivity × specificity on the tuples that earlier rules left."
    if not runs:
        note = "No rule that was bred is fit enough, so every tuple gets the commonest class."
    return Result(
        headline={"Rules": f"{len(runs)} and a default"},
        values={
            "rules": len(runs),
            "bits": len(encoding.items) + len(encoding.place_values),
            "first_fitness": float(runs[0].best[-1]) if runs else None,
        },
        figures={VIEW: FitnessCurves(model)} if runs else {},
        tables={
            TABLE: rule_table(model),
            "generations": ColumnTable.of_rows("Generations", names, generations),
        },
        notes=(note, *encoding.items.notes(data)),
        working=(GeneticWorking(model, data),),
    )


GENETIC_RULES = Learner(
    id="genetic-rules",
    title="Genetic rules",
    summary="Breeds rules as bit strings, by selection, crossover and mutation.",
    citation="K. De Jong, W. Spears and D. Gordon, Using genetic algorithms for concept learning "
    "(1993); Han, Kamber and Pei, §9.6.1",
    parameters=(
        Integer(
            "population",
            "Population",
            100,
            minimum=2,
            maximum=1000,
            help="Strings in each generation.",
        ),
        Integer(
            "generations",
            "Generations",
            100,
            minimum=0,
            maximum=1000,
            help="The most that are bred for one rule.",
        ),
        Share("crossover", "Crossover", 0.6, help="The chance that two parents swap their tails."),
        Share("mutation", "Mutation", auto="1 / length", help="The chance that each bit flips."),
        Share(
            "threshold",
            "Fit enough",
            1.0,
            advanced=True,
            help="Breeding stops once a string has this fitness.",
        ),
        Integer(
            "patience",
            "Patience",
            25,
            minimum=1,
            maximum=1000,
            advanced=True,
            help="Breeding stops after this many generations without a fitter string.",
        ),
        Integer(
            "max_rules",
            "Max rules",
            30,
            minimum=1,
            maximum=200,
            advanced=True,
            help="The list ends here, if tuples are still left to cover.",
        ),
        BINS,
        SEED,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "buys_computer", {"evaluation": "training"}, {"bits": 11, "first_fitness": 0.711111}
    ),
    fit=fit,
    present=present,
)
