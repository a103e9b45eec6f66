"""Training a Bayesian belief network, and classifying with it (Han, Kamber and Pei, §9.1)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.classify.belief_network.algorithm import (
    DIVIDED,
    PROJECTED,
    Ascent,
    Sample,
    alike_states,
    best_ascent,
    count,
    estimate,
    hidden_variables,
    random_starts,
)
from algorithms.classify.belief_network.entries import Entries
from algorithms.classify.belief_network.figures import (
    CURVE,
    GRAPH,
    TABLES,
    EntryTable,
    Tables,
    likelihood_curve,
    trained_graph,
)
from algorithms.classify.belief_network.model import BeliefNetwork, Counted
from algorithms.classify.belief_network.sources import columns_for, sources_for, tuples_of
from algorithms.classify.belief_network.structure import learn, most_telling
from algorithms.classify.belief_network.working import TrainingWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Choice, Input, Integer, Params, Real, Switch
from algorithms.core.contract.result import Caution, Result, Scalar
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.figures import Figure
from algorithms.core.show.text import counted, listed, number

BY_GRADIENT = ("training", "gradient")


def check(data: Table, params: Params) -> None:
    if params["network"] is not None:
        columns_for(params["network"], data)
    elif params["training"] == "none":
        raise SettingError("network", "Choose or draw the network whose tables are to be kept.")


def fit(data: Table, params: Params, ctx: Context) -> BeliefNetwork:
    data = data.counted_rows()
    assert data.target is not None
    network, arcs = params["network"], None
    if network is None:
        share = 0.1 if params["training"] == "gradient" else 1
        network, sources, arcs = learn(data, params["structure"], ctx.child(0, share))
    else:
        sources = sources_for(network, data)
    entries, tuples = Entries(network), tuples_of(data, sources)
    target = [source.column for source in sources].index(data.target.name)
    hidden = hidden_variables(tuples)
    how = params["training"] or ("gradient" if hidden else "counts")
    if how == "none":
        return BeliefNetwork(network, sources, target, None, arcs)
    if how == "gradient":
        sample = Sample(entries, tuples, data.weights)
        weights, ascent = best_ascent(sample, hidden, params, ctx.child(0.1, 1))
        return BeliefNetwork(entries.network_with(weights), sources, target, ascent, arcs)
    if hidden:
        raise SettingError(
            "training",
            f"No tuple shows {listed(network.names[v] for v in hidden)}, so there is nothing to "
            "count. Train by gradient, which infers hidden variables.",
        )
    counts = Counted(count(entries, tuples, data.weights), int(params["laplace"]))
    weights = estimate(entries, counts.counts, counts.added)
    return BeliefNetwork(entries.network_with(weights), sources, target, counts, arcs)


def present(model: BeliefNetwork, data: Table, params: Params, ctx: Context) -> Result:
    network, how = model.network, model.training
    tuples = tuples_of(data, model.sources)
    hidden = hidden_variables(tuples)
    ranked = () if model.arcs is None else _ranked(network, tuples, data.weights)
    first = ranked[1] if len(ranked) > 1 else min(model.target or 1, len(network) - 1)
    figures: dict[str, Figure] = {
        GRAPH: trained_graph(network, model.target, hidden, ranked),
        TABLES: Tables(network, first),
    }
    headline = {"Arcs": f"{len(network.arcs):,}"}
    values: dict[str, Scalar] = {"variables": len(network), "arcs": len(network.arcs)}
    numbers: dict[str, Floats] = {}
    if isinstance(how, Ascent):
        before, after = how.log_likelihoods[[0, -1]].tolist()
        steps = len(how.log_likelihoods) - 1
        headline = {"ln P(data)": f"{number(before)} → {number(after)}", "Steps": f"{steps:,}"}
        values |= {"log_likelihood_before": before, "log_likelihood": after, "steps": steps}
        figures[CURVE] = likelihood_curve(how.log_likelihoods)
        numbers = {"start": how.first.before, "first gradient": how.first.gradient}
    elif isinstance(how, Counted):
        numbers = {"count": how.counts}
    numbers["probability"] = Entries(network).weights
    notes = [*_training_notes(model, tuples, params), *_column_notes(model, data, hidden)]
    if params["network"] is not None and _made_from(data) in params["network"].notes:
        flattered = "The given network came from these same rows, which flatters its accuracy."
        notes.insert(0, Caution(flattered))
    return Result(
        headline=headline,
        values=values,
        figures=figures,
        tables={"entries": EntryTable(network, numbers)},
        notes=tuple(notes),
        working=(TrainingWorking(model, data, ranked),),
        dataset=replace(network, name=f"{data.name} network".strip(), notes=(_made_from(data),)),
    )


def _ranked(network: Network, tuples: Ints, weights: Floats) -> tuple[int, ...]:
    """The variables of a learned graph: the class, and then those that tell most about it."""
    telling = most_telling(tuples, weights, np.array(Entries(network).sizes)).tolist()
    return tuple(dict.fromkeys([0, *telling, *range(len(network))]))


def _made_from(data: Table) -> str:
    return f"Trained on {data.name or 'a table'}."


def _training_notes(model: BeliefNetwork, tuples: Ints, params: Params) -> Iterator[str]:
    how, hidden, names = model.training, hidden_variables(tuples), model.network.names
    if isinstance(how, Counted):
        yield f"The tables are counted, with Laplace's correction {'on' if how.added else 'off'}."
        if (tuples == MISSING).any():
            yield "Each table counts the tuples that show its variable and all of its parents."
    if not isinstance(how, Ascent):
        return
    start = Entries(model.network).network_with(how.first.before)
    if alike := alike_states(start, hidden):
        yield (
            f"The starting tables treat the states of {listed(names[v] for v in alike)} alike, so "
            "training cannot tell them apart. Change a table, or ask for random starts."
        )
    if hidden and (drawn := random_starts(params["network"], hidden, params)):
        yield (
            f"This is the best of {counted(drawn, 'random start')}, so the names of a hidden "
            "variable's states may be in any order."
        )
    if how.rule == DIVIDED:
        yield (
            "Dividing by the sum is the book's step. Repeated, it does not reach the most likely "
            "tables; the projected step does."
        )
    if params["rate"] and 0 < how.first.rates[0] < params["rate"]:
        halved = number(how.first.rates[0])
        yield f"The first step's rate was halved to {halved}, or the likelihood would have fallen."
    if not how.settled and not params["steps"]:
        yield f"The likelihood was still changing after {len(how.log_likelihoods) - 1:,} steps."


def _column_notes(model: BeliefNetwork, data: Table, hidden: list[int]) -> Iterator[str]:
    if hidden:
        yield f"Hidden, as no tuple shows it: {listed(model.network.names[v] for v in hidden)}."
    used = {source.column for source in model.sources}
    if unused := [attribute.name for attribute in data.features() if attribute.name not in used]:
        why = "not being in the network" if model.arcs is None else "having one value or no cut"
        yield f"Left out, {why}: {listed(unused)}."


BELIEF_NETWORK = Learner(
    id="belief-network",
    title="Belief network",
    summary="A graph of dependences with a probability table at each node: drawn or learned, "
    "then trained on the rows.",
    citation="S. Russell, J. Binder, D. Koller and K. Kanazawa, Local learning in probabilistic "
    "networks with hidden variables (1995); N. Friedman, D. Geiger and M. Goldszmidt, Bayesian "
    "network classifiers (1997); Han, Kamber and Pei, §9.1",
    parameters=(
        Input(
            "network",
            "Network",
            accepts=Network,
            auto="learn a graph",
            help="A drawn or opened network, whose variables are matched to the columns by name. "
            "A variable without a column is hidden.",
        ),
        Choice(
            "structure",
            "Graph",
            "forest",
            options={
                "forest": "arcs that pay",
                "tan": "a whole tree (TAN)",
                "naive": "naive Bayes",
            },
            when=("network", None),
            help="Which arcs join the attributes, besides those from the class.",
        ),
        Choice(
            "training",
            "Train by",
            options={
                "counts": "counts",
                "gradient": "gradient",
                "none": "nothing: keep the tables",
            },
            help="Left alone, the tables are counted unless a variable is hidden.",
        ),
        Switch(
            "laplace",
            "Laplace",
            True,
            when=("training", None, "counts"),
            help="Add 1 to every count, so that what was never seen is not impossible.",
            convention=True,
        ),
        Choice(
            "step",
            "Step",
            PROJECTED,
            options={PROJECTED: "projected", DIVIDED: "divide by the sum"},
            when=BY_GRADIENT,
            help="How a row is made to sum to 1 again. Dividing is the book's way, for hand "
            "calculations; only projecting reaches the most likely tables.",
            convention=True,
        ),
        Integer(
            "steps",
            "Steps",
            minimum=1,
            maximum=100_000,
            auto="until settled",
            when=BY_GRADIENT,
            help="Take exactly this many steps from the network's own tables.",
        ),
        Real(
            "rate",
            "Learning rate",
            minimum=1e-12,
            maximum=1000,
            when=BY_GRADIENT,
            help="The learning rate l. Left alone it is 0.01 for a given number of steps, and "
            "otherwise chosen for each row of each table.",
        ),
        Integer(
            "starts",
            "Restarts",
            minimum=0,
            maximum=100,
            advanced=True,
            when=BY_GRADIENT,
            help="Keep the best of so many random starts; 0 starts from the network's own tables. "
            "Left alone it is 3 if those cannot tell a hidden variable's states apart, else 0.",
        ),
    ),
    abilities=(Ability.WEIGHTS, Ability.PROBABILITIES, Ability.UNLABELLED),
    example=Example(
        "lung_cancer_tuples",
        {"training": "gradient", "step": DIVIDED, "steps": 1, "rate": 0.01},
        {"log_likelihood_before": -11.4673, "log_likelihood": -10.0715},
        inputs={"network": "lung_cancer"},
    ),
    check=check,
    fit=fit,
    present=present,
    is_exercise=lambda params: params["network"] is not None,
)
