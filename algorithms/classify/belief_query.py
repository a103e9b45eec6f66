"""Asking a belief network a question (Han, Kamber and Pei, §9.1.1)."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from algorithms.classify.belief_network import figures as views
from algorithms.classify.belief_network.elimination_working import Narration
from algorithms.classify.belief_network.entries import assignment
from algorithms.classify.belief_network.inference import (
    Evidence,
    as_tuple,
    evidence_in,
    posteriors,
    read_evidence,
)
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Analysis, Example
from algorithms.core.contract.parameters import Params, Text
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import MISSING
from algorithms.core.show.figures import Colour
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import listed, number
from algorithms.core.show.working import Step, Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.validation.labels import positions

ASKED, OBSERVED = 0, 1


@stored("belief-query-working")
class QueryWorking(Working):
    """`shown` has each variable's observed state, or MISSING."""

    network: Network
    query: int
    shown: Ints

    def steps(self) -> Iterable[Step]:
        return Narration(self.network, self.query, evidence_in(self.shown)).steps()

    def explain(self, subject: Subject) -> Iterable[Step]:
        if subject.kind != views.VARIABLE:
            return
        variable, evidence = subject.key, evidence_in(self.shown)
        table = views.table_grid(self.network, variable)
        if variable in evidence:
            observed = assignment(self.network, {variable: evidence[variable]})
            yield Step(f"{observed} is observed", ["Its table is:", table])
        else:
            yield Step(f"The table of {self.network.names[variable]}", [table])
            yield from Narration(self.network, variable, evidence).steps()


def read_query(network: Network, text: str | None, evidence: Evidence) -> tuple[int, int]:
    """The variable and its state, from "Cancer" or "Cancer=yes". Without a text it is the first
    variable that is not observed, and MISSING if all are."""
    if not (text := (text or "").strip()):
        return next((v for v in range(len(network)) if v not in evidence), MISSING), 0
    variable, state = positions([text], network.names)[0], 0
    if variable == MISSING:
        asked = read_evidence(network, text, "query") if "=" in text else {}
        if len(asked) != 1:
            names = listed(network.names, 12, "or")
            raise SettingError("query", f"query must be one of {names}, not “{text}”.")
        [(variable, state)] = asked.items()
    if variable in evidence:
        raise SettingError(
            "query",
            f"{network.names[variable]} is in the evidence, so its state is known. Ask for "
            "another variable, or withdraw that observation.",
        )
    return variable, state


def check(network: Network, params: Params) -> None:
    read_query(network, params["query"], read_evidence(network, params["evidence"]))


def run(network: Network, params: Params, ctx: Context) -> Result:
    evidence = read_evidence(network, params["evidence"])
    query, state = read_query(network, params["query"], evidence)
    ctx.progress(0, "eliminating variables")
    beliefs, log_evidence = posteriors(network, evidence)
    ctx.progress(0.9, "drawing")
    headline: dict[str, str] = {}
    values: dict[str, Scalar] = {}
    if query != MISSING:
        event, probability = assignment(network, {query: state}), float(beliefs[query][state])
        headline[f"P({event} | evidence)" if evidence else f"P({event})"] = number(probability)
        values = {"query": event, "probability": probability}
    if evidence:
        headline["P(evidence)"] = number(math.exp(log_evidence))
    values["evidence_probability"] = math.exp(log_evidence)
    asked = [] if query == MISSING else [query]
    colours: dict[int, Colour] = {
        v: OBSERVED if v in evidence else ASKED for v in (*asked, *evidence)
    }
    details = [_in_brief(network, v, belief, evidence) for v, belief in enumerate(beliefs)]
    marked = [(ASKED, "query", asked), (OBSERVED, "evidence", list(evidence))]
    many = f"Only {views.MOST_PANELS} variables have bars. All of them are under Numbers."
    return Result(
        headline=headline,
        values=values,
        figures={
            "bars": views.posterior_bars(network, beliefs, colours),
            views.GRAPH: views.graph(network, details, marked),
            views.TABLES: views.Tables(network, max(query, 0)),
        },
        tables={views.POSTERIORS: _numbers(network, beliefs)},
        notes=(many,) if len(network) > views.MOST_PANELS else (),
        working=(QueryWorking(network, query, np.array(as_tuple(network, evidence))),),
    )


def _in_brief(network: Network, variable: int, belief: Floats, evidence: Evidence) -> str:
    states = network.variables[variable].states
    if variable in evidence:
        return f"= {states[evidence[variable]]}"
    state = 0 if len(states) == 2 else int(belief.argmax())
    return f"{states[state]}: {views.chance(belief[state])}"


def _numbers(network: Network, beliefs: list[Floats]) -> ColumnTable:
    owners = np.repeat(np.arange(len(network)), [len(belief) for belief in beliefs])
    columns: dict[str, Any] = {
        "variable": tuple(network.names[owner] for owner in owners),
        "state": tuple(state for each in network.variables for state in each.states),
        "probability": np.concatenate(beliefs),
    }
    return ColumnTable("Numbers", columns, views.VARIABLE, owners)


BELIEF_QUERY = Analysis(
    id="belief-query",
    title="Query a belief network",
    summary="The exact probability of every variable, given what has been observed.",
    citation="N. L. Zhang and D. Poole, A simple approach to Bayesian network computations "
    "(1994); Han, Kamber and Pei, §9.1",
    parameters=(
        Text(
            "query",
            "Query",
            auto="the first not observed",
            help="The variable to work out, as “Cancer”, or one of its states, as “Cancer=yes”.",
        ),
        Text(
            "evidence",
            "Evidence",
            auto="none, or A=yes, B=no",
            help="What has been observed, as “Smoker=yes, Xray=positive”.",
        ),
    ),
    accepts=(Network,),
    example=Example(
        "lung_cancer",
        {"query": "LungCancer", "evidence": "PositiveXRay=yes"},
        {"probability": 0.670098, "evidence_probability": 0.4177},
    ),
    check=check,
    run=run,
)
