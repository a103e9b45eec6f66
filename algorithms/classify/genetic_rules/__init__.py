"""Sequential covering by a genetic algorithm (Han, Kamber and Pei, §9.6.1)."""

from algorithms.classify.common.items import BINS, Tuples
from algorithms.classify.common.rules import TABLE
from algorithms.classify.genetic_rules.algorithm import Encoding, Habitat, cover
from algorithms.classify.genetic_rules.figures import FitnessCurves, bred_rules, generations
from algorithms.classify.genetic_rules.model import BredRules
from algorithms.classify.genetic_rules.working import VIEW, GeneticWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.limits import share_within
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Integer, Params, Share
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Table

MAX_BITS_BY_TUPLES = 50_000_000


def fit(data: Table, params: Params, ctx: Context) -> BredRules:
    tuples = Tuples.of(data, params["bins"], ctx, gaps=True)
    encoding = Encoding(tuples.items, tuples.classes)
    cells, counts = tuples.distinct()
    if len(tuples.items) * len(counts) > MAX_BITS_BY_TUPLES:
        raise Refusal(
            f"Strings of {len(tuples.items):,} bits are too long to try on {len(counts):,} "
            "different tuples. Leave out the attributes with most values, or use a sample.",
            remedy="sample",
            size=share_within(MAX_BITS_BY_TUPLES, len(tuples.items) * len(data)),
        )
    return BredRules(encoding, *cover(Habitat(encoding, cells, counts), params, ctx))


def present(model: BredRules, data: Table, params: Params, ctx: Context) -> Result:
    encoding, runs = model.encoding, model.runs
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
        tables={TABLE: bred_rules(model), "generations": generations(model)},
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
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "buys_computer", {"evaluation": "training"}, {"bits": 11, "first_fitness": 0.711111}
    ),
    fit=fit,
    present=present,
)
